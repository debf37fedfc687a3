#include "reduce/shape_model.h"

#include "reduce/op_edits.h"

namespace shapefuzz {

using namespace mlir;
using Number = ShapeModel::Number;
using Numbers = ShapeModel::Numbers;

namespace {

template <typename Range>
auto kept(const Range &entries, ArrayRef<bool> keep) {
  SmallVector<std::remove_cvref_t<decltype(*entries.begin())>, 6> rest;
  for (auto [entry, stays] : llvm::zip(entries, keep))
    if (stays)
      rest.push_back(entry);
  return rest;
}

Type withShape(ShapedType type, ArrayRef<int64_t> shape, ArrayRef<bool> keep) {
  if (auto vector = dyn_cast<VectorType>(type))
    return VectorType::get(shape, type.getElementType(),
                           kept(vector.getScalableDims(), keep));
  auto memref = dyn_cast<MemRefType>(type);
  auto strided =
      memref ? dyn_cast<StridedLayoutAttr>(memref.getLayout()) : nullptr;
  if (strided)
    return MemRefType::get(
        shape, type.getElementType(),
        StridedLayoutAttr::get(type.getContext(), strided.getOffset(),
                               kept(strided.getStrides(), keep)),
        memref.getMemorySpace());
  if (memref && memref.getLayout().isIdentity())
    return MemRefType::get(shape, type.getElementType(),
                           MemRefLayoutAttrInterface(),
                           memref.getMemorySpace());
  return type.clone(shape);
}

/// Keeps the first of the elements.
void refitConstant(arith::ConstantOp constant) {
  auto old = dyn_cast<DenseElementsAttr>(constant.getValue());
  auto type = cast<ShapedType>(constant.getType());
  if (!old || old.getType() == type)
    return;
  SmallVector<Attribute> elements(
      old.value_begin<Attribute>(),
      old.value_begin<Attribute>() +
          (old.isSplat()
               ? 1
               : std::min(type.getNumElements(), old.getNumElements())));
  constant.setValueAttr(DenseElementsAttr::get(type, elements));
}

} // namespace

ShapeModel::ShapeModel(Draft &draft) : draft(draft) {
  for (Operation *op : draft.ops()) {
    for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
      axesOf(value);
    if (!isInTransformDialect(op))
      describeOp(*this, op);
  }
  keepRelationsThatHold();
}

Numbers ShapeModel::numbers() const {
  return llvm::filter_to_vector(
      llvm::seq<Number>(allFacts.size()), [&](Number number) {
        return equal.findLeader(number) == number && facts(number).value;
      });
}

Numbers ShapeModel::axes() const {
  llvm::SetVector<Number, Numbers> leaders;
  for (const auto &[value, axes] : shapes)
    for (Number axis : axes)
      leaders.insert(aligned.findLeader(axis));
  return leaders.takeVector();
}

void ShapeModel::lower(Number number, int64_t value) {
  if (std::optional<int64_t> &known = facts(number).value)
    known = std::min(*known, value);
}

void ShapeModel::drop(Number axis) { dropped.insert(aligned.findLeader(axis)); }

const Tensor *ShapeModel::traced(Value value) {
  if (!trace)
    trace = draft.trace();
  auto found = trace->find(value);
  return found == trace->end() ? nullptr : &found->second;
}

Number ShapeModel::fresh(std::optional<int64_t> value, int64_t least) {
  allFacts.push_back({value, least});
  equal.grow(allFacts.size());
  aligned.grow(allFacts.size());
  return allFacts.size() - 1;
}

Numbers ShapeModel::axesOf(Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type || !type.hasRank())
    return {};
  auto [known, isNew] = shapes.try_emplace(value);
  for (size_t axis = 0; isNew && axis < type.getShape().size(); ++axis) {
    Number number = fresh(type.getDimSize(axis));
    if (type.isDynamicDim(axis)) {
      const Tensor *contents = traced(value);
      facts(number) = {.value = contents ? std::optional(contents->shape[axis])
                                         : std::nullopt,
                       .dynamic = true};
    }
    known->second.push_back(number);
  }
  return known->second;
}

