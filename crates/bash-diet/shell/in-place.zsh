# Sets the exit hook that starts the binary, in zsh 5.
__bash_diet_exit() {
  # zsh also runs its exit hooks in a subshell that calls `exit`.
  (( ZSH_SUBSHELL == 0 )) || \builtin return 0
  \builtin local -a small
  small=(/dev/fd/1(N-.L-@SMALL@))
  if [[ -n $small && -s /dev/fd/1 ]]; then
    # Small output may still hold a secret: in the form of a listing, or as the name or value of a variable.
    # Where the file cannot be read, as on macOS, it is enough that such a variable is set.
    \builtin local start="$(</dev/fd/1)" name
    if [[ $start == (@SIGNS@) || ( $start == *[[:upper:][:digit:]]=* && $start == (@SECRET_NAMES@) ) ]]; then small=(); fi
    # `env $(cat .env) COMMAND` and `--env-file` leave no variable in this shell.
    if [[ $__bash_diet_command == *.env[^a-z]* ]]; then small=(); fi
    for name in ${(k)parameters[(I)(@SECRET_NAMES@)]}; do
      if [[ ${(Pt)name} == *export* && ( $start == (|*$name*) || ( ${(P)#name} -ge 8 && $start == *${(P)name}* ) ) ]]; then small=(); fi
    done
  fi
  if [[ -f /dev/fd/1 && ( -z $small || $__bash_diet_command == @ALWAYS@ || ( -s /dev/fd/1 && -n $__bash_diet_rules ) ) ]]; then
    CLAUDE_CONFIG_DIR=$__bash_diet_config CLAUDE_PROJECT_DIR=${__bash_diet_project-} \
      "$__bash_diet_bin" in-place "$1" "$__bash_diet_cwd" "$__bash_diet_line"
  fi
}
# A function defined this way starts with zsh's default options, so neither `set -x` nor `set -e` applies in it.
\builtin emulate -R zsh -c '__bash_diet_hook() { __bash_diet_exit $? 2>/dev/null }'
zshexit_functions+=(__bash_diet_hook)
