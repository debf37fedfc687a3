#include "reports/stock/harness.h"

#include "mlir/IR/TypeUtilities.h"

namespace shapefuzz {

using namespace mlir;
using llvm::formatv;

namespace {

DenseElementsAttr attributeOf(const Tensor &input, ShapedType type) {
  unsigned width = input.type.width;
  auto bits = llvm::map_to_vector(
      input.elements, [&](uint64_t element) { return APInt(width, element); });
  Type element = type.getElementType();
  if (element.isIndex())
    return DenseElementsAttr::get(type, bits);
  return DenseElementsAttr::get(
             type.clone(IntegerType::get(type.getContext(), width)), bits)
      .bitcast(element);
}

/// Defines `name` as a view with the type's layout, in a buffer of its own.
std::string bufferCode(StringRef name, MemRefType type,
                       ArrayRef<int64_t> shape) {
  auto [strides, offset] = type.getStridesAndOffset();
  offset = ShapedType::isDynamic(offset) ? 0 : offset;
  int64_t extent = 1;
  for (size_t dim = shape.size(); dim-- > 0;) {
    if (ShapedType::isDynamic(strides[dim]))
      strides[dim] = extent;
    extent += std::max<int64_t>(shape[dim] - 1, 0) * strides[dim];
  }
  auto flat =
      MemRefType::get({offset + extent}, type.getElementType(),
                      MemRefLayoutAttrInterface(), type.getMemorySpace());
  auto view = MemRefType::get(
      shape, type.getElementType(),
      StridedLayoutAttr::get(type.getContext(), offset, strides),
      type.getMemorySpace());
  return formatv(R"(  {0}_flat = memref.alloc() : {1}
  {0}_view = memref.reinterpret_cast {0}_flat to offset: [{2}], sizes: [{3:$[, ]}], strides: [{4:$[, ]}] : {1} to {5}
  {0} = memref.cast {0}_view : {5} to {6}
)",
                 name, Type(flat), offset, llvm::iterator_range(shape),
                 llvm::iterator_range(strides), Type(view), Type(type));
}

/// Defines `name`.
std::string argumentCode(const std::string &name, Type type,
                         const Tensor &input) {
  if (auto vector = dyn_cast<VectorType>(type))
    return formatv("  {0} = arith.constant {1}\n", name,
                   Attribute(attributeOf(input, vector)));
  Type tensor = RankedTensorType::get(input.shape, getElementTypeOrSelf(type));
  DenseElementsAttr value = attributeOf(input, cast<ShapedType>(tensor));
  if (!isa<ShapedType>(type)) {
    Attribute scalar = value.getSplatValue<Attribute>();
    return formatv("  {0} = arith.constant {1}\n", name, scalar);
  }
  std::string code = formatv("  {0}_data = arith.constant {1}\n  {0}_tensor = "
                             "tensor.cast {0}_data : {2} to ",
                             name, Attribute(value), tensor);
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer)
    return code + formatv("{1}\n  {0} = bufferization.alloc_tensor() "
                          "copy({0}_tensor) : {1}\n",
                          name, type)
                      .str();
  Type sized =
      RankedTensorType::get(buffer.getShape(), buffer.getElementType());
  return code + formatv("{0}\n", sized).str() +
         bufferCode(name, buffer, input.shape) +
         formatv("  bufferization.materialize_in_destination {0}_tensor in "
                 "writable {0} : ({1}, {2}) -> ()\n",
                 name, sized, type)
             .str();
}

std::string printNumberCode(StringRef value, Type type, StringRef punctuation) {
  if (type.isIndex())
    return formatv("    {0}_bits = arith.index_cast {0} : index to i64\n    "
                   "vector.print {0}_bits : i64 punctuation <{1}>\n",
                   value, punctuation);
  return formatv("    vector.print {0} : {1} punctuation <{2}>\n", value, type,
                 punctuation);
}

