#!/bin/sh
# canonicalize gives a wrong result
# Seen with /usr/bin/mlir-opt-22, LLVM version 22.1.8
#
# It runs input.mlir with and without the pass, beside the interpreter's results.
# Where no run shows the bug, it asks whether the pass still makes wrong.mlir.
# Exit status: 1 the bug is there, 0 it is gone, 3 cannot tell.
# Environment: MLIR_OPT, MLIR_RUNNER, MLIR_RUNNER_UTILS, TIME_LIMIT (seconds).
# Given a folder, it leaves its files there.

main() {
  opt=$(locate "${MLIR_OPT-}" /usr/bin/mlir-opt-22)
  lowerer=$(locate "${MLIR_OPT-}" /usr/lib/llvm-22/bin/mlir-opt)
  runner=$(locate "${MLIR_RUNNER-}" /usr/lib/llvm-22/bin/mlir-runner)
  enter "$@"
  opt_variable=MLIR_OPT
  message='result 0: expected 1016017647, got 2375725491095024367; 1 of 1 elements differ'
  pass_miscompiles --canonicalize
}

there() { printf 'The bug is there: %s\n' "$1"; exit 1; }
gone() { printf 'The bug is gone: %s\n' "$1"; exit 0; }
cannot_tell() { printf 'Cannot tell: %s\n' "$1"; exit 3; }

# locate CHOSEN TESTED: the user's program, or else the one that was tested, or
# else the one of that name on PATH.
locate() {
  if [ -n "$1" ]; then found=$(command -v "$1")
  else found=$(command -v "$2" || command -v "${2##*/}")
  fi
  case $found in
    '' | /*) printf '%s\n' "$found" ;;
    *) printf '%s\n' "$PWD/$found" ;;
  esac
}

# need PROGRAM VARIABLE
need() { [ -x "$1" ] || cannot_tell "set $2 to that program's path"; }

# enter [FOLDER]
enter() {
  if [ -n "${1-}" ]; then
    work=$1
    mkdir -p -- "$work" || exit 3
  else
    work=$(mktemp -d) || exit 3
    trap 'rm -rf "$work"' EXIT
    trap 'exit 3' HUP INT TERM
  fi
  cd -- "$work" && write_files || exit 3
}

# attempt COMMAND...: sets $status, and leaves what it printed in the files
# output and errors.
attempt() {
  (timeout "${TIME_LIMIT:-60}" "$@" >output 2>errors; exit $?) 2>/dev/null
  status=$?
  return $status
}

# show COMMAND...: attempt, aloud.
show() {
  printf '+ %s\n' "$*"
  attempt "$@" || head -n 12 errors | cut -c 1-300
  return $status
}

# Ends the script if the last command died or did not end.
check_death() {
  if [ $status = 124 ]; then
    there "no end after ${TIME_LIMIT:-60} s"
  elif [ $status -gt 128 ] || grep -q '^LLVM ERROR' errors; then
    there "the compiler crashed (status $status)"
  fi
}

# Ends the script if the last command did not know its flags.
check_flags() {
  if grep -Eq 'Unknown command line argument|does not refer to a registered pass|no such option' errors; then
    cannot_tell "$opt does not know the pass"
  fi
}

# compare FILE: sets the printed results beside expected.txt. The status is 0 if
# they agree, 1 if they differ, and 2 if some are missing.
compare() {
  awk '
    function typeOf(line) { sub(/=.*/, "", line); sub(/.* /, "", line); return line }
    function sizesOf(line) { line = typeOf(line); sub(/(index|b?[if][0-9]+)$/, "", line); return line }
    function valuesOf(line, list) { sub(/[^=]*=/, "", line); gsub(/\[|\]|,/, " ", line); return split(tolower(line), list, " ") }
    function abs(x) { return x < 0 ? -x : x }
    function agrees(want, got, float,   parts) {
      if (want == "?" || want "" == got "") return 1
      if (!float) return 0
      split(want "~0", parts, "~")
      if (want ~ /nan/ || got ~ /nan/) return want ~ /nan/ && got ~ /nan/
      if (want ~ /inf/ || got ~ /inf/) return parts[1] == got
      # The tools print six digits.
      return abs(parts[1] - got) <= parts[2] + 6e-6 * abs(parts[1])
    }
    function place(position, sizes,   size, dim, text) {
      for (dim = split(sizes, size, "x") - 1; dim > 0; dim--) {
        text = (position % size[dim]) (text == "" ? "" : ", ") text
        position = int(position / size[dim])
      }
      return text == "" ? "" : " at [" text "]"
    }
    NR == FNR { expected[++outputs] = $0; next }
    /=/ && ++seen <= outputs {
      line = expected[seen]; name = line; sub(/:.*/, "", name)
      if (sizesOf(line) != sizesOf($0)) {
        print "  " name ": expected " typeOf(line) ", got " typeOf($0); differs = 1; next
      }
      count = valuesOf(line, want)
      if (valuesOf($0, got) != count) { cut = 1; next }
      wrong = 0
      for (i = 1; i <= count; i++)
        if (!agrees(want[i], got[i], typeOf(line) ~ /f[0-9]+$/) && ++wrong <= 5)
          print "  " name place(i - 1, sizesOf(line)) ": expected " want[i] ", got " got[i]
      if (wrong) { print "  " name ": " wrong " of " count " elements differ"; differs = 1 }
    }
    END { exit differs ? 1 : cut || seen < outputs ? 2 : 0 }
  ' expected.txt "$1"
}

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

write_files() {
cat >input.mlir <<'END' &&
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.index_cast %arg0 : index to i32
    %1 = arith.index_cast %0 : i32 to index
    return %1 : index
  }
}
END
cat >wrong.mlir <<'END' &&
module {
  func.func @main(%arg0: index) -> index {
    return %arg0 : index
  }
}
END
cat >harness.mlir <<'END' &&
func.func @shapefuzz_run() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a0 = arith.constant 2375725491095024367 : index
  %r0 = func.call @main(%a0) : (index) -> index
  scf.execute_region {
    vector.print str "index="
    %r0_bits = arith.index_cast %r0 : index to i64
    vector.print %r0_bits : i64 punctuation <comma>
    vector.print punctuation <newline>
    scf.yield
  }
  return
}
END
cat >expected.txt <<'END' &&
result 0: index=1016017647
END
cat >decompose.mlir <<'END' &&
// No pass lowers pack, unpack or softmax.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @shapefuzz_decompose(%root: !transform.any_op) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false}
      : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">,
        !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %unpacks {lowerUnpadLikeWithExtractSlice = false}
      : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">,
        !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">,
        !transform.op<"tensor.extract_slice">)
    %softmaxes = transform.structured.match ops{["linalg.softmax"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %softmaxes
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
END
true
}

main "$@"
