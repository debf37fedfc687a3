#include "generator/ops/arithmetic.h"
#include "generator/ops/ops.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

namespace shapefuzz {

using namespace mlir;

namespace {

/// An op with two inputs and an init, by one letter for each dim of each. A
/// capital is a sliding window: in the first input it stands for position times
/// stride plus offset times dilation, in the second for the offset, and in the
/// init for the position.
struct Layout {
  /// Empty for a form that only a generic can take.
  StringRef name;
  std::array<StringRef, 3> operands;
  unsigned weight = 1;
};

constexpr Layout kMatmul = {"matmul", {"mk", "kn", "mn"}, 8};
constexpr Layout kBatchMatmul = {"batch_matmul", {"bmk", "bkn", "bmn"}, 3};

constexpr Layout kContractions[] = {
    kMatmul,
    kBatchMatmul,
    {"batch_reduce_matmul", {"bmk", "bkn", "mn"}},
    {"matvec", {"mk", "k", "m"}},
    {"vecmat", {"k", "kn", "n"}},
    {"batch_matvec", {"bmk", "bk", "bm"}},
    {"batch_vecmat", {"bk", "bkn", "bn"}},
    {"dot", {"k", "k", ""}},
    {"mmt4d", {"mkac", "nkbc", "mnab"}},
    {"contract", {"mak", "kn", "man"}},
    {"contract", {"mkc", "ckn", "nm"}},
    {"", {"m", "n", "mn"}}};

constexpr Layout kConvolutions[] = {
    {"conv_1d", {"W", "W", "W"}},
    {"conv_2d", {"HW", "HW", "HW"}},
    {"conv_3d", {"DHW", "DHW", "DHW"}},
    {"conv_1d_nwc_wcf", {"nWc", "Wcf", "nWf"}, 3},
    {"conv_1d_ncw_fcw", {"ncW", "fcW", "nfW"}, 2},
    {"conv_2d_nhwc_hwcf", {"nHWc", "HWcf", "nHWf"}, 4},
    {"conv_2d_nhwc_fhwc", {"nHWc", "fHWc", "nHWf"}, 2},
    {"conv_2d_nchw_fchw", {"ncHW", "fcHW", "nfHW"}, 3},
    {"conv_2d_ngchw_fgchw", {"ngcHW", "fgcHW", "ngfHW"}},
    {"conv_2d_ngchw_gfchw", {"ngcHW", "gfcHW", "ngfHW"}},
    {"conv_2d_nhwgc_gfhwc", {"nHWgc", "gfHWc", "nHWgf"}},
    {"conv_3d_ndhwc_dhwcf", {"nDHWc", "DHWcf", "nDHWf"}},
    {"conv_3d_ncdhw_fcdhw", {"ncDHW", "fcDHW", "nfDHW"}},
    {"depthwise_conv_1d_nwc_wc", {"nWc", "Wc", "nWc"}, 2},
    {"depthwise_conv_1d_ncw_cw", {"ncW", "cW", "ncW"}},
    {"depthwise_conv_1d_nwc_wcm", {"nWc", "Wcm", "nWcm"}},
    {"depthwise_conv_2d_nhwc_hwc", {"nHWc", "HWc", "nHWc"}, 2},
    {"depthwise_conv_2d_nchw_chw", {"ncHW", "cHW", "ncHW"}},
    {"depthwise_conv_2d_nhwc_hwcm", {"nHWc", "HWcm", "nHWcm"}},
    {"depthwise_conv_3d_ndhwc_dhwc", {"nDHWc", "DHWc", "nDHWc"}},
    // Weight gradients: the batch is reduced, and the result is the filter.
    {"", {"nWc", "nWf", "Wcf"}},
    {"", {"nHWc", "nHWf", "fHWc"}, 2},
    {"", {"nHWgc", "nHWgf", "gfHWc"}}};

constexpr Layout kPoolings[] = {
    {"pooling_nwc_sum", {"nWc", "W", "nWc"}},
    {"pooling_nwc_max", {"nWc", "W", "nWc"}},
    {"pooling_nwc_min", {"nWc", "W", "nWc"}},
    {"pooling_ncw_sum", {"ncW", "W", "ncW"}},
    {"pooling_ncw_max", {"ncW", "W", "ncW"}},
    {"pooling_nhwc_sum", {"nHWc", "HW", "nHWc"}},
    {"pooling_nhwc_max", {"nHWc", "HW", "nHWc"}},
    {"pooling_nhwc_min", {"nHWc", "HW", "nHWc"}},
    {"pooling_nchw_sum", {"ncHW", "HW", "ncHW"}},
    {"pooling_nchw_max", {"ncHW", "HW", "ncHW"}},
    {"pooling_ndhwc_max", {"nDHWc", "DHW", "nDHWc"}}};

enum class Form { Named, NamedWithMaps, Generic };

/// A contraction, convolution or pooling under construction.
struct Draft {
  struct Window {
    int64_t size = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
  };

