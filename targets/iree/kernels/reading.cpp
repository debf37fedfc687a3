#include "targets/iree/kernels/reading.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "oracle/iree_ops.h"
#include "targets/iree/kernels/executables.h"
#include "targets/iree/kernels/kernel.h"
#include "targets/iree/syntax/replacing.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz::iree {

using namespace mlir;
using llvm::Expected;

namespace {

/// A resource that holds those bytes.
Value resourceOf(OpBuilder &builder, Location at, Type type,
                 ArrayRef<char> bytes) {
  Value tensor = arith::ConstantOp::create(
      builder, at,
      DenseElementsAttr::getFromRawBuffer(
          RankedTensorType::get(std::ssize(bytes), builder.getI8Type()),
          bytes));
  return builder
      .create(at, builder.getStringAttr("stream.tensor.import"), tensor, type)
      ->getResult(0);
}

/// The last operands are an offset and a size for each result. Newer releases
/// have the names as operands before them, and older ones as attributes.
llvm::Error replaceParameterLoad(Operation *op, const Parameters &parameters) {
  auto keys = op->getAttrOfType<ArrayAttr>("source_keys");
  auto nameOf = [](Value name) {
    return name.getDefiningOp()
               ? name.getDefiningOp()->getAttrOfType<StringAttr>("value")
               : nullptr;
  };
  StringAttr scope = keys ? op->getAttrOfType<StringAttr>("source_scope")
                     : operandGroup(op, 0).empty() ? nullptr
                                                   : nameOf(op->getOperand(0));
  IRRewriter rewriter(op);
  SmallVector<Value> results;
  for (unsigned number = 0; number + 1 < op->getNumResults(); ++number) {
    StringAttr key = keys ? cast<StringAttr>(keys[number])
                          : nameOf(operandGroup(op, 1)[number]);
    const std::string *bytes =
        key ? parameters.bytesOf(scope ? scope.getValue() : "", key) : nullptr;
    Expected<Shape> range =
        computeIndices({operandGroup(op, keys ? 0 : 2)[number],
                        operandGroup(op, keys ? 1 : 3)[number]});
    if (!range)
      return range.takeError();
    if (!bytes)
      return unsupported("a parameter has no values");
    results.push_back(resourceOf(
        rewriter, op->getLoc(), op->getResult(number).getType(),
        ArrayRef<char>(bytes->data(), bytes->size())
            .drop_front(std::min<size_t>(range->front(), bytes->size()))
            .take_front(range->back())));
  }
  results.push_back(arith::ConstantIndexOp::create(rewriter, op->getLoc(), 0));
  rewriter.replaceOp(op, results);
  return llvm::Error::success();
}

/// Replaces a constant buffer by its bytes. A composite is a list of constants.
llvm::Error replaceConstantBuffer(Operation *op) {
  if (op->use_empty()) {
    op->erase();
    return llvm::Error::success();
  }
  Attribute value = op->getAttr("value");
  auto composite = dyn_cast<OpaqueAttr>(value);
  auto parts = ArrayAttr::get(op->getContext(), value);
  if (composite) {
    StringRef list =
        composite.getAttrData().split('[').second.rsplit(']').first;
    DiagnosticLog ignored(*op->getContext());
    parts = dyn_cast_if_present<ArrayAttr>(parseAttribute(
        ("[" + list.rtrim().rtrim(',') + "]").str(), op->getContext()));
  }
  if (!parts || !llvm::all_of(parts, llvm::IsaPred<DenseIntOrFPElementsAttr>))
    return unsupported("the data of a constant is not in the program");
  SmallVector<char> bytes;
  for (auto part : parts.getAsRange<DenseElementsAttr>()) {
    std::optional<ElementType> type = ElementType::of(part.getElementType());
    if (!type || type->width != 8 * type->byteSize())
      return unsupported("a constant has packed elements");
    for (int64_t copy = 0; copy < (part.isSplat() ? part.size() : 1); ++copy)
      llvm::append_range(bytes, part.getRawData());
  }
  IRRewriter rewriter(op);
  rewriter.replaceOp(op, resourceOf(rewriter, op->getLoc(),
                                    op->getResult(0).getType(), bytes));
  return llvm::Error::success();
}

/// A buffer view is no copy of its resource. The caller sees what the resource
/// holds at the end, even through an argument that is returned as it is.
void exportAtEnd(func::ReturnOp exit) {
  OpBuilder builder(exit);
  for (OpOperand &result : exit->getOpOperands()) {
    Operation *maker = result.get().getDefiningOp();
    if (maker && isNamed(maker, "stream.tensor.export"))
      result.set(builder.clone(*maker)->getResult(0));
    auto users = result.get().getUsers();
    auto import = llvm::find_if(users, [](Operation *user) {
      return isNamed(user, "stream.tensor.import") &&
             user->getBlock()->isEntryBlock();
    });
    if (maker || import == users.end())
      continue;
    SmallVector<Value> operands = (*import)->getOperands();
    operands.front() = (*import)->getResult(0);
    result.set(builder
                   .create(exit.getLoc(),
                           builder.getStringAttr("stream.tensor.export"),
                           operands, result.get().getType())
                   ->getResult(0));
  }
}

} // namespace

