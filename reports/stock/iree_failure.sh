# compile_fails PHRASE FLAG...
compile_fails() {
  phrase=$1
  shift
  need "$compiler" IREE_COMPILE
  show "$compiler" "$@" input.mlir -o module.vmfb || check_death
  # What damaged memory does depends on where things lie, so one run is too few.
  for _ in 1 2; do
    [ $status = 0 ] && attempt "$compiler" --mlir-disable-threading "$@" input.mlir -o module.vmfb
    check_death
  done
  # IREE goes on after an error of LLVM's back end.
  [ $status = 0 ] && ! grep -q '^error: ' errors && gone "the program compiles"
  grep -Fq -- "$phrase" errors && there "the compiler fails with the same message"
  cannot_tell "the compiler fails with another message"
}
