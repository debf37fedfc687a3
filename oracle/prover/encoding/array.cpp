#include "oracle/prover/encoding/array.h"

#include "oracle/prover/logic/congruence.h"
#include "llvm/ADT/STLExtras.h"

namespace shapefuzz::encoding {

Scalar select(Term condition, Scalar ifTrue, Scalar ifFalse) {
  Term poison = select(condition, ifTrue.poison, ifFalse.poison);
  if (ifTrue.poison.is(1) || ifFalse.poison.is(1))
    return {ifTrue.poison.is(1) ? ifFalse.value : ifTrue.value, poison};
  return {select(condition, ifTrue.value, ifFalse.value), poison};
}

Scalar Array::at(TermRange coordinates) const {
  if (coordinates == TermRange(index))
    return element;
  logic::Substitution substitution;
  substitution.set(index, coordinates);
  return element.with(substitution);
}

Term Array::contains(TermRange coordinates) const {
  Terms conditions;
  for (auto [coordinate, size] : llvm::zip(coordinates, sizes))
    conditions.push_back(isBelow(coordinate, size));
  return allOf(*element.value->arena, conditions);
}

Term Array::hasElements() const {
  return allOf(*element.value->arena,
               llvm::map_to_vector(sizes, logic::isPositive));
}

bool isStatic(TermRange sizes) {
  return llvm::all_of(sizes,
                      [](Term size) { return size.constant().has_value(); });
}

Term linearize(logic::Arena &arena, TermRange coordinates, TermRange sizes) {
  Term position = arena.number(0);
  for (auto [coordinate, size] : llvm::zip(coordinates, sizes))
    position = position * size + coordinate;
  return position;
}

Terms delinearize(Term position, TermRange sizes) {
  Terms coordinates(sizes.size(), position);
  for (size_t dim = sizes.size(); dim > 1; --dim) {
    coordinates[dim - 1] = floorMod(position, sizes[dim - 1]);
    position = coordinates[0] = floorDiv(position, sizes[dim - 1]);
  }
  return coordinates;
}

Violation Violation::between(Scalar expected, Scalar actual) {
  Term defined = !expected.poison;
  if (defined.is(0))
    return when(defined);
  Term poisoned =
      expected.poison == actual.poison ? defined.number(0) : actual.poison;
  Term exact = defined && (poisoned || !equal(expected.value, actual.value));
  if (!exact->hasApply)
    return when(exact);
  if (poisoned->hasApply)
    poisoned = mayDiffer(expected.poison, actual.poison);
  Terms possible = conjunctsOf(defined);
  llvm::erase_if(possible, [](Term part) { return part->hasApply; });
  possible.push_back(poisoned || mayDiffer(expected.value, actual.value));
  return {exact, allOf(*exact->arena, possible)};
}

} // namespace shapefuzz::encoding
