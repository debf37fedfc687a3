#include "generator/transform_script.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz {

using namespace mlir;

constexpr StringLiteral kAnyOp = "!transform.any_op";

static std::string anyOps(unsigned count) {
  return llvm::join(SmallVector<StringRef>(count, kAnyOp), ", ");
}

static std::string typeFor(StringRef op) {
  return op.empty() ? kAnyOp.str() : ("!transform.op<\"" + op + "\">").str();
}

static std::string tagName(size_t position) {
  return "target" + llvm::utostr(position);
}

SmallVector<Handle> TransformScript::append(const Twine &text,
                                            unsigned results) {
  SmallVector<Handle> handles;
  for (; results > 0; --results)
    handles.push_back("%" + llvm::utostr(nextHandle++));
  body += (llvm::join(handles, ", ") + (handles.empty() ? "" : " = ") +
           "transform." + text + "\n")
              .str();
  return handles;
}

SmallVector<Handle> TransformScript::apply(const Twine &text, unsigned results,
                                           unsigned operands) {
  std::string resultTypes =
      results == 1 ? kAnyOp.str() : "(" + anyOps(results) + ")";
  return append(text + " : (" + anyOps(operands) + ") -> " + resultTypes,
                results);
}

SmallVector<Handle> TransformScript::applyTyped(StringRef name,
                                                const Handle &target,
                                                StringRef targetOp,
                                                const Twine &attributes,
                                                ArrayRef<StringRef> resultOps) {
  std::string type = typeFor(targetOp);
  Handle typed =
      append("cast " + target + " : " + kAnyOp + " to " + type, 1)[0];
  return append(
      name + " " + typed + " {" + attributes + "} : (" + type + ") -> (" +
          llvm::join(llvm::map_to_vector(resultOps, typeFor), ", ") + ")",
      resultOps.size());
}

void TransformScript::applyShort(const Twine &text, unsigned results) {
  append(text + " : " + kAnyOp, results);
}

Handle TransformScript::match(Operation *op) {
  if (!llvm::is_contained(matched, op))
    matched.push_back(op);
  std::string tag = tagName(llvm::find(matched, op) - matched.begin());
  return apply("structured.match attributes {" + tag + "} in %root")[0];
}

Handle TransformScript::matchFunctions() {
  return apply("structured.match ops{[\"func.func\"]} in %root")[0];
}

llvm::Expected<Program> TransformScript::parse(MLIRContext &context) const {
  return parseProgram("module attributes {transform.with_named_sequence} {\n"
                      "transform.named_sequence @__transform_main("
                      "%root: !transform.any_op {transform.readonly}) {\n" +
                          body + "transform.yield\n}\n}",
                      context, "schedule");
}

void TransformScript::tagPayload() const {
  for (auto [position, op] : llvm::enumerate(matched))
    op->setDiscardableAttr(tagName(position), UnitAttr::get(op->getContext()));
}

Shape TransformScript::shapeOf(Value value) const {
  auto type = dyn_cast<ShapedType>(value.getType());
  return type ? facts.dynamicShapes.lookup_or(value, Shape(type.getShape()))
              : Shape();
}

std::string listOf(ArrayRef<int64_t> numbers) {
  return llvm::formatv("[{0}]", llvm::iterator_range(numbers));
}

std::optional<Shape> drawVectorSizes(Choices &choose, ArrayRef<int64_t> sizes) {
  constexpr int64_t kMaxLanes = 1024;
  if (sizes.empty() ||
      countElements(sizes).value_or(kMaxTensorElements) > kMaxLanes)
    return std::nullopt;
  Shape lanes(sizes);
  for (int64_t &size : lanes)
    if (product(lanes) <= kMaxLanes / 4 && choose.chance(40))
      size = choose.pick<int64_t>(
          {size + 1, size + 2, int64_t(llvm::NextPowerOf2(size))});
  return lanes;
}

void transformLoops(TransformScript &script, ArrayRef<Handle> nest,
                    bool mayBeUneven) {
  Choices &choose = script.choose;
  Handle loop = choose.pick(nest);
  switch (choose.below(5)) {
  case 0:
  case 1:
  case 2:
    script.applyTyped(
        "loop.peel", loop, "scf.for",
        !mayBeUneven || choose.chance(30) ? "peel_front = true" : "", {"", ""});
    break;
  case 3:
    script.applyShort(llvm::formatv("loop.unroll {0} {{factor = {1}}", loop,
                                    choose.between(2, 4)));
    break;
  default:
    if (nest.size() > 1)
      script.apply("loop.coalesce " + nest.front());
  }
}

} // namespace shapefuzz
