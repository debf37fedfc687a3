#!/bin/sh
# canonicalize leaves invalid IR
# Seen with IREE 3.14.0rc20261115 @ 5332c68297a68fafd596277d7686f91009ebf1cb
#
# It compiles input.mlir.
# Exit status: 1 the bug is there, 0 it is gone, 3 cannot tell.
# Environment: IREE_COMPILE, TIME_LIMIT (seconds).
# Given a folder, it leaves its files there.

main() {
  compiler=$(locate "${IREE_COMPILE-}" /opt/iree/lib/python3.11/site-packages/iree/compiler/_mlir_libs/iree-compile)
  enter "$@"
  compile_fails 'to match output element type' --iree-hal-target-device=hip --iree-rocm-target=gfx942 --iree-input-demote-f64-to-f32=false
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
  [ $status = 0 ] && gone "the program compiles"
  grep -Fq -- "$phrase" errors && there "the compiler fails with the same message"
  cannot_tell "the compiler fails with another message"
}

write_files() {
cat >input.mlir <<'END' &&
module {
  func.func @main(%arg0: i32, %arg1: tensor<i32>, %arg2: tensor<i16>) -> tensor<i16> {
    %0 = linalg.fill ins(%arg0 : i32) outs(%arg1 : tensor<i32>) -> tensor<i32>
    %1 = linalg.copy ins(%0 : tensor<i32>) outs(%arg2 : tensor<i16>) -> tensor<i16>
    return %1 : tensor<i16>
  }
}
END
true
}

main "$@"
