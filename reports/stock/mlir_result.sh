# run_program FILE: lowers the program with harness.mlir by the plainest route,
# and runs it. The status is that of compare, or 1 for a run that died.
run_program() {
  echo "there are no inputs, or MLIR_OPT or MLIR_RUNNER names no program" >errors
  [ -f harness.mlir ] && [ -x "$lowerer" ] && [ -x "$runner" ] || return 2
  harness=harness.mlir
  [ "$1" != before.mlir ] && [ -f harness-after.mlir ] && harness=harness-after.mlir
  { sed '/^}$/d' "$1"; cat $harness decompose.mlir; echo '}'; } >"run-$1"
  attempt "$lowerer" "run-$1" -o "lowered-$1" --mlir-disable-threading \
    --transform-interpreter=entry-point=shapefuzz_decompose \
    --test-transform-dialect-erase-schedule \
    --convert-elementwise-to-linalg --linalg-generalize-named-ops \
    --lower-vector-mask --lower-vector-multi-reduction \
    '--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' \
    --convert-bufferization-to-memref --convert-linalg-to-loops --scf-forall-to-for \
    --convert-vector-to-scf=full-unroll --expand-strided-metadata --affine-expand-index-ops \
    --lower-affine --arith-expand --convert-vector-to-llvm --convert-scf-to-cf \
    --convert-math-to-llvm --convert-math-to-libm --convert-to-llvm \
    --reconcile-unrealized-casts || return 2
  # Without MLIR's development package, only the name with a version is there.
  for utils in "$(dirname "$(readlink -f "$runner")")"/../lib/libmlir_c_runner_utils.so*; do break; done
  attempt "$runner" "lowered-$1" -e shapefuzz_run --entry-point-result=void \
    --shared-libs="${MLIR_RUNNER_UTILS:-$utils}"
  if [ $status = 124 ] || [ $status -gt 128 ]; then
    echo "  the program died or did not end (status $status)"
    return 1
  fi
  [ $status = 0 ] || return 2
  compare output
}

# try_program FILE TITLE: sets $outcome to right, wrong or unknown.
try_program() {
  echo "$2:"
  run_program "$1"
  case $? in
    0) outcome=right; echo "  gives the expected results" ;;
    1) outcome=wrong ;;
    *) outcome=unknown; printf '  stock tools cannot run it: %.200s\n' "$(head -n 1 errors)" ;;
  esac
}

# pass_miscompiles FLAG...
pass_miscompiles() {
  reader=$opt
  [ -x "$reader" ] || reader=$lowerer
  need "$reader" "$opt_variable"
  attempt "$reader" input.mlir -o before.mlir || cannot_tell "the input is not read: $(head -n 1 errors)"
  attempt "$reader" wrong.mlir -o recorded.mlir
  # Stock lowering has bugs too, so a run counts only if this one is right.
  try_program before.mlir "Without the pass"
  control=$outcome
  if [ ! -x "$opt" ]; then
    try_program recorded.mlir "The recorded output of the pass"
    need "$opt" "$opt_variable"
  fi

  if ! show "$opt" "$@" input.mlir -o made.mlir; then
    check_flags
    [ $status = 1 ] && attempt "$opt" --verify-each=false "$@" input.mlir
    [ $status = 1 ] && gone "the pass declines with a diagnostic"
    cannot_tell "the pass now fails in another way"
  fi
  attempt "$opt" made.mlir -o after.mlir
  cmp -s before.mlir after.mlir && gone "the pass leaves the program as it is"
  outcome=unknown
  [ $control = right ] && try_program after.mlir "With the pass"
  [ $outcome = wrong ] && there "the pass changes what the program does"
  if cmp -s recorded.mlir after.mlir; then
    there "no stock run shows it, but the pass still makes the very IR in which shapefuzz found: $message"
  fi
  if [ $outcome = right ]; then
    try_program recorded.mlir "The recorded output of the pass"
    [ $outcome = wrong ] && gone "the results are right now"
  fi
  cannot_tell "the pass makes other IR now, and no stock run shows this bug; ask 'shapefuzz replay'"
}
