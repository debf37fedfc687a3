#include "core/tensor.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <charconv>
#include <random>

namespace shapefuzz {

using llvm::APFloat;

namespace {

struct FloatFacts {
  ElementType::Kind kind;
  unsigned width;
  llvm::StringLiteral name;
  APFloat::Semantics semantics;
};

using enum ElementType::Kind;

/// In the order of the kinds.
constexpr FloatFacts kFloats[] = {
    {F16, 16, "f16", APFloat::S_IEEEhalf},
    {BF16, 16, "bf16", APFloat::S_BFloat},
    {F32, 32, "f32", APFloat::S_IEEEsingle},
    {F64, 64, "f64", APFloat::S_IEEEdouble},
    {F8E4M3, 8, "f8E4M3", APFloat::S_Float8E4M3},
    {F8E4M3FN, 8, "f8E4M3FN", APFloat::S_Float8E4M3FN},
    {F8E4M3FNUZ, 8, "f8E4M3FNUZ", APFloat::S_Float8E4M3FNUZ},
    {F8E4M3B11FNUZ, 8, "f8E4M3B11FNUZ", APFloat::S_Float8E4M3B11FNUZ},
    {F8E3M4, 8, "f8E3M4", APFloat::S_Float8E3M4},
    {F8E5M2, 8, "f8E5M2", APFloat::S_Float8E5M2},
    {F8E5M2FNUZ, 8, "f8E5M2FNUZ", APFloat::S_Float8E5M2FNUZ},
    {F8E8M0FNU, 8, "f8E8M0FNU", APFloat::S_Float8E8M0FNU},
    {F6E2M3FN, 6, "f6E2M3FN", APFloat::S_Float6E2M3FN},
    {F6E3M2FN, 6, "f6E3M2FN", APFloat::S_Float6E3M2FN},
    {F4E2M1FN, 4, "f4E2M1FN", APFloat::S_Float4E2M1FN}};

const FloatFacts &factsOf(ElementType type) {
  return kFloats[llvm::to_underlying(type.isFloat() ? type.kind : F64) -
                 llvm::to_underlying(F16)];
}

} // namespace

std::optional<ElementType> ElementType::of(mlir::Type type) {
  if (auto integer = llvm::dyn_cast<mlir::IntegerType>(type)) {
    unsigned width = integer.getWidth();
    if (width < 1 || width > 64)
      return std::nullopt;
    return ElementType{Kind::Integer, width};
  }
  if (type.isIndex())
    return ElementType{Kind::Index, 64};
  if (type.isF32())
    return ElementType{Kind::F32, 32};
  if (auto real = llvm::dyn_cast<mlir::FloatType>(type)) {
    APFloat::Semantics semantics =
        APFloat::SemanticsToEnum(real.getFloatSemantics());
    for (const FloatFacts &facts : kFloats)
      if (facts.semantics == semantics)
        return ElementType{facts.kind, facts.width};
  }
  return std::nullopt;
}

std::optional<ElementType> ElementType::parse(llvm::StringRef text) {
  unsigned width = 0;
  if (text.starts_with("i") && !text.drop_front().getAsInteger(10, width) &&
      width >= 1 && width <= 64)
    return ElementType{Kind::Integer, width};
  if (text == "index")
    return ElementType{Kind::Index, 64};
  for (const FloatFacts &facts : kFloats)
    if (facts.name == text)
      return ElementType{facts.kind, facts.width};
  return std::nullopt;
}

std::string ElementType::str() const {
  if (isFloat())
    return factsOf(*this).name.str();
  return kind == Kind::Index ? "index" : "i" + std::to_string(width);
}

unsigned ElementType::byteSize() const {
  return std::bit_ceil((width + 7) / 8);
}

const llvm::fltSemantics &ElementType::semantics() const {
  return APFloat::EnumToSemantics(factsOf(*this).semantics);
}

double ElementType::toDouble(uint64_t bits) const {
  switch (kind) {
  case Kind::Integer:
  case Kind::Index:
    return static_cast<double>(llvm::SignExtend64(bits, width));
  case Kind::BF16:
    return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  case Kind::F32:
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  case Kind::F64:
    return std::bit_cast<double>(bits);
  case Kind::F16:
    return std::bit_cast<_Float16>(static_cast<uint16_t>(bits));
  default:
    return APFloat(semantics(), llvm::APInt(width, bits)).convertToDouble();
  }
}

uint64_t ElementType::fromDouble(double value) const {
  if (kind == Kind::F64)
    return std::bit_cast<uint64_t>(value);
  if (kind == Kind::F32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (kind == Kind::F16)
    return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
  if (!APFloat::semanticsHasSignedRepr(semantics()))
    value = std::abs(value);
  if (!std::isfinite(value) && !APFloat::semanticsHasNaN(semantics()))
    return APFloat::getLargest(semantics(), value < 0)
        .bitcastToAPInt()
        .getZExtValue();
  APFloat rounded(value);
  bool losesInfo = false;
  rounded.convert(semantics(), APFloat::rmNearestTiesToEven, &losesInfo);
  return rounded.bitcastToAPInt().getZExtValue();
}

uint64_t ElementType::fromInteger(int64_t value) const {
  if (!isFloat())
    return static_cast<uint64_t>(value) &
           llvm::maskTrailingOnes<uint64_t>(width);
  if (isSmallFloat())
    return fromDouble(static_cast<double>(value));
  APFloat rounded(semantics());
  rounded.convertFromAPInt(llvm::APInt(64, value, /*isSigned=*/true),
                           /*IsSigned=*/true, APFloat::rmNearestTiesToEven);
  return rounded.bitcastToAPInt().getZExtValue();
}

std::string ElementType::format(uint64_t bits) const {
  if (!isFloat())
    return std::to_string(width == 1 ? static_cast<int64_t>(bits)
                                     : llvm::SignExtend64(bits, width));
  char text[32];
  double value = toDouble(bits);
  auto written = kind == Kind::F64 ? std::to_chars(text, std::end(text), value)
                                   : std::to_chars(text, std::end(text),
                                                   static_cast<float>(value));
  return {text, written.ptr};
}

std::optional<int64_t> countElements(llvm::ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t size : shape) {
    if (size < 0)
      return std::nullopt;
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  }
  if (count > kMaxTensorElements)
    return std::nullopt;
  return count;
}

Shape coordinatesOf(int64_t position, llvm::ArrayRef<int64_t> shape) {
  Shape coordinates(shape.size());
  for (size_t dim = shape.size(); dim-- > 0;) {
    coordinates[dim] = position % shape[dim];
    position /= shape[dim];
  }
  return coordinates;
}

uint64_t loadPacked(const char *buffer, int64_t position, ElementType type) {
  int64_t bit = position * type.packedWidth();
  uint64_t bits = 0;
  std::memcpy(&bits, buffer + bit / 8, type.byteSize());
  return bits >> bit % 8 & llvm::maskTrailingOnes<uint64_t>(type.width);
}

void storePacked(char *buffer, int64_t position, ElementType type,
                 uint64_t bits) {
  int64_t bit = position * type.packedWidth();
  uint64_t bytes = 0;
  std::memcpy(&bytes, buffer + bit / 8, type.byteSize());
  bytes &= ~(llvm::maskTrailingOnes<uint64_t>(type.packedWidth()) << bit % 8);
  bytes |= bits << bit % 8;
  std::memcpy(buffer + bit / 8, &bytes, type.byteSize());
}

std::string packElements(const Tensor &tensor) {
  std::string buffer(
      llvm::divideCeil(tensor.elements.size() * tensor.type.packedWidth(), 8),
      0);
  for (auto [position, bits] : llvm::enumerate(tensor.elements))
    storePacked(buffer.data(), position, tensor.type, bits);
  return buffer;
}

Tensor makeUpTensor(ElementType type, llvm::ArrayRef<int64_t> shape,
                    int64_t low, int64_t high, uint64_t seed) {
  bool hasZero = !type.isFloat() || APFloat::semanticsHasZero(type.semantics());
  std::vector<uint64_t> values;
  for (int64_t value = low; value <= high; ++value)
    values.push_back(type.fromInteger(value == 0 && !hasZero ? 1 : value));
  std::mt19937_64 random(seed);
  Tensor tensor{type, Shape(shape)};
  tensor.elements.resize(countElements(shape).value_or(0));
  for (uint64_t &bits : tensor.elements)
    bits = values[random() % values.size()];
  return tensor;
}

std::string formatType(llvm::ArrayRef<int64_t> shape, ElementType type) {
  std::string text;
  for (int64_t size : shape)
    text += (size < 0 ? "?" : std::to_string(size)) + "x";
  return text + type.str();
}

} // namespace shapefuzz
