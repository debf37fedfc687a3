#!/bin/sh
# Code generation with TileAndFuse gives a wrong result
# Seen with IREE 3.14.0rc20261115 @ 5332c68297a68fafd596277d7686f91009ebf1cb
# Nothing but shapefuzz's GPU emulator has shown this; no hardware ran it.
#
# It compiles and runs input.mlir, beside the interpreter's results.
# Exit status: 1 the bug is there, 0 it is gone, 3 cannot tell.
# Environment: IREE_COMPILE, IREE_RUN_MODULE, IREE_DEVICE, TIME_LIMIT (seconds).
# Given a folder, it leaves its files there.

main() {
  compiler=$(locate "${IREE_COMPILE-}" iree-compile)
  runner=$(locate "${IREE_RUN_MODULE-}" iree-run-module)
  enter "$@"
  compile --iree-hal-target-device=hip --iree-rocm-target=gfx942 --iree-input-demote-f64-to-f32=false
  [ -n "${IREE_DEVICE-}" ] && module_is_wrong wrong-result --device="$IREE_DEVICE"
  module_is_wrong wrong-result --device=hip://0 --hip_dylib_path=file:libamdhip64.so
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
  elif [ $status -gt 128 ] || grep -Eq '^(LLVM ERROR|Stack dump|SUMMARY: [A-Za-z]+Sanitizer)|: runtime error: ' errors; then
    there "the compiler crashed (status $status)"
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

write_files() {
cat >input.mlir <<'END' &&
module {
  func.func @main(%arg0: tensor<2x2x1xi32>, %arg1: tensor<2x1x2xi32>, %arg2: tensor<2x2xi32>) -> tensor<2x2xi32> {
    %0 = linalg.batch_reduce_matmul ins(%arg0, %arg1 : tensor<2x2x1xi32>, tensor<2x1x2xi32>) outs(%arg2 : tensor<2x2xi32>) -> tensor<2x2xi32>
    return %0 : tensor<2x2xi32>
  }
}
END
cat >expected.txt <<'END' &&
result 0: 2x2xi32=[15 -23][-10 73]
END
cat >inputs.txt <<'END' &&
--function=main
--input=2x2x1xi32=[[-5][-3]][[5][-1]]
--input=2x1x2xi32=[[5 -16]][[6 -17]]
--input=2x2xi32=[10 -18][11 8]
END
true
}

main "$@"
