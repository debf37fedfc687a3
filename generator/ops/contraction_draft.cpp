#include "generator/ops/contraction_draft.h"

#include "generator/ops/operands.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {

using namespace mlir;

void ContractionDraft::drawSteps(Window &window) {
  // The ops without channels have neither strides nor dilations.
  if (llvm::any_of(operands[0], llvm::isLower)) {
    window.stride = b.choose.pick({1, 1, 2, 2, 3});
    window.dilation = b.choose.pick({1, 1, 2, 3});
  }
}

void ContractionDraft::drawWindow(char letter, int64_t extent) {
  Window &window = windows[letter];
  window.size = b.choose.between(1, std::min<int64_t>(extent, 3));
  drawSteps(window);
  if ((window.size - 1) * window.dilation >= extent)
    window.dilation = 1;
  int64_t travel = extent - 1 - (window.size - 1) * window.dilation;
  if (!b.style.unusedRows && travel % window.stride != 0)
    window.stride = 1;
  // Rounding down leaves trailing rows unused.
  sizes[letter] = travel / window.stride + 1;
}

void ContractionDraft::startFrom(Value tensor) {
  structure.inputs.push_back(tensor);
  Shape shape = b.shapeOf(tensor);
  for (auto [letter, size] : llvm::zip(operands[0], shape)) {
    if (llvm::isUpper(letter))
      drawWindow(letter, size);
    else
      sizes[letter] = size;
  }
}

void ContractionDraft::drawOtherSizes() {
  int64_t limit = operands[1].size() > 3 || !windows.empty() ? 3 : 8;
  for (char letter : operands[1])
    if (!sizes.contains(letter))
      sizes[letter] = b.drawSize(limit);
}