  Draft(ProgramBuilder &b, const Layout &layout)
      : b(b), name(layout.name),
        operands{layout.operands[0].str(), layout.operands[1].str(),
                 layout.operands[2].str()} {}

  /// Takes the sizes of the first input from `tensor`, and draws the windows.
  void startFrom(Value tensor);
  void drawWindow(char letter, int64_t extent);
  void drawOtherSizes();
  /// Fills in the maps, with the loops in the order of a named op or in any.
  Shape layOutLoops(bool shuffled);
  void build(Form form, Type inputType, Type resultType);
  SmallVector<NamedAttribute> attributes(Form form);

  ProgramBuilder &b;
  StringRef name;
  std::array<std::string, 3> operands;
  std::map<char, int64_t> sizes;
  std::map<char, Window> windows;
  /// The second input gives only the window's shape.
  bool pools = false;
  /// Integer inputs are widened without their sign.
  bool isUnsigned = false;
  /// How a generic accumulates its products.
  Combiner combiner = Combiner::Add;
  Structure structure;
};

} // namespace

void Draft::drawWindow(char letter, int64_t extent) {
  Window &window = windows[letter];
  window.size = b.choose.between(1, std::min<int64_t>(extent, 3));
  // The ops without channels have neither strides nor dilations.
  if (llvm::any_of(operands[0], llvm::isLower)) {
    window.stride = b.choose.pick({1, 1, 2, 2, 3});
    window.dilation = b.choose.pick({1, 1, 2, 3});
  }
  if ((window.size - 1) * window.dilation >= extent)
    window.dilation = 1;
  // Rounding down leaves trailing rows unused.
  sizes[letter] =
      (extent - 1 - (window.size - 1) * window.dilation) / window.stride + 1;
}

void Draft::startFrom(Value tensor) {
  structure.inputs.push_back(tensor);
  Shape shape = b.shapeOf(tensor);
  for (auto [letter, size] : llvm::zip(operands[0], shape)) {
    if (llvm::isUpper(letter))
      drawWindow(letter, size);
    else
      sizes[letter] = size;
  }
}

void Draft::drawOtherSizes() {
  int64_t limit = operands[1].size() > 3 || !windows.empty() ? 3 : 8;
  for (char letter : operands[1])
    if (!sizes.contains(letter))
      sizes[letter] = b.drawSize(limit);
}

Shape Draft::layOutLoops(bool shuffled) {
  // A window's offset is a loop of its own, named by the small letter.
  std::string letters = operands[2];
  for (char letter : operands[0] + operands[1])
    if (!llvm::is_contained(letters, llvm::toLower(letter)))
      letters += llvm::toLower(letter);
  if (shuffled)
    b.choose.shuffle(letters);

  Shape loops;
  for (char letter : letters) {
    auto window = windows.find(llvm::toUpper(letter));
    loops.push_back(llvm::isLower(letter) && window != windows.end()
                        ? window->second.size
                        : sizes[letter]);
  }
  auto loop = [&](char letter) {
    return b.getAffineDimExpr(letters.find(letter));
  };
  for (auto [position, operand] : llvm::enumerate(operands)) {
    SmallVector<AffineExpr> indices;
    for (char letter : operand) {
      if (llvm::isLower(letter) || position == 2)
        indices.push_back(loop(letter));
      else if (position == 1)
        indices.push_back(loop(llvm::toLower(letter)));
      else
        indices.push_back(loop(letter) * windows[letter].stride +
                          loop(llvm::toLower(letter)) *
                              windows[letter].dilation);
    }
    structure.maps.push_back(
        AffineMap::get(loops.size(), 0, indices, b.getContext()));
  }
  return loops;
}

SmallVector<NamedAttribute> Draft::attributes(Form form) {
  if (form == Form::NamedWithMaps) {
    SmallVector<NamedAttribute> result = {
        {"indexing_maps", b.getAffineMapArrayAttr(structure.maps)}};
    if (isUnsigned)
      result.emplace_back(
          "cast", b.getAttr<linalg::TypeFnAttr>(linalg::TypeFn::cast_unsigned));
    return result;
  }
  if (windows.empty() || llvm::all_of(operands[0], llvm::isUpper))
    return {};
  Shape strides, dilations;
  for (const Window &window : llvm::make_second_range(windows)) {
    strides.push_back(window.stride);
    dilations.push_back(window.dilation);
  }
  return {{"strides", b.getI64TensorAttr(strides)},
          {"dilations", b.getI64TensorAttr(dilations)}};
}

void Draft::build(Form form, Type inputType, Type resultType) {
  drawOtherSizes();
  Shape loops = layOutLoops(form == Form::Generic && b.choose.chance(40));
  while (structure.inputs.size() < 2) {
    Shape shape = shapeUnder(structure.maps[structure.inputs.size()], loops);
    structure.inputs.push_back(pools ? b.emptyTensor(shape, inputType)
                                     : b.tensorOf(shape, inputType));
  }
  structure.inits = {
      accumulator(b, shapeUnder(structure.maps[2], loops), resultType)};
  if (form != Form::Generic) {
    b.offer(buildNamed(b, ("linalg." + name).str(), structure.inputs,
                       structure.inits[0], attributes(form)));
    return;
  }
  auto body = [&](ArrayRef<Value> scalars) -> SmallVector<Value> {
    auto widen = isUnsigned ? convertUnsigned : convert;
    Value term = widen(b, scalars[0], resultType);
    if (pools)
      return {combine(b, drawCombiner(b, resultType), scalars[2], term)};
    term = multiply(b, term, widen(b, scalars[1], resultType));
    return {combine(b, combiner, scalars[2], term)};
  };
  b.offer(buildGeneric(b, structure, body).front());
}

static Type widened(ProgramBuilder &b, Type type) {
  if (type.getIntOrFloatBitWidth() >= 32)
    return type;
  return type.isInteger() ? Type(b.getI32Type()) : b.getF32Type();
}

/// Reorders the dims of operands, as far as the drawn form allows.
static Form drawForm(Draft &draft) {
  Choices &choose = draft.b.choose;
  if (draft.name.empty() || choose.chance(40)) {
    for (std::string &operand : draft.operands)
      if (choose.chance(30))
        choose.shuffle(operand);
    return Form::Generic;
  }
  if (draft.name == "contract")
    return Form::NamedWithMaps;
  if ((draft.name != kMatmul.name && draft.name != kBatchMatmul.name) ||
      !choose.chance(30))
    return Form::Named;
  std::string &transposed = draft.operands[choose.below(2)];
  std::swap(transposed[transposed.size() - 2], transposed.back());
  return Form::NamedWithMaps;
}

static void addFromLayouts(ProgramBuilder &b, ArrayRef<Layout> layouts,
                           bool pools) {
  Draft draft(b, b.choose.pickWeighted(layouts));
  draft.pools = pools;
  Form form = drawForm(draft);
  int64_t rank = draft.operands[0].size();
  Value source =
      b.pickTensor({.minRank = rank, .maxRank = rank, .maxElements = 256});
  draft.startFrom(source);
  Type type = elementTypeOf(source);
  draft.isUnsigned = type.isInteger() && b.choose.chance(25);
  if (b.choose.chance(25))
    draft.combiner = drawCombiner(b, type);
  draft.build(form, type, b.choose.chance(50) ? widened(b, type) : type);
}

void addContraction(ProgramBuilder &b) {
  addFromLayouts(b, kContractions, /*pools=*/false);
}

void addConvolution(ProgramBuilder &b) {
  addFromLayouts(b, kConvolutions, /*pools=*/false);
}

void addPooling(ProgramBuilder &b) {
  addFromLayouts(b, kPoolings, /*pools=*/true);
}

static Shape drawMatrixSizes(Choices &choose) {
  if (choose.chance(1)) {
    Shape sizes = {choose.pick({255, 128, 65}), choose.pick({513, 256, 130}),
                   choose.between(1, 4)};
    choose.shuffle(sizes);
    return sizes;
  }
  bool aligned = !choose.chance(60);
  Shape sizes(3);
  for (int64_t &size : sizes)
    size = aligned || choose.chance(25)
               ? choose.pick({16, 16, 16, 32})
               : choose.between(1, choose.pick({9, 20, 36}));
  return sizes;
}

void addMatrixMultiply(ProgramBuilder &b) {
  Shape sizes = drawMatrixSizes(b.choose);
  bool batched = product(sizes) <= 4096 && b.choose.chance(10);
  Draft draft(b, batched ? kBatchMatmul : kMatmul);
  draft.sizes = {{'b', 2}, {'m', sizes[0]}, {'n', sizes[1]}, {'k', sizes[2]}};
  Type type =
      b.choose.pick<Type>({b.getF16Type(), b.getF16Type(), b.getF32Type(),
                           b.getBF16Type(), b.getI8Type()});
  draft.build(b.choose.chance(50) ? drawForm(draft) : Form::Named, type,
              widened(b, type));
}

} // namespace shapefuzz
