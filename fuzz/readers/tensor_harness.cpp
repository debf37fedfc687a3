#include "core/npy.h"
#include "core/tensor_text.h"
#include "fuzz/readers/harness.h"

#include <cmath>

namespace shapefuzz {

using llvm::createStringError;
using llvm::StringRef;

namespace {

using Reader = llvm::Expected<Tensor>(StringRef, ElementType);

/// A splat makes millions of equal elements from a few bytes.
constexpr size_t kMaxRewrittenElements = 512;

/// Text keeps no payload of a NaN.
bool haveSameValues(const Tensor &one, const Tensor &other) {
  ElementType type = one.type;
  return type == other.type && one.shape == other.shape &&
         std::ranges::equal(one.elements, other.elements,
                            [&](uint64_t a, uint64_t b) {
                              return a == b || (std::isnan(type.toDouble(a)) &&
                                                std::isnan(type.toDouble(b)));
                            });
}

llvm::Error checkTensor(const Tensor &tensor) {
  if (countElements(tensor.shape) != std::ssize(tensor.elements))
    return createStringError("the elements do not fill the shape");
  if (tensor.elements.size() > kMaxRewrittenElements)
    return llvm::Error::success();
  Tensor again;
  if (llvm::Error error =
          decodeNpy(encodeNpy(tensor), tensor.type).moveInto(again))
    return error;
  if (again != tensor)
    return createStringError("it changes on its way through a .npy file");
  std::string text = formatTensor(tensor);
  if (llvm::Error error = parseTensor(text, {}).moveInto(again))
    return error;
  if (!haveSameValues(tensor, again))
    return createStringError("it changes on its way through " + text);
  return llvm::Error::success();
}

llvm::Expected<Reading> exercise(Reader read, StringRef bytes) {
  // The length picks the argument's type, so that an input is a plain file.
  constexpr StringRef kTypes[] = {"i32", "f32", "index", "bf16", "i1", "f16",
                                  "i7",  "f64", "i33",   "i8",   "i64"};
  std::optional<Tensor> tensor = llvm::expectedToOptional(read(
      bytes, *ElementType::parse(kTypes[bytes.size() % std::size(kTypes)])));
  if (!tensor)
    return Reading::Refused;
  if (llvm::Error error = checkTensor(*tensor))
    return error;
  return Reading::Taken;
}

} // namespace

llvm::Expected<Reading> exerciseNpy(StringRef bytes) {
  return exercise(decodeNpy, bytes);
}

llvm::Expected<Reading> exerciseTensor(StringRef bytes) {
  return exercise(parseTensor, bytes);
}

} // namespace shapefuzz
