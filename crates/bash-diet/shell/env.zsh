# ZDOTDIR points at this file's folder under Codex and opencode. It puts the user's own ZDOTDIR back, so that zsh goes
# on to read the user's start-up files.
{
  __bash_diet_zdotdir=${ZDOTDIR-}
  if [[ -n ${BASH_DIET_NEXT_ZDOTDIR-} ]]; then ZDOTDIR=$BASH_DIET_NEXT_ZDOTDIR; else \builtin unset ZDOTDIR; fi
} >/dev/null 2>&1
@PREAMBLE@
if { [[ -r ${ZDOTDIR:-$HOME}/.zshenv && ${ZDOTDIR-} != "$__bash_diet_zdotdir" ]] } >/dev/null 2>&1; then
  \builtin . "${ZDOTDIR:-$HOME}/.zshenv"
fi
# The shell that replaces Codex's first one must find this file too.
{ if [[ ${ZSH_EXECUTION_STRING-} == *__CODEX_SNAPSHOT* ]]; then \builtin export ZDOTDIR="$__bash_diet_zdotdir"; fi } >/dev/null 2>&1
