# Writes the state that start-up has left in this shell, in bash 3.2 or later. Succeeds if all of it can be loaded.
# The folder, limits, umask and descriptors are inherited.
\builtin unset BASH_DIET_RELAY
{
  \builtin alias -p && \builtin trap -p &&
    if [[ ${BASH_VERSINFO[0]} == 3 ]]; then
      # Without names, bash 3 leaves out the attributes. This expands to "${!a@}" "${!b@}" and so on.
      \builtin eval '\builtin declare -p' '"${!'{{a..z},{A..Z},_}'@}"'
    else
      # Setting PATH empties the table of commands, so that comes again.
      \builtin declare -p && \builtin declare -p BASH_CMDS
    fi
} >|@FOLDER@/variables &&
  { \builtin set +o && \builtin shopt -p; } >|@FOLDER@/options &&
  \builtin declare -f >|@FOLDER@/functions &&
  # Some versions print a function with a here-document in a form that they cannot read.
  (\builtin shopt -u expand_aliases && \builtin shopt -s extglob && \builtin . @FOLDER@/functions)
