"""What the model reads in the real Claude Code."""

import json
import re
import uuid

from clients import LONG, LONG_OUTPUT, Claude, ClientTest, named_log, program
from model import Script, Tool


def read_the_log(results):
    return Tool("Read", {"file_path": str(named_log(results[-1])), "offset": 1995, "limit": 10})


class InBash(ClientTest):
    shell = "bash"

    def claude(self, **options):
        return self.start(Claude, shell=self.shell, **options)

    def check_the_main_job(self, claude):
        failure, log = claude.run(f"{LONG}; exit 11", read_the_log)
        self.assertTrue(failure.is_error and failure.text.startswith("Exit code 11\n"), failure.text)
        self.assert_long_is_condensed(failure, 4000)
        self.assertFalse(log.is_error, log.text)
        self.assertIn("checked item 1999 of 4000", log.text)

    def test_a_long_failure_arrives_short_and_its_log_opens_without_a_prompt(self):
        claude = self.claude()
        self.check_the_main_job(claude)
        self.assertEqual(claude.notes(), 1)

    def test_the_same_in_the_sandbox(self):
        program("bwrap"), program("socat")
        claude = self.claude()
        claude.write(".claude/settings.json", {"sandbox": {"enabled": True}})
        self.check_the_main_job(claude)
        (small,) = claude.run('echo "$SANDBOX_RUNTIME"; touch ~/x 2>/dev/null')
        self.assertEqual(small.text, "Exit code 1\n1")

    def test_commands_give_the_same_results_as_without_us(self):
        commands = [
            "echo hello; echo there >&2",
            "no-such-program",
            "grep absent /etc/passwd",
            "mkdir -p sub && cd sub",
            "pwd",
            "set -eu; echo $undefined",
            "trap 'echo mine' EXIT; exit 3",
            "exec >notes.txt; seq 5000",
            "wc -l < notes.txt; x=$(seq 5000); echo ${#x}; (exit 2); bash -c 'seq 5000' | tail -n 1",
            "cat <<'END'\nit's $HOME\nEND",
            "echo denied",
        ]
        claude = self.claude(install=False)
        claude.write(".claude/settings.json", {"permissions": {"deny": ["Bash(echo denied)"]}})
        without = claude.run(*commands)
        claude.install()
        for command, ours, theirs in zip(commands, claude.run(*commands), without, strict=True):
            self.assertEqual((ours.text, ours.is_error), (theirs.text, theirs.is_error), command)
        self.assertTrue(without[-1].is_error)

    def test_a_server_in_the_background_is_not_waited_for(self):
        # The client asks its user about any `&`. This user answers yes, through a hook.
        answer = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
        hook = {"type": "command", "command": f"echo '{json.dumps(answer)}'"}
        claude = self.claude()
        claude.write(".claude/settings.json", {"hooks": {"PermissionRequest": [{"hooks": [hook]}]}})
        for result in claude.run("sleep 30 & echo started", "trap '' USR1; sleep 30 & echo started"):
            self.assertEqual(result.text, "started")
            self.assertLess(result.seconds, 25)

    def test_a_trap_and_exec_are_condensed_and_the_escape_is_not(self):
        claude = self.claude()
        claude.write(claude.project / "long.sh", LONG)
        trap, replaced, raw = claude.run(
            f"trap 'echo bye' EXIT; {LONG}", "exec bash long.sh", "bash long.sh | head -n 1000 # bash-diet:raw"
        )
        self.assert_long_is_condensed(trap, 4000)
        self.assert_long_is_condensed(replaced, 4000)
        self.assertEqual(raw.text.splitlines(), LONG_OUTPUT.splitlines()[:1000])

    def test_a_command_that_searches_the_processes_is_served_and_does_not_find_us(self):
        # For these the client keeps its line out of the shell's arguments.
        search = f"pgrep -f no-such-server-{uuid.uuid4()}"
        long, relayed, listing = self.claude(env={"API_TOKEN": "k9f3a7c1e5b2d8"}).run(
            f"{search}; {LONG}", f"trap 'echo bye' EXIT; {search} || echo none", f"{search}; env"
        )
        self.assert_long_is_condensed(long, 4000)
        self.assertEqual(relayed.text, "none\nbye")
        self.assertIn("API_TOKEN=", listing.text)
        for hidden in ("k9f3a7c1e5b2d8", "BASH_DIET_LINE", "COMMAND_TEXT"):
            self.assertNotIn(hidden, listing.text)

    def test_a_subagent_and_a_background_task(self):
        def read_the_task(results):
            return Tool("Read", {"file_path": re.search(r"/\S+\.output", results[-2].text)[0]})

        subagent = Script("subtask", [LONG])
        delegate = {"description": "Check", "prompt": subagent.cue, "run_in_background": False}
        background = Tool("Bash", {"command": f"{LONG}; touch ended", "run_in_background": True})
        wait = "until [ -e ended ]; do sleep 0.1; done; sleep 2"
        *_, task = self.claude().run(Tool("Agent", delegate), background, wait, read_the_task, others=[subagent])
        self.assert_long_is_condensed(subagent.results[0], 4000)
        task.text = re.sub(r"(?m)^ *\d+\t", "", task.text)
        self.assert_long_is_condensed(task, 4100)

    def test_a_command_that_times_out_goes_on_with_live_output(self):
        slow = Tool("Bash", {"command": "true; echo ready; until [ -e go ]; do sleep 0.1; done", "timeout": 1000})
        timed_out, live = self.claude().run(
            slow, "cat $TMPDIR/claude-*/*/*/tasks/*.output 2>/dev/null | head; touch go"
        )
        self.assertIn("background", timed_out.text)
        self.assertIn("ready", live.text)

    def test_a_resumed_and_a_compacted_session(self):
        claude = self.claude()
        claude.run("true")
        for prompt in (None, "/compact"):
            claude.run(extra=["--continue"], prompt=prompt)
            (result,) = claude.run(LONG, extra=["--continue"])
            self.assert_long_is_condensed(result, 4000)
            self.assertEqual(claude.notes(), 1)

    def test_the_users_hooks_are_not_touched(self):
        claude = self.claude()
        hook = {"type": "command", "command": f"bash -c '{LONG}' > hook.txt"}
        claude.write(".claude/settings.json", {"hooks": {"PostToolUse": [{"hooks": [hook]}]}})
        claude.run("true")
        self.assertEqual((claude.project / "hook.txt").read_text(), LONG_OUTPUT)

    def test_without_a_plugin_the_preamble_comes_from_the_shells_start_up(self):
        claude = self.claude(install=False)
        if self.shell == "bash":
            claude.write("preamble", claude.diet("init", "bash"))
            claude.write(".claude/settings.json", {"env": {"BASH_ENV": str(claude.home / "preamble"), "SHLVL": "1"}})
        else:
            claude.write(".zshenv", claude.diet("init", "zsh"))
        self.check_the_main_job(claude)

    def test_after_uninstall_output_is_raw(self):
        claude = self.claude()
        claude.diet("uninstall")
        (failure,) = claude.run(f"{LONG}; exit 11")
        self.assertNotIn("checked item 4000", failure.text)
        self.assertEqual(claude.notes(), 0)


class InZsh(InBash):
    shell = "zsh"
