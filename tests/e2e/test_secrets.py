"""What is masked in the real Claude Code, and what is not. Every secret here is made up."""

import json
import os
import secrets

from clients import LONG, Claude, ClientTest, named_log

TEST_OUTPUT = "token=undefined\nExpected: postgres://app:one@db/test\nReceived: postgres://app:two@db/test"
LOGS = "web-1  | open http://localhost:8888/?token=4f2a9c1b7e\npassword: authentication failed"


class InBash(ClientTest):
    shell = "bash"

    def setUp(self):
        # The environment holds the first. Only tools and their settings know the second.
        self.known, self.unknown = secrets.token_hex(12), secrets.token_hex(12)
        env = {"DB_PASSWORD": self.known, "DB_USER": "postgres", "PGPASSWORD": "postgres", "NODE_ENV": "test"}
        env |= {"PASSWORD_HASHER": "argon2", "TOKEN_BUCKET_RATE": "25"}
        self.claude = self.start(Claude, shell=self.shell, env=env)
        self.claude.env["PATH"] = f"{self.claude.project}/bin{os.pathsep}{self.claude.env['PATH']}"

    def tool(self, name, script):
        path = self.claude.project / "bin" / name
        self.claude.write(path, f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def assert_masked(self, *commands):
        results = self.claude.run(*commands)
        for command, result in zip(commands, results, strict=True):
            self.assertIn("[masked]", result.text, command)
        stored = [path.read_text(errors="replace") for path in self.claude.tmp.rglob("*") if path.is_file()]
        for text in (json.dumps(self.claude.requests), *stored):
            self.assertNotIn(self.known, text)
            self.assertNotIn(self.unknown, text)
        return results

    def test_an_environment_that_is_printed_by_accident(self):
        self.tool("dump", "env")
        self.tool("deploy", 'echo "refused: $DB_PASSWORD"')
        *_, small, long = self.assert_masked(
            "export $(grep -v '^#' .env | xargs)",
            "env $(cat x | xargs) | grep DB_",
            'echo "DB: $(env | grep DB_)"',
            'env | while read -r line; do echo "$line"; done 2>/dev/null',
            "sleep 5 & ps eww -p $!; kill $!",
            "dump",
            "deploy",
            f"{LONG}; deploy; exit 1",
        )
        self.assertEqual(small.text, "refused: [masked]")
        self.assertIn("refused: [masked]\n", named_log(long).read_text())

    def test_tokens_in_the_settings_of_tools(self):
        url = f"https://kim:{self.unknown}@example.com/a"
        self.claude.execute(["sh", "-c", f"git init -q && git remote add origin {url}.git"])
        self.claude.write(".npmrc", f"registry={url}\nupdate-notifier=false\n")
        self.tool("pip", f"echo \"global.index-url='{url}'\"")
        self.tool("go", f"echo \"GOOS='linux'\nGOPROXY='{url},direct'\"")
        self.tool("glab", f"echo {self.unknown}")
        self.tool("az", f"echo {self.unknown}; echo prod")
        self.assert_masked(
            "git remote -v",
            "git config --list",
            "pip config list",
            "go env",
            "glab config get token",
            "az webapp config appsettings list --query '[].value' -o tsv",
        )
        # Newer releases hide it themselves.
        (npm,) = self.claude.run("npm config list")
        self.assertRegex(npm.text, r"registry = .*(\[masked\]|\*\*\*|protected)")

    def test_other_programs_settings_and_files_stay_as_they_are(self):
        described = "Name:  web\nContainers:\n  web:\n    Environment:\n      API_KEY:  {}\nEvents:  <none>"
        self.tool("test.sh", f"echo '{TEST_OUTPUT}'")
        self.tool("docker", f"[ $2 = config ] || echo '{LOGS}'")
        self.tool("kubectl", f"if [ $1 = logs ]; then echo '{LOGS}'; else echo '{described.format('abc')}'; fi")
        self.claude.write(self.claude.project / ".env", f"DB_PASSWORD={self.known}\n")
        cases = {
            "env | grep -i ^node_env; test.sh": f"NODE_ENV=test\n{TEST_OUTPUT}",
            "docker compose config -q && docker compose logs": LOGS,
            "kubectl describe pod web; kubectl logs web": f"{described.format('[masked]')}\n{LOGS}",
            "env | grep -E 'HASHER|BUCKET' | sort": "PASSWORD_HASHER=argon2\nTOKEN_BUCKET_RATE=25",
            "env | grep PGPASS; sh -c 'echo user $DB_USER'": "PGPASSWORD=[masked]\nuser postgres",
            "cat .env; test.sh": f"DB_PASSWORD={self.known}\n{TEST_OUTPUT}",
            "grep -rn DB_PASS .env": f"DB_PASSWORD={self.known}",
            "echo $DB_PASSWORD # bash-diet:raw": self.known,
        }
        for (command, expected), result in zip(cases.items(), self.claude.run(*cases), strict=True):
            self.assertTrue(result.text.endswith(expected), f"{command}: {result.text}")


class InZsh(InBash):
    shell = "zsh"