Shape ContractionDraft::layOutLoops(bool shuffled) {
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

SmallVector<NamedAttribute> ContractionDraft::attributes(Form form) {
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

Shape ContractionDraft::inputShape(size_t position, ArrayRef<int64_t> loops) {
  Shape shape = shapeUnder(structure.maps[position], loops);
  for (auto [letter, size] : llvm::zip(operands[position], shape))
    if (position == 0 && llvm::isUpper(letter))
      size += windows[letter].unusedRows;
  return shape;
}

void ContractionDraft::build(Form form, Type inputType, Type resultType) {
  drawOtherSizes();
  Shape loops = layOutLoops(form == Form::Generic && b.choose.chance(40));
  while (structure.inputs.size() < 2) {
    Shape shape = inputShape(structure.inputs.size(), loops);
    structure.inputs.push_back(pools && !structure.inputs.empty()
                                   ? b.emptyTensor(shape, inputType)
                                   : operandOf(b, shape, inputType));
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
    term = combine(b, multiplier, term, widen(b, scalars[1], resultType));
    return {combine(b, combiner, scalars[2], term)};
  };
  b.offer(buildGeneric(b, structure, body).front());
}

Form ContractionDraft::drawForm() {
  Choices &choose = b.choose;
  if (name.empty() || choose.chance(40)) {
    for (std::string &operand : operands)
      if (choose.chance(30))
        choose.shuffle(operand);
    return Form::Generic;
  }
  if (name == "contract")
    return Form::NamedWithMaps;
  if ((name != "matmul" && name != "batch_matmul") || !choose.chance(30))
    return Form::Named;
  std::string &transposed = operands[choose.below(2)];
  std::swap(transposed[transposed.size() - 2], transposed.back());
  return Form::NamedWithMaps;
}

void ContractionDraft::drawBody(Type inputType) {
  isUnsigned = inputType.isInteger() && b.choose.chance(25);
  bool multiplies = !b.choose.chance(b.style.otherProductPercent);
  if (!multiplies)
    multiplier = drawAnyCombiner(b, inputType);
  if (!multiplies || b.choose.chance(25))
    combiner = (multiplies ? drawCombiner : drawAnyCombiner)(b, inputType);
}

void ContractionDraft::buildOnPool() {
  Form form = drawForm();
  int64_t rank = operands[0].size();
  Value source =
      b.pickTensor({.minRank = rank, .maxRank = rank, .maxElements = 256});
  startFrom(source);
  Type type = elementTypeOf(source);
  drawBody(type);
  build(form, type, b.choose.chance(50) ? widened(b, type) : type);
}

void ContractionDraft::drawLayerSizes() {
  Choices &choose = b.choose;
  bool aligned = !choose.chance(50);
  auto drawChannels = [&]() -> int64_t {
    if (choose.chance(b.style.unitDimPercent / 3))
      return 1;
    if (aligned || choose.chance(25))
      return choose.pick({16, 16, 32, 32, 64, 128, 8});
    return choose.between(2, choose.pick({4, 8, 20, 70}));
  };
  bool slides = llvm::any_of(operands[0], llvm::isUpper);
  // A weight gradient has the long windows, and the few positions.
  bool longWindows = llvm::is_contained(operands[1], 'n');
  for (char letter : operands[0] + operands[1]) {
    if (sizes.contains(letter))
      continue;
    if (llvm::isLower(letter)) {
      bool isBatch = StringRef(slides ? "ngm" : "ba").contains(letter);
      sizes[letter] = isBatch ? choose.pick({2, 1, 2, 3, 4}) : drawChannels();
      continue;
    }
    Window &window = windows[letter];
    window.size = choose.pick({3, 3, 2, 1, 1, 2, 5});
    sizes[letter] = choose.pick({4, 2, 3, 1, 5, 7, 8, 16});
    if (longWindows)
      std::swap(window.size, sizes[letter]);
    drawSteps(window);
    if (b.style.unusedRows && choose.chance(40))
      window.unusedRows = choose.between(1, window.stride);
  }
}

void ContractionDraft::drawMatrixSizes() {
  Choices &choose = b.choose;
  bool aligned = !choose.chance(30);
  for (auto &[letter, size] : sizes)
    if (!StringRef("mnk").contains(letter))
      size = b.drawSize(3);
    else
      size = aligned || choose.chance(40)
                 ? choose.pick({32, 16, 32, 48, 64, 64, 96, 128})
                 : choose.between(9, 80);
}

void ContractionDraft::drawProductionSizes() {
  Choices &choose = b.choose;
  // One workgroup's whole reduction is interpreted, so that stays moderate.
  int64_t depth = 4096;
  for (Window &window : llvm::make_second_range(windows))
    depth /= window.size = std::min<int64_t>(window.size, 3);
  bool isPast32Bits = choose.chance(40);
  for (auto &[letter, size] : sizes) {
    if (!llvm::is_contained(operands[2], letter)) {
      size =
          std::min<int64_t>(depth, choose.pick({64, 128, 320, 640, 1280, 100}));
      depth /= size;
    } else if (llvm::isUpper(letter)) {
      size = isPast32Bits ? choose.pick({512, 1024, 1021})
                          : choose.pick({56, 128, 224, 111});
    } else if (!windows.empty() || StringRef("ba").contains(letter)) {
      size = letter == 'f' ? choose.pick({64, 128, 320, 96})
                           : choose.pick({2, 8, 16, 32});
    } else {
      size = isPast32Bits
                 ? choose.pick({32768, 65536, 49152, 32771, 50257})
                 : choose.pick({1280, 2048, 4096, 8192, 14336, 1000, 4097});
    }
  }
  auto largestOperand = [&] {
    int64_t most = 0;
    for (const std::string &operand : operands) {
      int64_t count = 1;
      for (char letter : operand)
        count *= !llvm::isUpper(letter) ? sizes[letter]
                 : &operand == &operands[1]
                     ? 1
                     : sizes[letter] * windows[letter].stride;
      most = std::max(most, count);
    }
    return most;
  };
  while (largestOperand() > kMostProductionElements)
    *llvm::max_element(llvm::make_second_range(sizes)) /= 2;
}

void ContractionDraft::shrinkTo(int64_t iterations) {
  SmallVector<int64_t *> loops;
  for (int64_t &size : llvm::make_second_range(sizes))
    loops.push_back(&size);
  for (Window &window : llvm::make_second_range(windows)) {
    loops.push_back(&window.size);
    // The rows between windows take room too.
    iterations /= llvm::divideCeilSigned(window.stride, window.size);
  }
  auto loopSizes = llvm::make_pointee_range(loops);
  while (llvm::product_of(loopSizes, int64_t{1}) > iterations)
    *llvm::max_element(loopSizes) /= 2;
}

void ContractionDraft::buildLayer(Scale scale) {
  struct Types {
    Type input;
    Type result;
    unsigned weight;
  };
  Type f16 = b.getF16Type(), bf16 = b.getBF16Type(), f32 = b.getF32Type();
  Type i8 = b.getI8Type(), i32 = b.getI32Type();
  const Types all[] = {{f16, f32, 6}, {i8, i32, 5},   {f32, f32, 3},
                       {f16, f16, 3}, {bf16, f32, 2}, {bf16, bf16, 1},
                       {i32, i32, 2}, {i8, i8, 1},    {b.getI16Type(), i32, 1}};
  // Matrix instructions take the first five.
  Types types = b.choose.pickWeighted(
      ArrayRef(all).take_front(scale == Scale::Small ? std::size(all) : 5));
  Form form = drawForm();
  drawLayerSizes();
  if (scale == Scale::Matrix)
    drawMatrixSizes();
  if (scale == Scale::Production)
    drawProductionSizes();
  else
    shrinkTo(
        int64_t{1} << (scale == Scale::Matrix
                           ? 18
                           : b.choose.pick({13, 10, 12, 14, 15, 15, 16, 17})));
  if (b.choose.chance(scale == Scale::Small ? 30 : 8))
    drawBody(types.input);
  build(form, types.input, types.result);
}

} // namespace shapefuzz
