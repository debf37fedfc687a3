# compile FLAG...
compile() {
  need "$compiler" IREE_COMPILE
  need "$runner" IREE_RUN_MODULE
  show "$compiler" "$@" input.mlir -o module.vmfb || cannot_tell "the program does not compile"
}

# module_is_wrong VERDICT FLAG...
module_is_wrong() {
  verdict=$1
  shift
  if ! show "$runner" "$@" --module=module.vmfb --flagfile=inputs.txt --output_max_element_count=100000000; then
    [ "$verdict" = hang ] && [ $status = 124 ] && check_death
    [ $status -gt 128 ] && there "the module crashed (status $status)"
    grep -Eiq 'illegal ?address|memory access fault' errors && there "a kernel has a memory fault"
    grep -q '"kind":"race"' errors && there "the emulator sees a race"
    grep -q OUT_OF_RANGE errors && there "the module goes past the end of a buffer"
    cannot_tell "the module does not run; IREE_DEVICE chooses the device"
  fi
  compare output
  case $?:$verdict in
    1:*) there "the results differ from the expected ones" ;;
    0:wrong-result | 0:hang) gone "the results are right" ;;
    0:*) cannot_tell "the results are right, but a $verdict need not show in them; ask 'shapefuzz replay'" ;;
    *) cannot_tell "results are missing" ;;
  esac
}
