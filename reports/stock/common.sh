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
