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
  [ $status = 0 ] && gone "the pass ends, and its output verifies"
  check_flags
  [ "$verdict" = compile-failure ] && there "the pass refuses the input"
  attempt "$opt" --verify-each=false "$@" input.mlir && there "the output does not verify"
  check_death
  gone "the pass declines with a diagnostic"
}
