"""Type-checks the mod's source against the pinned client's own declarations: `scripts/e2e typecheck_mod`."""

import shutil

from clients import Claude, ClientTest, program
from test_controls import PLUGIN


class Types(ClientTest):
    def test_the_mod_type_checks(self):
        claude = self.start(Claude, install=False, env={"CLAUDE_CODE_PLUGIN_DIR_WATCH": "1"})
        copy = shutil.copytree(PLUGIN, claude.home / "plugin", ignore=shutil.ignore_patterns("tests"))
        # The client writes its declarations and a tsconfig.json into a plugin folder that it watches.
        claude.run(extra=["--plugin-dir", copy])
        claude.execute([program("tsc"), "--project", copy])