/// Prints the sizes of `value` and opens a loop over each. Defines %element.
std::string loopCode(StringRef value, ShapedType type) {
  std::string sizes;
  std::string loops;
  std::vector<std::string> indices;
  StringRef dialect = isa<MemRefType>(type) ? "memref" : "tensor";
  for (int64_t dim = 0; dim < type.getRank(); ++dim) {
    if (type.isDynamicDim(dim))
      sizes += formatv("    %dim{0} = arith.constant {0} : index\n    %size{0} "
                       "= {1}.dim {2}, %dim{0} : {3}\n",
                       dim, dialect, value, Type(type));
    else
      sizes += formatv("    %size{0} = arith.constant {1} : index\n", dim,
                       type.getDimSize(dim));
    sizes += formatv("    vector.print %size{0} : index punctuation "
                     "<no_punctuation>\n    vector.print str \"x\"\n",
                     dim);
    loops += formatv("    scf.for %i{0} = %c0 to %size{0} step %c1 {{\n", dim);
    indices.push_back(formatv("%i{0}", dim));
  }
  StringRef load = isa<MemRefType>(type) ? "memref.load" : "tensor.extract";
  return formatv("{0}    vector.print str \"{1}=\"\n{2}    %element = {3} "
                 "{4}[{5}] : {6}\n",
                 sizes, type.getElementType(), loops, load, value,
                 llvm::join(indices, ", "), Type(type));
}

std::string printCode(StringRef value, Type type) {
  std::string code = "  scf.execute_region {\n";
  if (auto vector = dyn_cast<VectorType>(type)) {
    // Only the last index of a vector may be dynamic.
    int64_t count = vector.getNumElements();
    Type flat = VectorType::get({count}, vector.getElementType());
    code += formatv(R"(    %flat = vector.shape_cast {0} : {1} to {2}
    %count = arith.constant {3} : index
    vector.print str "{4}="
    scf.for %i = %c0 to %count step %c1 {{
    %element = vector.extract %flat[%i] : {5} from {2}
)",
                    value, Type(vector), flat, count,
                    formatType(vector.getShape(),
                               *ElementType::of(vector.getElementType())),
                    vector.getElementType());
    code += printNumberCode("%element", vector.getElementType(), "comma") +
            "    }\n";
  } else if (auto shaped = dyn_cast<ShapedType>(type)) {
    code += loopCode(value, shaped) +
            printNumberCode("%element", shaped.getElementType(), "comma") +
            "    " + std::string(shaped.getRank(), '}') + "\n";
  } else {
    code += formatv("    vector.print str \"{0}=\"\n", type).str() +
            printNumberCode(value, type, "comma");
  }
  return code + "    vector.print punctuation <newline>\n    scf.yield\n  }\n";
}

bool hasCode(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  auto buffer = dyn_cast<MemRefType>(type);
  return ElementType::of(getElementTypeOrSelf(type)) &&
         (!shaped || shaped.hasRank()) && (!buffer || buffer.isStrided());
}

bool fits(Type type, const Tensor &input) {
  auto shaped = dyn_cast<ShapedType>(type);
  return hasCode(type) && input.alias == 0 &&
         ElementType::of(getElementTypeOrSelf(type)) == input.type &&
         succeeded(verifyCompatibleShape(
             shaped ? shaped.getShape() : ArrayRef<int64_t>(), input.shape));
}

} // namespace

std::optional<std::string> formatHarness(StringRef function, FunctionType type,
                                         FunctionType original,
                                         const Inputs &inputs) {
  if (!std::ranges::equal(llvm::to_vector(type.getInputs()), inputs, fits) ||
      !llvm::all_of(type.getResults(), hasCode))
    return std::nullopt;
  std::string code = "func.func @shapefuzz_run() {\n  %c0 = arith.constant 0 : "
                     "index\n  %c1 = arith.constant 1 : index\n";
  std::vector<std::string> arguments;
  for (auto [number, argument] : llvm::enumerate(type.getInputs())) {
    arguments.push_back(formatv("%a{0}", number));
    code += argumentCode(arguments.back(), argument, inputs[number]);
  }
  std::vector<std::string> results;
  results.reserve(type.getNumResults());
  for (unsigned number = 0; number < type.getNumResults(); ++number)
    results.push_back(formatv("%r{0}", number));
  code +=
      formatv("  {0}{1}func.call {2}({3}) : {4}\n", llvm::join(results, ", "),
              results.empty() ? "" : " = ",
              Attribute(FlatSymbolRefAttr::get(type.getContext(), function)),
              llvm::join(arguments, ", "), Type(type));
  for (auto [name, result] : llvm::zip(results, type.getResults()))
    code += printCode(name, result);
  for (auto [name, argument, was] :
       llvm::zip(arguments, type.getInputs(), original.getInputs()))
    if (isa<MemRefType>(was))
      code += printCode(name, argument);
  return code + "  return\n}\n";
}

} // namespace shapefuzz
