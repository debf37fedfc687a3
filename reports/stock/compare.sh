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
