#include "generator/ops/contraction_draft.h"
#include "generator/ops/ops.h"

namespace shapefuzz {

using namespace mlir;

constexpr Layout kMatmul = {"matmul", {"mk", "kn", "mn"}, 8};
constexpr Layout kBatchMatmul = {"batch_matmul", {"bmk", "bkn", "bmn"}, 3};

constexpr Layout kContractions[] = {
    kMatmul,
    kBatchMatmul,
    {"batch_reduce_matmul", {"bmk", "bkn", "mn"}},
    {"matvec", {"mk", "k", "m"}},
    {"vecmat", {"k", "kn", "n"}},
    {"batch_matvec", {"bmk", "bk", "bm"}},
    {"batch_vecmat", {"bk", "bkn", "bn"}},
    {"dot", {"k", "k", ""}},
    {"mmt4d", {"mkac", "nkbc", "mnab"}},
    {"contract", {"mak", "kn", "man"}},
    {"contract", {"mkc", "ckn", "nm"}},
    {"", {"m", "n", "mn"}}};

void addContraction(ProgramBuilder &b) {
  ContractionDraft(b, b.choose.pickWeighted(kContractions)).buildOnPool();
}

void addDenseLayer(ProgramBuilder &b) {
  ContractionDraft(b, b.choose.pickWeighted(kContractions)).buildLayer();
}

constexpr Layout kGemms[] = {kMatmul,
                             kBatchMatmul,
                             {"batch_reduce_matmul", {"bmk", "bkn", "mn"}},
                             {"contract", {"mk", "nk", "mn"}, 3},
                             {"contract", {"amk", "kn", "amn"}},
                             {"contract", {"mck", "ckn", "nm"}}};

void addGemm(ProgramBuilder &b) {
  ContractionDraft(b, b.choose.pickWeighted(kGemms))
      .buildLayer(b.style.isProduction ? Scale::Production : Scale::Matrix);
}

static Shape drawMatrixSizes(Choices &choose) {
  if (choose.chance(1)) {
    Shape sizes = {choose.pick({255, 128, 65}), choose.pick({513, 256, 130}),
                   choose.between(1, 4)};
    choose.shuffle(sizes);
    return sizes;
  }
  bool aligned = !choose.chance(60);
  Shape sizes(3);
  for (int64_t &size : sizes)
    size = aligned || choose.chance(25)
               ? choose.pick({16, 16, 16, 32})
               : choose.between(1, choose.pick({9, 20, 36}));
  return sizes;
}

void addMatrixMultiply(ProgramBuilder &b) {
  Shape sizes = drawMatrixSizes(b.choose);
  bool batched = product(sizes) <= 4096 && b.choose.chance(10);
  ContractionDraft draft(b, batched ? kBatchMatmul : kMatmul);
  draft.sizes = {{'b', 2}, {'m', sizes[0]}, {'n', sizes[1]}, {'k', sizes[2]}};
  Type type =
      b.choose.pick<Type>({b.getF16Type(), b.getF16Type(), b.getF32Type(),
                           b.getBF16Type(), b.getI8Type()});
  draft.build(b.choose.chance(50) ? draft.drawForm() : Form::Named, type,
              widened(b, type));
}

} // namespace shapefuzz
