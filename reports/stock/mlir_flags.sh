# Ends the script if the last command did not know its flags.
check_flags() {
  if grep -Eq 'Unknown command line argument|does not refer to a registered pass|no such option' errors; then
    cannot_tell "$opt does not know the pass"
  fi
}