Expected<KernelInterface> readInterface(StringRef executable,
                                        MLIRContext &context,
                                        StringRef function,
                                        ConstantChooser choose) {
  AnyDialect anyDialect(context);
  Expected<Kernel> kernel = Kernel::parse(executable, context, function);
  if (!kernel)
    return kernel.takeError();
  return kernel->interfaceFor(choose(kernel->function));
}

Expected<Program> readKernel(StringRef executable, MLIRContext &context,
                             const KernelInterface &interface) {
  AnyDialect anyDialect(context);
  Expected<Kernel> kernel =
      Kernel::parse(executable, context, interface.function);
  if (!kernel)
    return kernel.takeError();
  Expected<LaunchSizes> sizes = kernel->settle(interface);
  if (!sizes)
    return sizes.takeError();
  if (llvm::Error error =
          launchThreads(kernel->function, *sizes, interface.laneOrder))
    return error;
  if (llvm::Error error = bindBuffers(kernel->function, interface.arguments))
    return error;
  return std::move(kernel->program);
}

Expected<std::pair<Extent, Extent>> readGrid(StringRef executable,
                                             MLIRContext &context,
                                             const KernelInterface &interface) {
  AnyDialect anyDialect(context);
  Expected<Program> program =
      parseIreeDump(exportNamed(executable, interface.function), context);
  if (!program)
    return program.takeError();
  for (Operation &entry : *(*program)->getBody()) {
    Shape threads = numbersOf(entry.getAttr("workgroup_size"));
    Expected<Shape> counts =
        entry.getRegion(0).empty()
            ? Shape()
            : computeIndices(entry.getRegion(0).front().back().getOperands(),
                             interface.workload);
    if (!counts)
      return counts.takeError();
    if (threads.size() == 3 && counts->size() == 3)
      return std::pair(Extent{(*counts)[0], (*counts)[1], (*counts)[2]},
                       Extent{threads[0], threads[1], threads[2]});
  }
  return unsupported("@" + interface.function +
                     " does not say how it is launched");
}

Expected<Program> readHostProgram(StringRef module,
                                  const Parameters &parameters,
                                  MLIRContext &context) {
  constexpr StringLiteral kBytes = "memref<?xi8>";
  std::string text = module.str();
  auto replace = [&](const Twine &from, StringRef to) {
    text = llvm::join(llvm::split(text, from.str()), to);
  };
  for (StringRef lifetime :
       {"constant", "external", "staging", "transient", "variable"})
    replace("!stream.resource<" + lifetime + ">", kBytes);
  replace("!stream.file", kBytes);
  replace("!util.buffer", kBytes);
  replace("#stream.timepoint<immediate>", "0");
  replace("!stream.timepoint", "index");
  AnyDialect anyDialect(context);
  Expected<Program> program = readIreeDump(text, context);
  if (!program)
    return program;
  (*program)->walk(exportAtEnd);
  for (StringRef name : {"stream.cmd.parameter.load", "stream.parameter.load"})
    for (Operation *load : opsNamed(**program, name))
      if (llvm::Error error = replaceParameterLoad(load, parameters))
        return error;
  for (Operation *constant : opsNamed(**program, "util.buffer.constant"))
    if (llvm::Error error = replaceConstantBuffer(constant))
      return error;
  return program;
}

} // namespace shapefuzz::iree