Number ShapeModel::numberOf(Value index, int64_t least) {
  // Each use of a constant can have a constant of its own.
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return fresh(constant, least);
  auto [known, isNew] = indices.try_emplace(index);
  if (isNew) {
    const Tensor *contents =
        index.getType().isIndex() ? traced(index) : nullptr;
    known->second =
        fresh(contents ? std::optional<int64_t>(contents->elements.front())
                       : std::nullopt,
              least);
  }
  // Two lists that share an index do not share an axis.
  Number use = fresh(std::nullopt, least);
  equate(use, known->second);
  return use;
}

void ShapeModel::equate(Number a, Number b) {
  Facts first = facts(a);
  Facts second = facts(b);
  if (first.value && second.value && first.value != second.value)
    return;
  equal.join(a, b);
  facts(a) = {first.value ? first.value : second.value,
              std::max(first.least, second.least),
              first.dynamic || second.dynamic};
}

void ShapeModel::same(Number a, Number b) {
  align(a, b);
  equate(a, b);
}

void ShapeModel::same(ArrayRef<Number> a, ArrayRef<Number> b) {
  for (auto [first, second] : llvm::zip(a, b))
    same(first, second);
}

void ShapeModel::define(Number whole, Numbers parts, Formula formula) {
  relations.push_back({whole, std::move(parts), std::move(formula), true});
}

void ShapeModel::bound(Number whole, Numbers parts, Formula formula) {
  relations.push_back({whole, std::move(parts), std::move(formula), false});
}

Numbers ShapeModel::list(Operation *op, StringRef attribute,
                         OperandRange operands, ArrayRef<Number> axes,
                         int64_t least) {
  List made{op, attribute.str(), {}, !attribute.empty()};
  SmallVector<int64_t> statics =
      attribute.empty()
          ? SmallVector<int64_t>(operands.size(), ShapedType::kDynamic)
          : integersOf(op->getAttr(attribute));
  Numbers numbers;
  unsigned next = operands.empty() ? 0 : operands.getBeginOperandIndex();
  for (int64_t value : statics) {
    if (ShapedType::isStatic(value)) {
      made.entries.push_back({fresh(value, least)});
    } else {
      made.entries.push_back({numberOf(op->getOperand(next), least), next});
      facts(made.entries.back().number).dynamic |= made.hasStaticForm;
      ++next;
    }
    numbers.push_back(made.entries.back().number);
  }
  for (auto [number, axis] : llvm::zip(numbers, axes))
    align(number, axis);
  lists.push_back(std::move(made));
  return numbers;
}

void ShapeModel::dynamicSizes(Operation *op, OperandRange operands) {
  Numbers dynamic;
  for (auto [position, axis] : llvm::enumerate(axesOf(op->getResult(0))))
    if (cast<ShapedType>(op->getResult(0).getType()).isDynamicDim(position))
      dynamic.push_back(axis);
  same(list(op, "", operands, dynamic, 1), dynamic);
  lists.back().hasStaticForm = true;
}

void ShapeModel::entries(Operation *op, StringRef attribute, Numbers axes) {
  afterwards([this, op, attribute, axes = std::move(axes)] {
    for (size_t position = axes.size(); position-- > 0;)
      if (isDropped(axes[position]))
        eraseListEntry(op, attribute, position);
  });
}

SmallVector<int64_t> ShapeModel::renumber(ArrayRef<int64_t> positions,
                                          ArrayRef<Number> axes) const {
  SmallVector<int64_t> left;
  for (int64_t position : positions)
    if (static_cast<size_t>(position) >= axes.size() ||
        !isDropped(axes[position]))
      left.push_back(position - llvm::count_if(axes.take_front(position),
                                               [&](Number axis) {
                                                 return isDropped(axis);
                                               }));
  return left;
}

void ShapeModel::positions(Operation *op, StringRef attribute, Numbers axes) {
  afterwards([this, op, attribute, axes = std::move(axes)] {
    if (SmallVector<int64_t> old = integersOf(op->getAttr(attribute));
        !old.empty())
      setIntegers(op, attribute, renumber(old, axes));
  });
}

int64_t ShapeModel::evaluate(const Relation &relation) const {
  return relation.formula(llvm::map_to_vector(
      relation.parts, [&](Number part) { return valueOf(part); }));
}

void ShapeModel::keepRelationsThatHold() {
  std::erase_if(relations, [&](const Relation &relation) {
    return !isKnown(relation.whole) ||
           !llvm::all_of(relation.parts,
                         [&](Number part) { return isKnown(part); }) ||
           evaluate(relation) > valueOf(relation.whole);
  });
  for (Relation &relation : relations)
    relation.exact &= evaluate(relation) == valueOf(relation.whole);
}

