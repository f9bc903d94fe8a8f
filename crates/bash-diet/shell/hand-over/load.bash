# Takes on the state that save.bash wrote. bash refuses its own read-only variables, and goes on with the next line.
{
  \builtin set +aeu +o posix
  # The aliases in a function were expanded when it was first read.
  \builtin shopt -u expand_aliases
  \builtin shopt -s extglob
  \builtin . @FOLDER@/variables
  \builtin . @FOLDER@/functions
  \builtin unset "${!__bash_diet_@}"
  while IFS= \builtin read -r __bash_diet_option; do
    \builtin eval "\\builtin $__bash_diet_option" || \builtin :
  done <@FOLDER@/options
  \builtin unset __bash_diet_option
  # This tells the relay that the folder can go.
  \builtin : >|@FOLDER@/variables
} 2>/dev/null
