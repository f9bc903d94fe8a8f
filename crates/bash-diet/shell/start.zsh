# Starts the way that choose.sh picked, in zsh 5. The relay comes first: it does not return, so the rest
# is not even parsed.
if { [[ $__bash_diet_way == relay ]] } >/dev/null 2>&1; then
  __bash_diet_relay() {
    \builtin local option shell=zsh
    \builtin local -a flags
    for option in login allexport errexit noclobber noglob nounset pipefail; do
      if [[ -o $option ]]; then flags+=(-o "$option"); fi
    done
    # ZSH_ARGZERO names the shell, unless the caller gave a name for $0 after the command.
    if [[ ${ZSH_ARGZERO:t} == *zsh* && $# -eq 0 ]]; then shell=${ZSH_ARGZERO#-}; else \builtin set -- "$ZSH_ARGZERO" "$@"; fi
    \builtin export BASH_DIET_LINE="$__bash_diet_line"
    \builtin exec "$__bash_diet_bin" relay "${__bash_diet_project-}" "$shell" "${flags[@]}" -c '' "$@"
  }
  __bash_diet_relay "$@"
fi
if { [[ $__bash_diet_way == in-place ]] } >/dev/null 2>&1; then
  __bash_diet_exit() {
    # zsh also runs its exit hooks in a subshell that calls `exit`.
    (( ZSH_SUBSHELL == 0 )) || \builtin return 0
    \builtin local -a small
    small=(/dev/fd/1(N-.L-@SMALL@))
    if [[ -f /dev/fd/1 && ( -z $small || $__bash_diet_command == @ALWAYS@ || ( -s /dev/fd/1 && -n $__bash_diet_rules ) ) ]]; then
      CLAUDE_CONFIG_DIR=$__bash_diet_config CLAUDE_PROJECT_DIR=${__bash_diet_project-} \
        "$__bash_diet_bin" in-place "$1" "$__bash_diet_cwd" "$__bash_diet_line"
    fi
  }
  # A function defined this way starts with zsh's default options, so neither `set -x` nor `set -e` applies in it.
  \builtin emulate -R zsh -c '__bash_diet_hook() { __bash_diet_exit $? 2>/dev/null }'
  zshexit_functions+=(__bash_diet_hook)
fi
