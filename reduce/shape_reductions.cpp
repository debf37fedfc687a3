#include "reduce/reductions.h"
#include "reduce/shape_model.h"

namespace shapefuzz {

using namespace mlir;
using Number = ShapeModel::Number;

namespace {

void editEach(ShapeModel &model, ArrayRef<Number> chosen,
              function_ref<void(Number)> edit) {
  llvm::for_each(chosen, edit);
  if (!chosen.empty())
    model.apply();
}

} // namespace

void dropAxes(Draft &draft, Sites &sites) {
  ShapeModel model(draft);
  editEach(model, sites.take(model.axes(), [](Number) { return true; }),
           [&](Number axis) { model.drop(axis); });
}

void makeStatic(Draft &draft, Sites &sites) {
  ShapeModel model(draft);
  editEach(model,
           sites.take(model.numbers(),
                      [&](Number number) { return model.isDynamic(number); }),
           [&](Number number) { model.makeStatic(number); });
}

void minimizeExtents(Draft &draft, Sites &sites) {
  ShapeModel model(draft);
  editEach(model,
           sites.take(model.numbers(),
                      [&](Number number) {
                        return model.valueOf(number) > model.leastOf(number);
                      }),
           [&](Number number) { model.lower(number, model.leastOf(number)); });
}

void shrinkExtents(Draft &draft, Sites &sites) {
  ShapeModel model(draft);
  for (Number number : model.numbers())
    for (int64_t smaller :
         smallerNumbers(model.valueOf(number), model.leastOf(number) + 1))
      if (sites.take()) {
        model.lower(number, smaller);
        return model.apply();
      }
}

void dropLayouts(Draft &draft, Sites &sites) {
  if (!draft.tested())
    return;
  auto chosen = sites.take(
      draft.tested()->getRegion(0).getArguments(), [](Value argument) {
        auto type = dyn_cast<MemRefType>(argument.getType());
        return type &&
               (!type.getLayout().isIdentity() || type.getMemorySpace());
      });
  if (chosen.empty())
    return;
  ShapeModel model(draft);
  for (Value argument : chosen) {
    auto type = cast<MemRefType>(argument.getType());
    argument.setType(MemRefType::get(type.getShape(), type.getElementType()));
  }
  model.apply();
}

} // namespace shapefuzz
