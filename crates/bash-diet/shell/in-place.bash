# Sets the exit trap that starts the binary, in bash 3.2 or later.
__bash_diet_exit() {
  \builtin local start='' name small='' lost_status=''
  # Under `set -e`, bash 3 forgets the status of an expansion error, such as an unset variable, if it has this trap.
  if [[ ${BASH_VERSINFO[0]}:$__bash_diet_status:$__bash_diet_flags == 3:0:*e* ]]; then
    case $__bash_diet_last in
      exit | exit\ * | *builtin\ exit* | pwd\ -P\ \>*) ;;
      *) __bash_diet_status=1 lost_status=1 ;;
    esac
  fi
  # Linux opens the file anew for reading. Where that fails, the size is unknown and the binary looks.
  if [[ -f /dev/fd/1 && -s /dev/fd/1 ]]; then
    { \builtin read -r -d '' -n @SMALL@ start || small=1; } </dev/fd/1
  else
    small=1
  fi
  if [[ -n $small && ${#start} -ge 8 ]]; then
    # Small output may still hold a secret: in the form of a listing, or as the name or value of a variable.
    case $start in
      @SIGNS@) small= ;;
      *[[:upper:][:digit:]]=*) case $start in @SECRET_NAMES@) small= ;; esac ;;
    esac
    # `env $(cat .env) COMMAND` and `--env-file` leave no variable in this shell.
    if [[ $__bash_diet_command == *.env[!a-z]* ]]; then small=; fi
    for name in @ALL_NAMES@; do
      case $name in
        @SECRET_NAMES@) if [[ $start == *"$name"* || ( ${!name} == ????????* && $start == *"${!name}"* ) ]]; then small=; fi ;;
      esac
    done
  fi
  # A user's rule may shorten small output too.
  if [[ -z $small || $__bash_diet_command == @ALWAYS@ || ( -s /dev/fd/1 && -n $__bash_diet_rules ) ]]; then
    CLAUDE_CONFIG_DIR=$__bash_diet_config CLAUDE_PROJECT_DIR=${__bash_diet_project-} \
      "$__bash_diet_bin" in-place "$__bash_diet_status" "$__bash_diet_cwd" "$__bash_diet_line"
  fi
  if [[ -n $lost_status ]]; then \builtin exit 1; fi
}
\builtin trap '{ __bash_diet_status=$? __bash_diet_flags=$- __bash_diet_last=${BASH_COMMAND-}
  \builtin set +eux; } >/dev/null 2>&1; __bash_diet_exit 2>/dev/null' EXIT
