#include "core/npy.h"

#include "core/limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {

using llvm::createStringError;
using llvm::StringRef;

namespace {

constexpr llvm::StringLiteral kMagic = "\x93NUMPY";
/// 1.0: a byte for each number.
constexpr uint64_t kVersion = 1;
/// All that version 1.0 can hold. Only record types need more.
constexpr size_t kMaxHeaderBytes = UINT16_MAX;

/// NumPy's name for the type, without the byte order.
std::string dtypeOf(ElementType type) {
  // As ml_dtypes saves them.
  if (type.kind == ElementType::Kind::BF16 || type.isSmallFloat())
    return "V" + std::to_string(type.byteSize());
  if (type.width == 1)
    return "b1";
  return (type.isFloat() ? "f" : "i") + std::to_string(type.byteSize());
}

std::optional<ElementType> typeOf(std::string dtype, ElementType wanted) {
  if (dtype.front() == 'u')
    dtype.front() = 'i';
  // ml_dtypes gives f8E5M2 the kind of a float, and i4 none.
  if (dtype == dtypeOf(wanted) || (dtype == "f1" && wanted.isSmallFloat()) ||
      (dtype == "V1" && wanted.packedWidth() < 8))
    return wanted;
  for (StringRef name :
       {"i1", "i8", "i16", "i32", "i64", "bf16", "f16", "f32", "f64"})
    if (auto type = ElementType::parse(name); dtype == dtypeOf(*type))
      return type;
  return std::nullopt;
}

struct Header {
  ElementType type;
  Shape shape;
  bool littleEndian = true;
  bool fortranOrder = false;
};

llvm::Expected<Header> parseHeader(StringRef text, ElementType wanted) {
  static const llvm::Regex kDescr("'descr': *'([<>|=]?)([^']+)'");
  static const llvm::Regex kShape("'shape': *\\(([0-9, ]*)\\)");
  static const llvm::Regex kFortranOrder("'fortran_order': *True");
  if (text.size() > kMaxHeaderBytes)
    return createStringError("the .npy header is longer than the limit of " +
                             llvm::Twine(kMaxHeaderBytes) + " bytes");
  llvm::SmallVector<StringRef> descr;
  llvm::SmallVector<StringRef> shape;
  if (!kDescr.match(text, &descr) || !kShape.match(text, &shape))
    return createStringError("the .npy header gives no plain dtype and shape");
  std::optional<ElementType> type = typeOf(descr[2].str(), wanted);
  if (!type)
    return createStringError("the dtype '" + descr[2] + "' is not supported");

  Header header{*type, {}, descr[1] != ">", kFortranOrder.match(text)};
  llvm::SmallVector<StringRef> sizes;
  llvm::SplitString(shape[1], sizes, ", ");
  if (sizes.size() > kMaxRank)
    return createStringError("the array has more than " +
                             llvm::Twine(kMaxRank) + " dimensions");
  bool overflows = llvm::any_of(sizes, [&](StringRef size) {
    return size.getAsInteger(10, header.shape.emplace_back());
  });
  if (overflows || !countElements(header.shape))
    return createStringError("the array has more than " +
                             llvm::Twine(kMaxTensorElements) + " elements");
  return header;
}

int64_t columnMajorPosition(int64_t position, llvm::ArrayRef<int64_t> shape) {
  int64_t result = 0;
  for (int64_t size : llvm::reverse(shape)) {
    result = result * size + position % size;
    position /= size;
  }
  return result;
}

void appendLittleEndian(std::string &bytes, uint64_t value, unsigned size) {
  for (unsigned byte = 0; byte < size; ++byte)
    bytes += static_cast<char>(value >> (8 * byte));
}

} // namespace

llvm::Expected<Tensor> decodeNpy(StringRef bytes, ElementType wanted) {
  if (!bytes.consume_front(kMagic))
    return createStringError("not a .npy file");
  llvm::DataExtractor reader(bytes, /*IsLittleEndian=*/true, 8);
  llvm::DataExtractor::Cursor cursor(0);
  uint8_t majorVersion = reader.getU8(cursor);
  reader.skip(cursor, 1);
  StringRef text = reader.getBytes(
      cursor, reader.getUnsigned(cursor, majorVersion == 1 ? 2 : 4));
  if (llvm::errorToBool(cursor.takeError()))
    return createStringError("the .npy header is cut short");
  llvm::Expected<Header> header = parseHeader(text, wanted);
  if (!header)
    return header.takeError();

  Tensor tensor{header->type, header->shape};
  int64_t count = *countElements(tensor.shape);
  unsigned size = tensor.type.byteSize();
  llvm::DataExtractor data(bytes.drop_front(cursor.tell()),
                           header->littleEndian, 8);
  if (data.size() != static_cast<size_t>(count) * size)
    return createStringError(
        llvm::formatv("{0} takes {1} bytes, but the file holds {2}",
                      formatType(tensor.shape, tensor.type), count * size,
                      data.size())
            .str());
  // Unit dims move no element, and would cost a division for each.
  Shape moving = tensor.shape;
  llvm::erase(moving, 1);
  tensor.elements.reserve(count);
  for (int64_t position = 0; position < count; ++position) {
    uint64_t offset =
        size * (header->fortranOrder ? columnMajorPosition(position, moving)
                                     : position);
    tensor.elements.push_back(
        data.getUnsigned(&offset, size) &
        llvm::maskTrailingOnes<uint64_t>(tensor.type.width));
  }
  return tensor;
}

std::string encodeNpy(const Tensor &tensor) {
  ElementType type = tensor.type;
  std::string header =
      "{'descr': '<" + dtypeOf(type) + "', 'fortran_order': False, 'shape': (";
  // Spelled as Python prints a tuple, the only way that IREE's reader takes.
  header += llvm::join(
      llvm::map_range(tensor.shape,
                      [](int64_t size) { return std::to_string(size); }),
      ", ");
  header += tensor.shape.size() == 1 ? ",), }" : "), }";
  // The format aligns the data to 64 bytes.
  size_t used = kMagic.size() + 4 + header.size() + 1;
  header.append(llvm::alignTo(used, 64) - used, ' ');
  header += '\n';

  std::string bytes = kMagic.str();
  appendLittleEndian(bytes, kVersion, 2);
  appendLittleEndian(bytes, header.size(), 2);
  bytes += header;
  for (uint64_t bits : tensor.elements)
    appendLittleEndian(bytes,
                       type.width == 1 || type.isFloat()
                           ? bits
                           : llvm::SignExtend64(bits, type.width),
                       type.byteSize());
  return bytes;
}

} // namespace shapefuzz
