# pass_fails VERDICT FLAG...
pass_fails() {
  verdict=$1
  shift
  need "$opt" "$opt_variable"
  attempt "$opt" input.mlir || cannot_tell "the input is not read: $(head -n 1 errors)"
  # What damaged memory does depends on where things lie, so one run is too few.
  show "$opt" "$@" input.mlir || check_death
  for _ in 1 2 3 4; do
    [ $status = 0 ] && attempt "$opt" --mlir-disable-threading "$@" input.mlir
    check_death
  done
  if [ $status = 0 ]; then
    # The verifier takes types on trust, and the parser does not.
    [ "$verdict" = invalid-ir ] && attempt "$opt" "$@" input.mlir -o output.mlir &&
      ! attempt "$opt" output.mlir && there "the output does not parse"
    gone "the pass ends, and its output verifies"
  fi
  check_flags
  [ "$verdict" = compile-failure ] && there "the pass refuses the input"
  attempt "$opt" --verify-each=false "$@" input.mlir && there "the output does not verify"
  check_death
  gone "the pass declines with a diagnostic"
}
