#include "targets/iree/kernels/kernel.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "oracle/interpreter/kernel_marks.h"
#include "oracle/interpreter/swizzles.h"
#include "targets/iree/kernels/inner_tiled.h"
#include "targets/iree/kernels/microkernels.h"
#include "targets/iree/pass_log.h"
#include "targets/iree/syntax/replacing.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz::iree {

using namespace mlir;
using llvm::Expected;

namespace {

bool hasEncodedBinding(func::FuncOp function) {
  return llvm::any_of(opsNamed(function, "hal.interface.binding.subspan"),
                      [](Operation *subspan) {
                        auto type = dyn_cast<OpaqueType>(
                            subspan->getResult(0).getType());
                        return type && type.getTypeData().contains(',');
                      });
}

int64_t waveSizeIn(StringRef executable) {
  StringRef chip = executable.split("arch = \"").second.split('"').first;
  return chip.starts_with("gfx9") ? 64 : 32;
}

/// MLIR's documentation says that the outer bound takes no part in the result,
/// and only lets a pass conclude that the index is below it. IREE delinearizes
/// padded indices that are not, and masks them later. So an index beyond it
/// gives its quotient here, and a pass that draws that conclusion must be
/// right.
void dropOuterBound(affine::AffineDelinearizeIndexOp op) {
  if (!op.hasOuterBound())
    return;
  SmallVector<int64_t> basis(op.getStaticBasis());
  if (ShapedType::isDynamic(basis.front()))
    op.getDynamicBasisMutable().erase(0);
  op.setStaticBasis(ArrayRef(basis).drop_front());
}

/// What only later passes read would make equal programs differ. A swizzle
/// already says where a direct load puts its elements.
void dropHints(Operation *op) {
  if (op->isRegistered() && !isa<func::FuncOp>(op))
    for (NamedAttribute attribute : op->getDiscardableAttrDictionary())
      if (!attribute.getName().strref().starts_with("shapefuzz.") &&
          attribute.getName() != interpreter::kSwizzleOfAllocation)
        op->removeDiscardableAttr(attribute.getName());
}

/// The function, the globals beside it, and the symbols that those name.
llvm::SetVector<Operation *> neededBy(Operation *function) {
  llvm::SetVector<Operation *> ops;
  ops.insert(function);
  llvm::StringMap<Operation *> symbols;
  for (Operation &op : *function->getBlock()) {
    if (auto name = op.getAttrOfType<StringAttr>("sym_name"))
      symbols[name] = &op;
    if (op.getName().getStringRef().ends_with(".global") ||
        isNamed(&op, "util.initializer"))
      ops.insert(&op);
  }
  for (size_t next = 0; next < ops.size(); ++next)
    ops[next]->walk([&](Operation *op) {
      auto add = [&](SymbolRefAttr name) {
        if (Operation *symbol = symbols.lookup(name.getRootReference()))
          ops.insert(symbol);
      };
      op->getAttrDictionary().walk(add);
      if (Attribute properties =
              op->isRegistered() ? nullptr : op->getPropertiesAsAttribute())
        properties.walk(add);
    });
  return ops;
}

} // namespace

Shape numbersOf(Attribute attribute) {
  if (auto dense = dyn_cast_if_present<DenseI64ArrayAttr>(attribute))
    return Shape(dense.asArrayRef());
  if (auto number = dyn_cast_if_present<IntegerAttr>(attribute))
    return {number.getInt()};
  Shape numbers;
  if (auto list = dyn_cast_if_present<ArrayAttr>(attribute))
    for (IntegerAttr number : list.getAsRange<IntegerAttr>())
      numbers.push_back(number.getInt());
  return numbers;
}

