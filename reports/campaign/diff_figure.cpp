#include "reports/campaign/figures.h"
#include "reports/quoting.h"

namespace shapefuzz {

using llvm::ArrayRef;
using llvm::formatv;
using llvm::StringRef;

namespace {

constexpr size_t kContextLines = 4;
/// Shorter programs are shown whole.
constexpr size_t kFoldAbove = 40;
constexpr size_t kMaxRows = 300;
constexpr size_t kMaxLineBytes = 600;
constexpr size_t kMaxTableCells = size_t{1} << 24;

/// Line numbers count from 1; 0 leaves that side empty.
struct Row {
  size_t left = 0;
  size_t right = 0;
  bool changed = false;
};

/// One new op renumbers every later value, and one new map every later alias.
llvm::hash_code hashWithoutNames(StringRef line) {
  std::string plain;
  for (line = line.ltrim(); !line.empty();) {
    bool isName = line.starts_with("%") || line.starts_with("#map");
    plain += line.front();
    line = line.drop_front();
    if (isName)
      line =
          line.drop_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  }
  return llvm::hash_value(plain);
}

/// The pairs of positions in a longest common subsequence. Past kMaxTableCells,
/// only the common start and end.
std::vector<std::pair<size_t, size_t>>
commonLines(ArrayRef<llvm::hash_code> a, ArrayRef<llvm::hash_code> b) {
  size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  size_t tail = 0;
  while (head + tail < std::min(a.size(), b.size()) &&
         a.rbegin()[tail] == b.rbegin()[tail])
    ++tail;
  std::vector<std::pair<size_t, size_t>> pairs;
  pairs.reserve(a.size());
  for (size_t line = 0; line < head; ++line)
    pairs.emplace_back(line, line);
  size_t n = a.size() - head - tail;
  size_t m = b.size() - head - tail;
  if (n * m <= kMaxTableCells) {
    std::vector<std::vector<uint16_t>> longest(n + 1,
                                               std::vector<uint16_t>(m + 1));
    for (size_t i = n; i-- > 0;)
      for (size_t j = m; j-- > 0;)
        longest[i][j] = a[head + i] == b[head + j]
                            ? longest[i + 1][j + 1] + 1
                            : std::max(longest[i + 1][j], longest[i][j + 1]);
    for (size_t i = 0, j = 0; i < n && j < m;) {
      if (a[head + i] == b[head + j])
        pairs.emplace_back(head + i++, head + j++);
      else
        ++(longest[i + 1][j] >= longest[i][j + 1] ? i : j);
    }
  }
  for (; tail > 0; --tail)
    pairs.emplace_back(a.size() - tail, b.size() - tail);
  return pairs;
}

std::vector<Row> alignLines(ArrayRef<StringRef> before,
                            ArrayRef<StringRef> after) {
  std::vector<Row> rows;
  size_t i = 0;
  size_t j = 0;
  auto addChangesUpTo = [&](size_t left, size_t right) {
    while (i < left || j < right)
      rows.push_back({i < left ? ++i : 0, j < right ? ++j : 0, true});
  };
  for (auto [left, right] :
       commonLines(llvm::map_to_vector(before, hashWithoutNames),
                   llvm::map_to_vector(after, hashWithoutNames))) {
    addChangesUpTo(left, right);
    rows.push_back({++i, ++j});
  }
  addChangesUpTo(before.size(), after.size());
  return rows;
}

std::string cells(ArrayRef<StringRef> lines, size_t number, StringRef mark) {
  if (number == 0)
    return "<td><td class=none>";
  StringRef line = lines[number - 1];
  return formatv("<td>{0}<td{1}{2}>{3}{4}", number,
                 mark.empty() ? "" : " class=", mark,
                 escapeXml(line.take_front(kMaxLineBytes)),
                 line.size() > kMaxLineBytes ? " &hellip;" : "");
}

std::string gap(size_t lines, StringRef kind) {
  return lines ? formatv("<tr class=gap><td colspan=4>{0} {1} line{2}</tr>\n",
                         lines, kind, lines == 1 ? "" : "s")
                     .str()
               : "";
}

} // namespace

std::string drawDiff(StringRef beforeText, StringRef afterText) {
  auto before = llvm::to_vector(llvm::split(beforeText.rtrim(), '\n'));
  auto after = llvm::to_vector(llvm::split(afterText.rtrim(), '\n'));
  std::vector<Row> rows = alignLines(before, after);
  auto isRenamed = [&](const Row &row) {
    return !row.changed &&
           before[row.left - 1].ltrim() != after[row.right - 1].ltrim();
  };
  // A pass that only rewires operands changes nothing but names.
  bool onlyNames =
      llvm::none_of(rows, [](const Row &row) { return row.changed; });
  auto isShown = [&](size_t position) {
    size_t first = position - std::min(position, kContextLines);
    return rows.size() <= kFoldAbove ||
           llvm::any_of(ArrayRef(rows).drop_front(first).take_front(
                            position - first + kContextLines + 1),
                        [&](const Row &row) {
                          return onlyNames ? isRenamed(row) : row.changed;
                        });
  };
  std::string html =
      "<table class=diff><col class=number><col><col class=number><col><tr><th "
      "colspan=2>Before<th colspan=2>After\n";
  size_t shown = 0;
  size_t next = 0;
  for (auto [position, row] : llvm::enumerate(rows)) {
    if (!isShown(position) || ++shown > kMaxRows)
      continue;
    StringRef same = isRenamed(row) ? "renamed" : "";
    html += gap(position - next, "unchanged") + "<tr>" +
            cells(before, row.left, row.changed ? "removed" : same) +
            cells(after, row.right, row.changed ? "added" : same) + "</tr>\n";
    next = position + 1;
  }
  return html +
         gap(rows.size() - next, shown > kMaxRows ? "more" : "unchanged") +
         "</table>\n<p class=legend><i class=removed></i>removed <i "
         "class=added></i>added <i class=renamed></i>only the names of values "
         "or maps differ</p>\n";
}

} // namespace shapefuzz
