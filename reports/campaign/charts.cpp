#include "reports/campaign/figures.h"
#include "reports/quoting.h"
#include "llvm/ADT/Sequence.h"

namespace shapefuzz {

using llvm::ArrayRef;
using llvm::formatv;
using llvm::StringRef;

namespace {

constexpr int64_t kMaxPanels = 48;
constexpr int64_t kMaxSide = 96;
constexpr int64_t kMaxCells = 20000;
/// A vector is wrapped into rows of this length.
constexpr int64_t kVectorRow = 32;

/// One axis of the picture, with `step` elements to a cell.
struct Axis {
  int64_t size = 1;
  int64_t step = 1;

  Axis(int64_t size, int64_t maxCells)
      : size(size), step(llvm::divideCeil(size, maxCells)) {}
  int64_t cells() const { return llvm::divideCeil(size, step); }
};

struct Layout {
  /// The sizes of the dims that choose a panel.
  ArrayRef<int64_t> outer;
  Axis panels;
  Axis rows;
  Axis columns;
  /// What the rows and columns are.
  std::string key;
};

/// Unit dims would give panels of one cell, so the picture passes over them.
Layout layoutOf(ArrayRef<int64_t> shape, int64_t count) {
  auto dims = llvm::filter_to_vector(
      llvm::seq(shape.size()), [&](size_t dim) { return shape[dim] > 1; });
  if (dims.size() < 2) {
    int64_t width = std::min(count, kVectorRow);
    return {{},
            {1, 1},
            {llvm::divideCeilSigned(count, width), kMaxSide},
            {width, kMaxSide},
            count > width ? formatv("Rows of {0} elements.", width).str() : ""};
  }
  size_t down = dims.end()[-2];
  size_t across = dims.back();
  Axis panels(count / shape[down] / shape[across], kMaxPanels);
  int64_t side =
      std::min<int64_t>(kMaxSide, std::sqrt(kMaxCells / panels.cells()));
  return {shape.take_front(down),
          panels,
          {shape[down], side},
          {shape[across], side},
          formatv("Dim {0} runs down, and dim {1} across.", down, across)};
}

/// The worse of two wins a cell.
int badnessOf(Agreement agreement) {
  return agreement == Agreement::Different ? 3
         : agreement == Agreement::Same    ? 2
                                           : 1;
}

std::string drawPanel(const Layout &layout, ArrayRef<int> badness) {
  int64_t width = layout.columns.cells();
  int64_t height = layout.rows.cells();
  std::array<std::string, 4> paths;
  for (size_t start = 0, end = 0; start < badness.size(); start = end) {
    for (++end; end % width != 0 && badness[end] == badness[start];)
      ++end;
    paths[badness[start]] += formatv("M{0} {1}h{2}v1h-{2}z", start % width,
                                     start / width, end - start);
  }
  int64_t pixels = std::clamp<int64_t>(
      (layout.panels.cells() > 4 ? 160 : 420) / std::max(width, height), 3, 20);
  std::string lines;
  for (int64_t at = 1; pixels >= 6 && at < std::max(width, height); ++at)
    lines += formatv("M{0} 0V{1}M0 {0}H{2}", at, height, width);
  return formatv(
      R"(<svg width={0} height={1} viewBox="0 0 {2} {3}"><path class=unjudged d="{4}"/><path class=right d="{5}"/><path class=wrong d="{6}"/><path class=grid d="{7}"/></svg>)",
      width * pixels, height * pixels, width, height, paths[1], paths[2],
      paths[3], lines);
}

std::string panelLabel(const Layout &layout, int64_t panel) {
  if (layout.panels.size == 1)
    return "";
  Shape first = coordinatesOf(panel * layout.panels.step, layout.outer);
  return formatv("<figcaption>{0}[{1:$[, ]}]</figcaption>",
                 layout.panels.step > 1 ? "from " : "",
                 llvm::iterator_range(first));
}

/// 1, 2 or 5 times a power of ten, such that about four steps reach `limit`.
double tickStep(double limit) {
  double power = std::pow(10, std::floor(std::log10(limit / 5)));
  for (double factor : {1, 2, 5})
    if (limit / (factor * power) <= 6)
      return factor * power;
  return 10 * power;
}

} // namespace

std::string drawDifferenceMap(StringRef output, const DifferenceMap &map) {
  int64_t count = std::ssize(map.elements);
  if (count == 0)
    return "";
  Layout layout = layoutOf(map.expected.shape, count);
  const auto &[outer, panels, rows, columns, key] = layout;
  int64_t panelCells = rows.cells() * columns.cells();
  std::vector<int> badness(panels.cells() * panelCells);
  for (int64_t position = 0; position < count; ++position) {
    int64_t row = position / columns.size;
    int &cell = badness[row / rows.size / panels.step * panelCells +
                        row % rows.size / rows.step * columns.cells() +
                        position % columns.size / columns.step];
    cell = std::max(cell, badnessOf(map.elements[position]));
  }
  std::string html = "<div class=panels>";
  for (int64_t panel = 0; panel < panels.cells(); ++panel)
    html += "<figure>" +
            drawPanel(layout,
                      ArrayRef(badness).slice(panel * panelCells, panelCells)) +
            panelLabel(layout, panel) + "</figure>\n";
  int64_t block = panels.step * rows.step * columns.step;
  return html +
         formatv("</div>\n<p class=legend><i class=wrong></i>differs <i "
                 "class=right></i>agrees <i class=unjudged></i>not judged"
                 "<span>{0} of the {1} elements of {2} ({3}) differ. "
                 "{4}{5}</span></p>\n",
                 llvm::count(map.elements, Agreement::Different), count,
                 escapeXml(output),
                 formatType(map.expected.shape, map.expected.type), key,
                 block > 1 ? formatv(" A cell stands for up to {0} elements, "
                                     "and differs if one of them does.",
                                     block)
                                 .str()
                           : "")
             .str();
}

std::string drawFeatureHistory(const Statistics &statistics,
                               ArrayRef<Bug> bugs) {
  if (statistics.featureHistory.empty())
    return "";
  constexpr double kLeft = 48;
  constexpr double kRight = 580;
  constexpr double kTop = 10;
  constexpr double kBottom = 160;
  double end = std::max(
      {statistics.seconds, statistics.featureHistory.back().seconds, 1.0});
  double most =
      std::max<double>(statistics.featureHistory.back().features, 5) * 1.05;
  auto x = [&](double seconds) {
    return kLeft + (kRight - kLeft) * std::min(seconds / end, 1.0);
  };
  auto y = [&](double features) {
    return kBottom - (kBottom - kTop) * features / most;
  };

  std::string svg =
      R"(<svg class=chart viewBox="0 0 600 196" role=img aria-label="Features reached over time">)";
  for (int tick = 0; tick * tickStep(most) <= most; ++tick)
    svg += formatv("<path class=rule d=\"M{0} {1}H{2}\"/><text x={3} y={4} "
                   "text-anchor=end>{5:f0}</text>\n",
                   kLeft, y(tick * tickStep(most)), kRight, kLeft - 6,
                   y(tick * tickStep(most)) + 4, tick * tickStep(most));
  auto [unit, unitName] = end > 7200  ? std::pair(3600, "h")
                          : end > 180 ? std::pair(60, "min")
                                      : std::pair(1, "s");
  double step = std::max(tickStep(end / unit), 1.0);
  for (int tick = 0; tick * step * unit <= end; ++tick)
    svg += formatv("<text x={0} y={1} text-anchor=middle>{2:f0} {3}</text>\n",
                   x(tick * step * unit), kBottom + 30, tick * step, unitName);
  std::string line = formatv("M{0} {1}", kLeft, kBottom);
  for (const FeatureSample &sample : statistics.featureHistory)
    line += formatv("H{0:f1}V{1:f1}", x(sample.seconds), y(sample.features));
  svg += formatv(
      R"(<path class=area d="{0}H{1}V{2}z"/><path class=line d="{0}H{1}"/>)",
      line, kRight, kBottom);
  for (const Bug &bug : bugs)
    svg += formatv(
        "<path class={0} d=\"M{1:f1} {2}v10\"><title>{3}</title></path>\n",
        bug.finding.isExpected() ? "old" : "found", x(bug.finding.firstSeconds),
        kBottom + 4, escapeXml(titleOf(bug.finding.smallest())));
  return svg + "</svg>\n";
}

} // namespace shapefuzz
