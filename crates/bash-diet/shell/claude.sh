# Picks the way for a call of Claude Code: in-place, relay or nothing. Valid in bash 3.2 and zsh 5. It runs before
# every command, so it starts no process unless the line hints at a need.

# For a command with `pkill -f` or `pgrep -f`, Claude Code hands bash the line in a variable, which the line unsets at
# once. Linux still shows the environment that the shell started with.
if [[ $__bash_diet_line == '\eval "'*__CLAUDE_CC_COMMAND_TEXT* ]]; then
  while IFS= \builtin read -r -d '' __bash_diet_entry; do
    if [[ $__bash_diet_entry == __CLAUDE_CC_COMMAND_TEXT=* ]]; then __bash_diet_line=${__bash_diet_entry#*=}; fi
  done 2>/dev/null </proc/$$/environ || \builtin :
  if [[ $__bash_diet_line != *' && pwd -P >| '* ]]; then __bash_diet_way=; fi
fi
if [[ -n $__bash_diet_way ]]; then
  __bash_diet_way=in-place
  # Patterns cost time by the character, so they see only the command, and a long line goes to the binary unseen.
  __bash_diet_ask=1
  if [[ -z ${SANDBOX_RUNTIME-} && ${#__bash_diet_line} -lt 6000 ]]; then
    __bash_diet_setup=${__bash_diet_line%%'&& eval '*}
    __bash_diet_command=${__bash_diet_line:${#__bash_diet_setup}}
    case $__bash_diet_command in
      @RELAY_HINTS@) ;;
      @CUE_ENDS@)
        # Testing what stands before a word is many times slower, so it comes second.
        __bash_diet_ask=
        for __bash_diet_cue in @CUES@; do
          if [[ $__bash_diet_command == *"$__bash_diet_cue"* &&
            $__bash_diet_command == *[!a-zA-Z]"$__bash_diet_cue"[!a-zA-Z]* ]]; then __bash_diet_ask=1; fi
        done
        ;;
      *) __bash_diet_ask= ;;
    esac
  else
    __bash_diet_command=${__bash_diet_line: -1000}
  fi
  if [[ -n $__bash_diet_ask || $__bash_diet_setup == *'trap '* ]] &&
    { "$__bash_diet_bin" needs-relay "$__bash_diet_line"; } >/dev/null 2>&1; then
    __bash_diet_way=relay
  fi

  # The command may change any of these before it ends.
  __bash_diet_cwd=$PWD
  __bash_diet_config=${CLAUDE_CONFIG_DIR:-${HOME-}/.claude}
  __bash_diet_rules=
  if [[ -e $__bash_diet_config/bash-diet/filters.json || -e $__bash_diet_config/bash-diet/trusted.json ]]; then
    __bash_diet_rules=1
  fi
fi
