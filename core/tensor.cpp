#include "core/tensor.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <charconv>

namespace shapefuzz {

using llvm::APFloat;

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
  if (type.isF16())
    return ElementType{Kind::F16, 16};
  if (type.isBF16())
    return ElementType{Kind::BF16, 16};
  if (type.isF64())
    return ElementType{Kind::F64, 64};
  return std::nullopt;
}

std::optional<ElementType> ElementType::parse(llvm::StringRef text) {
  unsigned width = 0;
  if (text.starts_with("i") && !text.drop_front().getAsInteger(10, width) &&
      width >= 1 && width <= 64)
    return ElementType{Kind::Integer, width};
  return llvm::StringSwitch<std::optional<ElementType>>(text)
      .Case("index", ElementType{Kind::Index, 64})
      .Case("f16", ElementType{Kind::F16, 16})
      .Case("bf16", ElementType{Kind::BF16, 16})
      .Case("f32", ElementType{Kind::F32, 32})
      .Case("f64", ElementType{Kind::F64, 64})
      .Default(std::nullopt);
}

std::string ElementType::str() const {
  if (kind == Kind::Index)
    return "index";
  if (kind == Kind::BF16)
    return "bf16";
  return (isFloat() ? "f" : "i") + std::to_string(width);
}

unsigned ElementType::byteSize() const {
  return std::bit_ceil((width + 7) / 8);
}

const llvm::fltSemantics &ElementType::semantics() const {
  switch (kind) {
  case Kind::F16:
    return APFloat::IEEEhalf();
  case Kind::BF16:
    return APFloat::BFloat();
  case Kind::F32:
    return APFloat::IEEEsingle();
  default:
    return APFloat::IEEEdouble();
  }
}

double ElementType::toDouble(uint64_t bits) const {
  switch (kind) {
  case Kind::F16:
    return APFloat(semantics(), llvm::APInt(16, bits)).convertToDouble();
  case Kind::BF16:
    return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  case Kind::F32:
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  case Kind::F64:
    return std::bit_cast<double>(bits);
  default:
    return static_cast<double>(llvm::SignExtend64(bits, width));
  }
}

uint64_t ElementType::fromDouble(double value) const {
  if (kind == Kind::F64)
    return std::bit_cast<uint64_t>(value);
  if (kind == Kind::F32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  APFloat rounded(value);
  bool losesInfo = false;
  rounded.convert(semantics(), APFloat::rmNearestTiesToEven, &losesInfo);
  return rounded.bitcastToAPInt().getZExtValue();
}

uint64_t ElementType::fromInteger(int64_t value) const {
  if (!isFloat())
    return static_cast<uint64_t>(value) &
           llvm::maskTrailingOnes<uint64_t>(width);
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

std::string formatType(llvm::ArrayRef<int64_t> shape, ElementType type) {
  std::string text;
  for (int64_t size : shape)
    text += (size < 0 ? "?" : std::to_string(size)) + "x";
  return text + type.str();
}

} // namespace shapefuzz
