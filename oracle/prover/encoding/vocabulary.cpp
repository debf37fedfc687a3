#include "oracle/prover/encoding/vocabulary.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace shapefuzz::encoding {

std::optional<ElementType> encodedElementOf(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return tensor.getEncoding() ? std::nullopt
                                : ElementType::of(tensor.getElementType());
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.isScalable() ? std::nullopt
                               : ElementType::of(vector.getElementType());
  if (auto memref = dyn_cast<MemRefType>(type))
    return ElementType::of(memref.getElementType());
  return ElementType::of(type);
}

Term Vocabulary::counter(unsigned role, Term count) {
  Term &counter = counters[{role, count->id}];
  if (!counter.get()) {
    counter = freshCounter(count);
    if (!counter.constant())
      counts[counter->symbol] = count;
  }
  return counter;
}

Term Vocabulary::freshCounter(Term count) {
  return arena.variable(arena.newSymbol(), {0, logic::powerOfTwo(64)}, count);
}

Terms Vocabulary::indexOf(TermRange sizes) {
  Terms index;
  for (auto [dim, size] : llvm::enumerate(sizes))
    index.push_back(counter(dim, size));
  return index;
}

Array Vocabulary::makeArray(TermRange sizes,
                            function_ref<Scalar(TermRange)> elementAt) {
  Array array{Terms(sizes), indexOf(sizes)};
  array.element = elementAt(array.index);
  return array;
}

Array Vocabulary::constant(Attribute attribute) {
  ElementType type = *encodedElementOf(cast<TypedAttr>(attribute).getType());
  auto valueOf = [&](Attribute scalar) {
    APInt bits = type.isFloat()
                     ? cast<FloatAttr>(scalar).getValue().bitcastToAPInt()
                     : cast<IntegerAttr>(scalar).getValue();
    return fromBits(bits.getZExtValue(), type);
  };
  auto dense = dyn_cast<DenseElementsAttr>(attribute);
  if (!dense)
    return makeScalar(Scalar::of(arena.number(valueOf(attribute))));
  Terms sizes;
  for (int64_t size : dense.getType().getShape())
    sizes.push_back(arena.number(size));
  std::vector<Int> entries;
  if (dense.isSplat())
    entries.push_back(valueOf(dense.getSplatValue<Attribute>()));
  else if (dense.empty())
    entries.push_back(0);
  else
    llvm::append_range(entries,
                       llvm::map_range(dense.getValues<Attribute>(), valueOf));
  return makeArray(sizes, [&](TermRange index) {
    return Scalar::of(
        arena.lookup(std::move(entries), linearize(arena, index, sizes)));
  });
}

/// What the other sizes may multiply to, if all together may reach `room`.
static Int roomBeside(Int size, Int room) {
  return size > 0 ? std::max<Int>(room / size, 1) : room;
}

Terms Vocabulary::unknownSizes(Type type, Int limit) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || !encodedElementOf(type))
    return {};
  Int room = kMaxElements;
  for (int64_t size : shaped.getShape())
    room = roomBeside(size, room);
  Terms sizes;
  for (int64_t size : shaped.getShape())
    sizes.push_back(
        ShapedType::isStatic(size)
            ? arena.number(size)
            : arena.variable(arena.newSymbol(), {0, std::min(limit, room)}));
  limitProducts(sizes);
  return sizes;
}

void Vocabulary::limitProducts(TermRange sizes) {
  constexpr size_t kMaxProducts = 64;
  Int room = kMaxElements;
  for (Term size : sizes)
    room = roomBeside(size.constant().value_or(0), room);
  Terms products{arena.number(1)};
  for (Term size : sizes) {
    if (size.constant())
      continue;
    noteAssumption(kSizeAssumption);
    for (size_t next = 0, known = products.size();
         next < known && known < kMaxProducts; ++next) {
      products.push_back(products[next] * size);
      arena.assumeAtMost(products.back(), room);
    }
  }
}

Term Vocabulary::atLastValues(Term fact) {
  logic::Substitution last;
  for (Term node : nodesOf(fact))
    if (node->kind == logic::Kind::Variable)
      if (auto found = counts.find(node->symbol); found != counts.end())
        last.set(node, last(found->second) - 1);
  return last(fact);
}

Array Vocabulary::unknownElements(ElementType type, TermRange sizes,
                                  unsigned symbol) {
  return makeArray(sizes, [&](TermRange index) {
    if (sizes.empty())
      return Scalar::of(arena.variable(symbol, rangeOf(type)));
    Terms arguments =
        isStatic(sizes) ? Terms{linearize(arena, index, sizes)} : Terms(index);
    return Scalar::of(arena.apply(symbol, arguments, rangeOf(type)));
  });
}

Array Vocabulary::unknownValue(Type type, TermRange sizes) {
  if (isa<MemRefType>(type) && encodedElementOf(type))
    return newBuffer(sizes);
  // A value of a type that is not encoded is only ever compared.
  ElementType element = encodedElementOf(type).value_or(ElementType{});
  Array array = unknownElements(element, sizes, arena.newSymbol());
  array.element.poison =
      unknownElements({.width = 1}, sizes, arena.newSymbol()).element.value;
  return array;
}

Array Vocabulary::newBuffer(TermRange sizes) {
  Array view = makeArray(sizes, [&](TermRange index) {
    return Scalar::of(linearize(arena, index, sizes));
  });
  view.buffer = buffers++;
  return view;
}

Term Vocabulary::namedVariable(const std::string &name, Range range) {
  Term &variable = namedVariables[name];
  if (!variable.get())
    variable = arena.variable(arena.newSymbol(), range);
  return variable;
}

} // namespace shapefuzz::encoding
