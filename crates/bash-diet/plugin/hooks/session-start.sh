#!/bin/sh
# Hands the SessionStart event to the binary: the copy that `bash-diet install` made, or else one on PATH.
for binary in "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/bash-diet/bin/bash-diet" "$(command -v bash-diet)"; do
  if [ -x "$binary" ]; then exec "$binary" session-start; fi
done
echo '{"systemMessage": "bash-diet: the binary is missing, so shell output stays raw. Build it with: cargo run --release -- install"}'