/// Lowers the one part that meets `whole` best, or else takes the first that
/// can fall to its least. False if none can.
bool ShapeModel::lowerParts(const Relation &relation) {
  int64_t limit = valueOf(relation.whole);
  std::optional<std::pair<Number, int64_t>> fallback;
  for (Number part : relation.parts) {
    int64_t old = valueOf(part);
    if (old <= leastOf(part))
      continue;
    auto with = [&](int64_t value) {
      facts(part).value = value;
      return evaluate(relation);
    };
    int64_t low = leastOf(part);
    for (int64_t high = old; high - low > 1;) {
      int64_t middle = std::midpoint(low, high);
      (with(middle) <= limit ? low : high) = middle;
    }
    if (relation.exact ? with(low) == limit : with(low) <= limit)
      return true;
    facts(part).value = old;
    if (!fallback)
      fallback = {part, leastOf(part)};
  }
  if (fallback)
    lower(fallback->first, fallback->second);
  return fallback.has_value();
}

/// Whether it changed a number. Numbers only fall, so repairs come to an end.
bool ShapeModel::repair(const Relation &relation) {
  int64_t needed = evaluate(relation);
  if (needed > valueOf(relation.whole))
    return lowerParts(relation);
  if (!relation.exact || needed == valueOf(relation.whole) ||
      needed < leastOf(relation.whole))
    return false;
  lower(relation.whole, needed);
  return true;
}

void ShapeModel::rewriteValue(Value value, ArrayRef<Number> axes) {
  auto type = cast<ShapedType>(value.getType());
  Shape shape(type.getShape());
  SmallVector<bool> keep;
  for (auto [extent, axis] : llvm::zip(shape, axes)) {
    keep.push_back(!isDropped(axis));
    if (ShapedType::isStatic(extent) || facts(axis).makeStatic)
      extent = valueOf(axis);
  }
  if (Tensor *input = draft.inputOf(value)) {
    Shape extents;
    for (Number axis : axes)
      extents.push_back(isDropped(axis) ? 1 : valueOf(axis));
    *input = resize(*input, extents);
    input->shape = kept(extents, keep);
  }
  value.setType(withShape(type, kept(shape, keep), keep));
  if (auto constant = value.getDefiningOp<arith::ConstantOp>())
    refitConstant(constant);
}

void ShapeModel::rewriteList(const List &list,
                             SmallVectorImpl<unsigned> &unneeded) {
  SmallVector<int64_t> statics;
  for (auto [number, operand] : list.entries) {
    bool isStatic =
        !operand || (list.hasStaticForm && facts(number).makeStatic);
    if (!isDropped(number))
      statics.push_back(isStatic ? valueOf(number) : ShapedType::kDynamic);
    if (!operand)
      continue;
    if (isStatic || isDropped(number)) {
      unneeded.push_back(*operand);
      continue;
    }
    Value index = list.op->getOperand(*operand);
    if (std::optional<int64_t> constant = getConstantIntValue(index);
        constant && constant != valueOf(number))
      list.op->setOperand(
          *operand,
          draft.constant(IntegerAttr::get(index.getType(), valueOf(number)),
                         list.op));
  }
  if (!list.attribute.empty())
    setIntegers(list.op, list.attribute, statics);
}

void ShapeModel::apply() {
  for (Number number = 0; number < allFacts.size(); ++number)
    if (isDropped(number))
      lower(number, leastOf(number));
  while (llvm::count_if(relations, [&](const Relation &relation) {
           return repair(relation);
         }) > 0)
    continue;
  for (const auto &[value, axes] : shapes)
    rewriteValue(value, axes);
  for (auto [index, number] : indices)
    if (Tensor *input = draft.inputOf(index); input && facts(number).value)
      input->elements = {static_cast<uint64_t>(valueOf(number))};
  llvm::MapVector<Operation *, SmallVector<unsigned>> unneeded;
  for (const List &list : lists)
    rewriteList(list, unneeded[list.op]);
  for (auto &[op, operands] : unneeded) {
    llvm::sort(operands, std::greater<>());
    for (unsigned operand : operands)
      eraseOperand(op, operand);
  }
  for (const std::function<void()> &edit : edits)
    edit();
}

} // namespace shapefuzz
