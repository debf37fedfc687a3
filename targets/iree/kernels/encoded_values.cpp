#include "targets/iree/kernels/encoded_values.h"

#include "core/generic_text.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/IR/IRMapping.h"
#include "targets/iree/kernels/kernel.h"
#include "targets/iree/syntax/replacing.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz::iree {

using namespace mlir;
using llvm::formatv;

namespace {

/// Null unless it has one of IREE's encodings.
RankedTensorType asEncoded(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && isa_and_present<OpaqueAttr>(tensor.getEncoding()) ? tensor
                                                                     : nullptr;
}

bool isLaidOut(Type before, Type after) {
  return asEncoded(before) && !asEncoded(after) &&
         asEncoded(before).dropEncoding() != after;
}

std::string nameOfProbe(bool decodes, size_t number) {
  return formatv("shapefuzz_{0}_{1}", decodes ? "result" : "argument", number);
}

/// A decoder also takes the dynamic sizes. `end` closes the function.
std::string probeFor(RankedTensorType encoded, bool decodes, size_t number,
                     StringRef end, bool namesLoops) {
  Type from = decodes ? encoded : encoded.dropEncoding();
  Type to = decodes ? encoded.dropEncoding() : encoded;
  std::string types;
  std::string arguments;
  std::vector<std::string> sizes;
  for (size_t dim = 0; decodes && dim < encoded.getNumDynamicDims(); ++dim) {
    sizes.push_back(formatv("%size{0}", dim));
    types += ", index";
    arguments += ", " + sizes.back() + ": index";
  }
  // The sizes of the loops that an encoding leaves open choose no layout.
  std::vector<std::string> loops(cast<OpaqueAttr>(encoded.getEncoding())
                                     .getAttrData()
                                     .split("iteration_sizes")
                                     .second.split(']')
                                     .first.count('?'),
                                 "%loop");
  return formatv(
      "\"func.func\"() <{{function_type = ({0}{1}) -> {2}, sym_name "
      "= \"{3}\"}> ({{\n"
      "^bb0(%from: {0}{4}):\n"
      "%loop = arith.constant 64 : index\n"
      "%to = iree_encoding.{5}set_encoding %from {8} : {0} -> {2}{6}\n"
      "func.return %to : {2}\n{7}\n",
      from, types, to, nameOfProbe(decodes, number), arguments,
      decodes ? "un" : "",
      sizes.empty() ? "" : "{" + llvm::join(sizes, ", ") + "}", end,
      namesLoops && !loops.empty()
          ? "encoding_dims{" + llvm::join(loops, ", ") + "}"
          : "");
}

/// Null if the probe does not go between `plain` and `laidOut`.
Value applyProbe(OpBuilder &builder, StringRef probes, bool decodes,
                 size_t number, ValueRange operands, Type laidOut) {
  std::string name = nameOfProbe(decodes, number);
  std::optional<Kernel> probe = llvm::expectedToOptional(
      Kernel::parse(keepFunction(probes, name), *builder.getContext(), name));
  if (!probe || !probe->function.getBody().hasOneBlock() ||
      probe->function.getNumArguments() != operands.size() ||
      laidOut != (decodes ? probe->function.getArgumentTypes()
                          : probe->function.getResultTypes())
                     .front())
    return nullptr;
  return inlineBody(builder, probe->function.front(), operands).front();
}

} // namespace

std::string probesFor(StringRef part, func::FuncOp function, bool namesLoops) {
  std::string own = keepFunction(part, function.getName());
  for (StringRef text : findFunctions(own)) {
    if (symbolOf(text) != function.getName())
      continue;
    StringRef end = text.rtrim().rsplit('\n').second;
    std::string probes;
    for (bool decodes : {false, true})
      for (auto [number, type] :
           llvm::enumerate(decodes ? function.getResultTypes()
                                   : function.getArgumentTypes()))
        if (RankedTensorType encoded = asEncoded(type))
          probes += probeFor(encoded, decodes, number, end, namesLoops);
    return own.replace(text.data() - own.data(), text.size(), probes);
  }
  return "";
}

bool hasChosenLayouts(func::FuncOp original, func::FuncOp later) {
  auto anyIs = [](TypeRange before, TypeRange after) {
    return llvm::any_of(llvm::zip(before, after), [](auto types) {
      return std::apply(isLaidOut, types);
    });
  };
  return original.getNumArguments() == later.getNumArguments() &&
         original.getNumResults() == later.getNumResults() &&
         (anyIs(original.getArgumentTypes(), later.getArgumentTypes()) ||
          anyIs(original.getResultTypes(), later.getResultTypes()));
}

llvm::Error undoLayouts(func::FuncOp original, func::FuncOp later,
                        StringRef probes) {
  constexpr StringLiteral kNotShown =
      "set_encoding and unset_encoding do not show the layout of ";
  if (!original.getBody().hasOneBlock() || !later.getBody().hasOneBlock() ||
      llvm::any_of(original.getArgumentTypes(), llvm::IsaPred<BaseMemRefType>))
    return unsupported("it has encoded values, and buffers or branches");
  AnyDialect anyDialect(*later.getContext());
  auto builder = OpBuilder::atBlockBegin(&later.front());
  for (auto [type, argument] :
       llvm::zip(original.getArgumentTypes(), later.getArguments())) {
    Type laidOut = argument.getType();
    if (!isLaidOut(type, laidOut))
      continue;
    auto uses = llvm::to_vector(llvm::make_pointer_range(argument.getUses()));
    argument.setType(asEncoded(type).dropEncoding());
    Value encoded = applyProbe(builder, probes, /*decodes=*/false,
                               argument.getArgNumber(), argument, laidOut);
    if (!encoded)
      return unsupported(kNotShown + "an argument");
    for (OpOperand *use : uses)
      use->set(encoded);
  }
  Operation *exit = later.front().getTerminator();
  builder.setInsertionPoint(exit);
  // A laid-out tensor does not tell its sizes, so the original must.
  SmallVector<Value> expected;
  for (auto [type, result] :
       llvm::zip(original.getResultTypes(), exit->getOpOperands())) {
    if (!isLaidOut(type, result.get().getType()))
      continue;
    SmallVector<Value> operands = {result.get()};
    if (!asEncoded(type).hasStaticShape()) {
      if (expected.empty())
        expected = inlineBody(builder, original.front(), later.getArguments());
      llvm::append_range(operands, tensor::createDynamicDimValues(
                                       builder, exit->getLoc(),
                                       expected[result.getOperandNumber()]));
    }
    Value plain =
        applyProbe(builder, probes, /*decodes=*/true, result.getOperandNumber(),
                   operands, result.get().getType());
    if (!plain)
      return unsupported(kNotShown + "a result");
    result.set(plain);
  }
  later.setType(builder.getFunctionType(later.front().getArgumentTypes(),
                                        exit->getOperandTypes()));
  return llvm::Error::success();
}

} // namespace shapefuzz::iree
