"""Claude Code's own settings, and ours for a project or a session, in the real client."""

import json
import shlex

from clients import BINARY, LONG, Claude, ClientTest

ROWS = "".join(f"row {number:04}\n" for number in range(6000))
RAISED = {"bashOutputMaxChars": 100_000}


class Managed(Claude):
    """Sees a folder of its own as /etc/claude-code, through an overlay that no other process has."""

    def policy(self, name, content):
        self.write(self.home.parent / "etc/claude-code" / name, content)

    def execute(self, words, env=None):
        etc = self.home.parent / "etc"
        etc.mkdir(exist_ok=True)
        mount = f'mount -t overlay overlay -o lowerdir={shlex.quote(str(etc))}:/etc /etc && exec "$@"'
        return super().execute(["unshare", "--mount", "sh", "-c", mount, "sh", *words], env)


class Limits(ClientTest):
    def assert_a_long_read_is_whole(self, claude, **options):
        claude.write(claude.project / "rows.txt", ROWS)
        (result,) = claude.run("cat rows.txt", **options)
        self.assertTrue(result.text == ROWS.strip(), f"{len(result.text)} characters")

    def repository(self):
        claude = self.start(Claude)
        claude.execute(["git", "init", "--quiet"])
        claude.write(claude.project / ".claude/settings.local.json", RAISED)
        return claude

    def test_raised_at_the_git_root_above_the_session(self):
        claude = self.repository()
        claude.project /= "api"
        self.assert_a_long_read_is_whole(claude)

    def test_raised_in_the_main_checkout_of_a_worktree(self):
        claude = self.repository()
        claude.execute(["git", "-c", "user.name=test", "-c", "user.email=", "commit", "--allow-empty", "-m", "Start"])
        claude.execute(["git", "worktree", "add", "../linked"])
        claude.project = claude.project.with_name("linked")
        self.assert_a_long_read_is_whole(claude)

    def test_raised_by_the_flag(self):
        self.assert_a_long_read_is_whole(self.start(Claude), extra=["--settings", json.dumps(RAISED)])

    def test_raised_by_the_last_managed_drop_in(self):
        claude = self.start(Managed)
        claude.policy("managed-settings.json", {"bashOutputMaxChars": 5000})
        claude.policy("managed-settings.d/10-base.json", {"bashOutputMaxChars": 6000})
        claude.policy("managed-settings.d/20-team.json", RAISED)
        self.assert_a_long_read_is_whole(claude)


class Doctor(ClientTest):
    def test_names_an_allowlist_whose_remedy_works_and_the_session_that_was_missed(self):
        claude = self.start(Managed)
        claude.policy("managed-settings.json", {"strictKnownMarketplaces": []})
        self.assertNotIn("[full output: ", claude.run(LONG)[0].text)
        self.assertRaisesRegex(AssertionError, "skills-dir", claude.diet, "doctor")

        claude.policy("managed-settings.json", {"strictKnownMarketplaces": [{"source": "skills-dir"}]})
        self.assert_long_is_condensed(claude.run(LONG)[0], 4000)
        self.assertIn("our hook never ran in 1 of Claude Code's 2", claude.diet("doctor"))


class Scopes(ClientTest):
    def is_condensed(self, claude, **options):
        return "[full output: " in claude.run(LONG, **options)[-1].text

    def test_a_projects_file_holds_for_a_session_in_a_subfolder(self):
        claude = self.start(Claude)
        claude.execute(["git", "init", "--quiet"])
        claude.run(prompt="/bash-diet off --project")
        claude.project /= "api"
        claude.project.mkdir()
        self.assertFalse(self.is_condensed(claude))
        claude.execute([BINARY, "on", "--project"])
        self.assertTrue(self.is_condensed(claude))

    def test_off_for_a_session_holds_after_a_resume_and_for_no_other(self):
        claude = self.start(Claude)
        claude.run("true")
        claude.run(prompt="/bash-diet off --session", extra=["--continue"])
        self.assertFalse(self.is_condensed(claude, extra=["--continue"]))
        self.assertTrue(self.is_condensed(claude))
