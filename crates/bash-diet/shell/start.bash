# Starts the way that choose.sh picked, in bash 3.2 or later. The relay comes first: it does not return, so the rest
# is not even parsed.
if { [[ $__bash_diet_way == relay ]]; } >/dev/null 2>&1; then
  __bash_diet_relay() {
    \builtin local option flags
    flags=()
    if \builtin shopt -q login_shell; then flags=(-l); fi
    for option in allexport errexit errtrace noclobber noglob nounset pipefail; do
      if [[ :$SHELLOPTS: == *:$option:* ]]; then flags+=(-o "$option"); fi
    done
    \builtin export BASH_DIET_LINE="$BASH_EXECUTION_STRING"
    if [[ $__bash_diet_line != "$BASH_DIET_LINE" ]]; then \builtin export __CLAUDE_CC_COMMAND_TEXT="$__bash_diet_line"; fi
    # A binary that cannot start leaves the command to this shell.
    \builtin shopt -s execfail
    \builtin exec "$__bash_diet_bin" relay "${__bash_diet_project-}" \
      "$BASH" ${flags[@]+"${flags[@]}"} -c '' "$0" ${1+"$@"}
    \builtin shopt -u execfail
    \builtin unset BASH_DIET_LINE
  }
  # Before version 5, bash binds the arguments of `-c` after it has read BASH_ENV, so they could not be passed on.
  # The agents that we know give none.
  if [[ ${BASH_VERSINFO[0]} -ge 5 || ${BASH_DIET_CAPTURE-} != 1 ]] ||
    [[ $__bash_diet_line != *\$[0-9@*#]* && $__bash_diet_line != *\$\{[0-9@*#]* ]]; then
    __bash_diet_relay ${1+"$@"}
  fi
fi
if { [[ $__bash_diet_way == in-place ]]; } >/dev/null 2>&1; then
  __bash_diet_exit() {
    \builtin local start small='' lost_status=''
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
    # A user's rule may shorten small output too.
    if [[ -z $small || $__bash_diet_command == @ALWAYS@ || ( -s /dev/fd/1 && -n $__bash_diet_rules ) ]]; then
      CLAUDE_CONFIG_DIR=$__bash_diet_config CLAUDE_PROJECT_DIR=${__bash_diet_project-} \
        "$__bash_diet_bin" in-place "$__bash_diet_status" "$__bash_diet_cwd" "$__bash_diet_line"
    fi
    if [[ -n $lost_status ]]; then \builtin exit 1; fi
  }
  \builtin trap '{ __bash_diet_status=$? __bash_diet_flags=$- __bash_diet_last=${BASH_COMMAND-}
    \builtin set +eux; } >/dev/null 2>&1; __bash_diet_exit 2>/dev/null' EXIT
fi