Expected<Kernel> Kernel::parse(StringRef text, MLIRContext &context,
                               StringRef name) {
  Kernel kernel;
  kernel.waveSize = waveSizeIn(text);
  if (llvm::Error error = parseIreeDump(text, context).moveInto(kernel.dump))
    return error;
  Operation *function = nullptr;
  kernel.dump->walk([&](Operation *op) {
    auto symbol = op->getAttrOfType<StringAttr>("sym_name");
    auto reference = op->getAttrOfType<FlatSymbolRefAttr>("function_ref");
    bool hasName = symbol && symbol.getValue() == name;
    if ((isa<func::FuncOp>(op) || isNamed(op, "util.func")) && hasName)
      function = op->getRegion(0).empty() ? function : op;
    else if ((isNamed(op, "hal.executable.export") && hasName) ||
             (reference && reference.getValue() == name))
      kernel.declarations.push_back(op);
  });
  if (!function)
    return unsupported("there is no function @" + name);
  if (auto plain = dyn_cast<func::FuncOp>(function)) {
    if (hasEncodedBinding(plain))
      return unsupported("the layout of a binding is not chosen yet");
    markWorkgroupLoops(plain);
  }
  kernel.program = ModuleOp::create(function->getLoc());
  Block *module = kernel.program->getBody();
  llvm::SetVector<Operation *> needed = neededBy(function);
  for (Operation &op : llvm::make_early_inc_range(*function->getBlock()))
    if (needed.contains(&op))
      op.moveBefore(module, module->end());
  if (llvm::Error error = adaptIreeDump(*kernel.program))
    return error;
  kernel.function = lookupFunction(*kernel.program, name);
  return kernel;
}

/// From the function's translation info, or once that is gone from what
/// declares it.
Shape Kernel::sizesOf(StringRef name) const {
  for (Operation *declaration : declarations)
    if (Shape sizes = numbersOf(declaration->getAttr(name)); !sizes.empty())
      return sizes;
  auto info = function->getAttrOfType<OpaqueAttr>("translation_info");
  return info ? numbersAfter(info.getAttrData(), name) : Shape();
}

/// The function's hints are erased. It is empty if nothing says yet.
Expected<Shape> Kernel::countWorkgroups(ArrayRef<int64_t> workload) const {
  Shape counts;
  for (Operation *hint :
       opsNamed(function, "iree_codegen.workgroup_count_hint")) {
    Expected<Shape> dynamic = computeIndices(hint->getOperands());
    if (!dynamic)
      return dynamic;
    ArrayRef<int64_t> rest = *dynamic;
    Shape sizes = numbersOf(hint->getAttr("static_sizes"));
    counts.resize(std::max(counts.size(), sizes.size()));
    for (auto [count, size] : llvm::zip(counts, sizes))
      count = std::max(count, ShapedType::isDynamic(size) ? rest.consume_front()
                                                          : size);
    hint->erase();
  }
  for (Operation *declaration : declarations)
    if (Region &region = declaration->getRegion(0);
        counts.empty() && !region.empty())
      counts =
          llvm::expectedToOptional(
              computeIndices(region.front().back().getOperands(), workload))
              .value_or(Shape());
  return counts;
}

Expected<KernelInterface> Kernel::interfaceFor(Shape constants) {
  KernelInterface interface{function.getName().str(), std::move(constants)};
  if (llvm::Error error = bindConstants(function, interface.constants))
    return error;
  if (llvm::Error error = workloadOf(function).moveInto(interface.workload))
    return error;
  if (llvm::Error error = argumentsOf(function).moveInto(interface.arguments))
    return error;
  return interface;
}

Expected<LaunchSizes> Kernel::settle(const KernelInterface &interface) {
  if (llvm::Error error = bindConstants(function, interface.constants))
    return error;
  LaunchSizes sizes{.threads = sizesOf("workgroup_size")};
  sizes.isDistributed =
      !sizes.threads.empty() && !function->hasAttr("translation_info");
  if (llvm::Error error =
          countWorkgroups(interface.workload).moveInto(sizes.workgroups))
    return error;
  Shape lanes = sizesOf("subgroup_size");
  function->setDiscardableAttrs(NamedAttribute(
      kWaveSizeAttribute,
      Builder(function).getI64IntegerAttr(
          lanes.empty() || lanes.front() < 1 ? waveSize : lanes.front())));
  function.walk(dropOuterBound);
  function.walk(dropHints);
  replaceMicrokernels(function);
  if (llvm::Error error = replaceInnerTiledOps(function))
    return error;
  if (llvm::Error error = shareAmongThreads(function))
    return error;
  return sizes;
}

} // namespace shapefuzz::iree
