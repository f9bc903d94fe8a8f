"""What the mod leaves alone in the real Claude Code."""

import re

from clients import Claude, ClientTest
from test_controls import PLUGIN


class Hooks(ClientTest):
    def test_no_tool_hook_may_match_the_web_tools_so_they_can_move_to_the_background(self):
        claude = self.start(Claude, install=False)
        report = claude.execute([claude.program, "plugin", "validate", PLUGIN])
        hooks = re.search(r"mod\.tsx hooks: (.*)", report)[1].split(", ")
        (hook,) = (hook for hook in hooks if hook.startswith(("tool.call", "tool.run")))
        matcher = re.fullmatch(r'tool\.call\{tool=/"(.*)"/\}', hook)[1]
        tools = ["Bash", "Read", "WebFetch", "WebSearch", "mcp__files__Read"]
        self.assertEqual([tool for tool in tools if re.search(matcher, tool)], ["Bash", "Read"])

    def test_with_the_trims_off_the_model_gets_the_same_tools_as_without_us(self):
        ours, bare = self.start(Claude), self.start(Claude, install=False)
        for claude in (ours, bare):
            claude.run()
        self.assertEqual(ours.requests[0]["tools"], bare.requests[0]["tools"])
