"""The ways in which output filters are known to hurt their users, each tried in the real Claude Code."""

import json
import shlex

from clients import HERE, LONG, Claude, ClientTest, named_log, program

FIXTURES = HERE / "../../crates/condense/tests/fixtures"

REPOSITORY = """
git init -q -b main && git config user.name Sam && git config user.email sam@example.com
seq -f 'line %g of the file' 400 > f && git add f && git commit -qm First
git switch -qc side && git commit -q --allow-empty -m Side && git switch -q main
git merge -q --no-ff side -m 'Merge the side branch'
"""


class Faults(ClientTest):
    def test_verdicts_and_states_arrive(self):
        names = [
            *("vitest/suite-cannot-load", "pytest/fixture-error", "pytest/quiet", "pytest/xfail-pass"),
            *("jest/pass-named-fail", "jest/tail", "playwright/eighty-failures"),
            *("git/push-refused-by-rule", "git/status-paused-rebase", "ls/german"),
        ]
        cases = [json.loads((FIXTURES / name / "case.json").read_text()) for name in names]
        claude = self.start(Claude)
        for name, case in zip(names, cases, strict=True):
            claude.write(
                claude.project / name, f"cat {shlex.quote(str(FIXTURES / name))}/output.txt; exit {case['exit']}"
            )
        for name, case, result in zip(names, cases, claude.run(*(f"sh {name}" for name in names)), strict=True):
            self.assertEqual(result.is_error, case["exit"] != 0, name)
            # A path may stand in parts, its folder said once above its files.
            lost = [fact for fact in case["keep"] if not all(part in result.text for part in fact.split("/"))]
            self.assertEqual(lost, [], name)

    def test_statuses_pipes_files_and_permissions_are_as_without_us(self):
        program("git")
        commands = [
            "grep -E '(' f",
            f"({LONG}; exit 1) >/dev/null && echo DEPLOY",
            "grep -n line f | wc -l",
            "sed -i s/line/row/ f; git diff > p; git checkout -q f; git apply p; git checkout -q f; cksum p",
            "git log -1 --format=%s; find . -name f -newermt 2001-01-01",
            "git push --force",
            "./status",
            "./stash",
        ]
        claude = self.start(Claude, install=False)
        claude.execute(["sh", "-ec", REPOSITORY])
        status = {"state": "degraded", "checks": [{"name": "db", "ms": 1200, "error": None}]}
        claude.write(claude.project / "status", f"echo '{json.dumps(status, indent=2)}'")
        claude.write(claude.project / "stash", "echo 'Pas de modifications locales à sauver'")
        claude.execute(["chmod", "+x", "status", "stash"])
        claude.write(".claude/settings.json", {"permissions": {"deny": ["Bash(git push --force:*)"]}})
        without = claude.run(*commands)
        claude.install()
        for command, ours, theirs in zip(commands, claude.run(*commands), without, strict=True):
            self.assertEqual((ours.text, ours.is_error), (theirs.text, theirs.is_error), command)
        self.assertIn("denied", without[5].text)

    def test_bad_bytes_equal_lines_and_a_late_summary(self):
        encoding, hits, summary = self.start(Claude).run(
            r"printf '한글%.0s' {1..9000}; printf '\n\377error: disk 7 is gone\n'; exit 1",
            "mkdir src; printf 'x = 1\\n%.0s' {1..60} > src/a_file_with_a_long_name.py; grep -rn x src",
            "seq -f 'step %g' 17000; echo '3 of 17000 steps failed'; exit 1",
        )
        self.assertIn("error: disk 7 is gone", encoding.text)
        self.assertNotIn("\ufffd", encoding.text.replace("\ufffderror", ""))
        for number in range(1, 61):
            self.assertRegex(hits.text, rf"\b{number}:x = 1")
        self.assertIn("3 of 17000 steps failed", summary.text)
        self.assertTrue(named_log(summary).read_text().endswith("step 17000\n3 of 17000 steps failed\n"))
