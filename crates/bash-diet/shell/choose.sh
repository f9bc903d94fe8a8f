# Decides how this shell's output is captured, and leaves the answer in __bash_diet_way: in-place, relay or nothing.
# Valid in bash 3.2 and zsh 5. It runs before every command, so it starts no process unless the line hints at a need.
# Commands are spelled `\builtin NAME`, which the user's aliases and functions cannot reach. The redirection of the
# group hides it from `set -x`.
{
  __bash_diet_way=
  # The preamble may be read several times (BASH_ENV, the plugin, a resumed session); only the first counts.
  if [[ ${__bash_diet_pid-} != "$$" ]]; then
    __bash_diet_pid=$$
    __bash_diet_bin=@BINARY@
    __bash_diet_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
    # For a command with `pkill -f` or `pgrep -f`, Claude Code hands bash the line in a variable, which the line unsets
    # at once. Linux still shows the environment that the shell started with.
    if [[ $__bash_diet_line == '\eval "'*__CLAUDE_CC_COMMAND_TEXT* ]]; then
      while IFS= \builtin read -r -d '' __bash_diet_entry; do
        if [[ $__bash_diet_entry == __CLAUDE_CC_COMMAND_TEXT=* ]]; then __bash_diet_line=${__bash_diet_entry#*=}; fi
      done </proc/$$/environ || \builtin :
    fi
    # Names the agent's call. Shells started by the command inherit it as BASH_DIET_CALL and so know that they are
    # nested, while a value inherited from some other call does not match and switches nothing off.
    __bash_diet_call=${BASH_DIET_CAPTURE-}:${CODEX_TOOL_CALL_ID-}:${GEMINI_CLI_IN_SHELL-}:${BASH_DIET_OPENCODE-}

    if [[ ${BASH_DIET_RELAY-} == "$PPID" || $- == *[ixv]* || ! -x $__bash_diet_bin || ! -s $__bash_diet_bin ]]; then
      \builtin :
    elif [[ -n ${CLAUDECODE-} && $__bash_diet_line == *' && pwd -P >| '* ]]; then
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
        "$__bash_diet_bin" needs-relay "$__bash_diet_line"; then
        __bash_diet_way=relay
      fi
    elif [[ $__bash_diet_line == *__CODEX_SNAPSHOT* ]]; then
      # Codex restores its snapshot, then replaces this shell by one with the bare command: the same process id.
      __bash_diet_call=$__bash_diet_call@$$
    elif [[ -z $__bash_diet_line || ${CLAUDE_PID-} == "$PPID" ]]; then
      # A script, or one of Claude Code's hooks and servers.
      \builtin :
    elif [[ ${BASH_DIET_CALL-} == "$__bash_diet_call@$$" || ${BASH_DIET_CALL-}@ != "$__bash_diet_call"@* ]]; then
      case $__bash_diet_call in
        1:* | *:?*:*:* | *:*:1:* | */"$PPID") __bash_diet_way=relay ;;
      esac
    fi

    if [[ $__bash_diet_call != ::: ]]; then \builtin export BASH_DIET_CALL="$__bash_diet_call"; fi
    # The command may change any of these before it ends.
    __bash_diet_cwd=$PWD
    __bash_diet_config=${CLAUDE_CONFIG_DIR:-${HOME-}/.claude}
    __bash_diet_rules=
    if [[ -e $__bash_diet_config/bash-diet/filters.json || -e $__bash_diet_config/bash-diet/trusted.json ]]; then
      __bash_diet_rules=1
    fi
  fi
} >/dev/null 2>&1
