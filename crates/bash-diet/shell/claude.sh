# Claude Code's call is captured in place, unless the binary picks another way. Valid in bash 3.2 and zsh 5. It runs
# before every command, so it asks the binary only if something hints at a need.

# For a command with `pkill -f` or `pgrep -f`, Claude Code hands bash the line in a variable, which the line unsets at
# once. Linux still shows the environment that the shell started with.
if [[ $__bash_diet_line == '\eval "'*__CLAUDE_CC_COMMAND_TEXT* ]]; then
  while IFS= \builtin read -r -d '' __bash_diet_entry; do
    if [[ $__bash_diet_entry == __CLAUDE_CC_COMMAND_TEXT=* ]]; then __bash_diet_line=${__bash_diet_entry#*=}; fi
  done 2>/dev/null </proc/self/environ || \builtin :
  if [[ $__bash_diet_line != *' && pwd -P >| '* ]]; then __bash_diet_way=; fi
fi
if [[ -n $__bash_diet_way ]]; then
  __bash_diet_way=in-place
  __bash_diet_ask=1
  # A sandbox may hide the output file, and Monitor has none. Patterns cost time by the character, so they see only the
  # command, and a long line goes to the binary unseen.
  if [[ -z ${SANDBOX_RUNTIME-} && -f /dev/fd/1 && ${#__bash_diet_line} -lt 6000 ]]; then
    __bash_diet_setup=${__bash_diet_line%%'&& eval '*}
    __bash_diet_command=${__bash_diet_line:${#__bash_diet_setup}}
    case $__bash_diet_command in
      @HINTS@) ;;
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
    # A later hook may set a trap.
    if [[ $__bash_diet_setup == *'trap '* && $__bash_diet_setup == *[!a-zA-Z]'trap '* ]]; then __bash_diet_ask=1; fi
  else
    __bash_diet_command=${__bash_diet_line: -1000}
  fi
  # Ours would replace an exit trap that an earlier hook has set. If there is one, printing it to nowhere fails, which
  # spares a fork. bash 3 does not notice that failure.
  case ${BASH_VERSINFO-zsh} in
    zsh) ;;
    3) [[ -z $(\builtin trap -p EXIT) ]] || __bash_diet_ask=trapped ;;
    *) \builtin trap -p EXIT 2>/dev/null >&- || __bash_diet_ask=trapped ;;
  esac
  if [[ -n $__bash_diet_ask ]]; then
    @ASK@
  fi

  # The command may change any of these before it ends.
  __bash_diet_cwd=$PWD
  __bash_diet_config=${CLAUDE_CONFIG_DIR:-${HOME-}/.claude}
  __bash_diet_rules=
  if [[ -e $__bash_diet_config/bash-diet/filters.json || -e $__bash_diet_config/bash-diet/trusted.json ]]; then
    __bash_diet_rules=1
  fi
fi
