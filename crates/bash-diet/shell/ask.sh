# Asks the binary for the way of capture, and runs its answer. The binary gets our stdout as its stdin, to look at.
{ __bash_diet_answer=$(\builtin exec "$__bash_diet_bin" way "${__bash_diet_project-}" "${__bash_diet_ask-}" \
  "${__bash_diet_file:+hook}" @PLACE@ "$__bash_diet_line" <&9); } 2>/dev/null 9>&1 || __bash_diet_answer=
\builtin eval "$__bash_diet_answer"
