# BASH_ENV points here under Codex, Gemini CLI and opencode. The user's own BASH_ENV is read after the preamble,
# and so in the shell that runs the command. bash expands that name before use, and so do we.
@PREAMBLE@
if { [[ -n ${BASH_DIET_NEXT_BASH_ENV-} ]] && {
  __bash_diet_next=$BASH_DIET_NEXT_BASH_ENV
  \builtin eval "__bash_diet_next=\"${__bash_diet_next//\"/\\\"}\""
  if [[ $__bash_diet_next == \~/* ]]; then __bash_diet_next=$HOME${__bash_diet_next#?}; fi
  [[ -r $__bash_diet_next && ! $__bash_diet_next -ef ${BASH_SOURCE[0]} ]]
}; } >/dev/null 2>&1; then
  \builtin . "$__bash_diet_next"
fi
