# The preamble. It first decides whose call this shell runs: __bash_diet_way is claude, relay or nothing.
# Valid in bash 3.2 and zsh 5. Commands are spelled `\builtin NAME`, which the user's aliases and functions cannot
# reach. The redirections of the groups hide them from `set -x`.
{
  __bash_diet_way=
  # The preamble may be read several times (BASH_ENV, the plugin, a resumed session); only the first counts.
  if [[ ${__bash_diet_pid-} != "$$" ]]; then
    __bash_diet_pid=$$
    __bash_diet_bin=@BINARY@
    __bash_diet_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
    # Names the agent's call. Shells started by the command inherit it as BASH_DIET_CALL and so know that they are
    # nested, while a value inherited from some other call does not match and switches nothing off.
    __bash_diet_call=@MARKER_VALUES@

    if [[ ${BASH_DIET_RELAY-} == "$PPID" || $- == *[ixv]* || ! -x $__bash_diet_bin || ! -s $__bash_diet_bin ]]; then
      \builtin :
    elif [[ -n ${CLAUDECODE-} &&
      ($__bash_diet_line == *' && pwd -P >| '* || $__bash_diet_line == '\eval "'*__CLAUDE_CC_COMMAND_TEXT*) ]]; then
      __bash_diet_way=claude
    elif [[ $__bash_diet_line == *__CODEX_SNAPSHOT* ]]; then
      # Codex restores its snapshot, then replaces this shell by one with the bare command: the same process id.
      __bash_diet_call=$__bash_diet_call@$$
    elif [[ -z $__bash_diet_line || ${CLAUDE_PID-} == "$PPID" ]]; then
      # A script, or one of Claude Code's hooks and servers.
      \builtin :
    elif [[ ${BASH_DIET_CALL-} == "$__bash_diet_call@$$" || ${BASH_DIET_CALL-}@ != "$__bash_diet_call"@* ]]; then
      if [[ @IS_AGENTS_SHELL@ ]]; then __bash_diet_way=relay; fi
    fi
    if [[ $__bash_diet_call == *[!:]* ]]; then \builtin export BASH_DIET_CALL="$__bash_diet_call"; fi
  fi
} >/dev/null 2>&1
# The relay does not return, so other agents' shells do not even parse the rest. If none of the user's start-up has run
# yet, there is nothing to hand over to the relay's shell.
if { [[ $__bash_diet_way == relay ]]; } >/dev/null 2>&1; then
  if @IS_FIRST@; then
    @RELAY@
  else
    @ASK@
  fi
fi
if { [[ $__bash_diet_way == claude ]]; } >/dev/null 2>&1; then
  @CLAUDE@
  if [[ $__bash_diet_way == in-place ]]; then
    @IN_PLACE@
  fi
fi
# After `set -a`, the command would inherit our variables.
{ if [[ $- == *a* ]]; then @UNEXPORT@; fi; } >/dev/null 2>&1
