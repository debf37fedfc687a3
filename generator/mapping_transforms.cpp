#include "generator/transform_script.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr int64_t kWarpSize = 32;

template <typename... Mappings>
bool isMappedTo(Operation *op) {
  auto loop = dyn_cast<scf::ForallOp>(op);
  return loop && loop.getNumResults() == 0 && loop.getMapping() &&
         ShapedType::isStaticShape(loop.getStaticUpperBound()) &&
         llvm::all_of(*loop.getMapping(), llvm::IsaPred<Mappings...>);
}

/// Each id runs whatever lies beside the loops.
template <typename... Mappings>
bool holdsOnlyLoops(Region &region) {
  return region.hasOneBlock() &&
         llvm::all_of(region.front().without_terminator(), [](Operation &op) {
           return isMappedTo<Mappings...>(&op) || isPure(&op);
         });
}

/// The sizes along x, y and z, with some to spare, that each of `loops` fits.
Shape drawSizesFor(Choices &choose, ArrayRef<scf::ForallOp> loops) {
  Shape sizes(3, 1);
  int64_t total = 1;
  int64_t lanes = 1;
  for (scf::ForallOp loop : loops) {
    int64_t unit = isMappedTo<gpu::GPUWarpMappingAttr>(loop) ? kWarpSize : 1;
    lanes = std::max(lanes, unit);
    total = std::max(total, unit * product(loop.getStaticUpperBound()));
    for (auto [mapping, trips] :
         llvm::zip(loop.getDeviceMappingAttrs(), loop.getStaticUpperBound()))
      if (int64_t dim = mapping.getRelativeIndex(); !mapping.isLinearMapping())
        sizes[dim] = std::max(sizes[dim], trips * (dim == 0 ? unit : 1));
  }
  for (int64_t &size : sizes)
    size += choose.chance(25);
  sizes[0] = llvm::alignTo(sizes[0], lanes);
  while (product(sizes) < total)
    if (int64_t dim = choose.below(3); dim == 0)
      sizes[dim] += lanes;
    else
      ++sizes[dim];
  return sizes;
}

} // namespace

bool holdsMappedLoops(Operation *op) {
  auto launch = dyn_cast<gpu::LaunchOp>(op);
  if (!launch || !llvm::all_of(op->getOperands(), isOneInteger) ||
      !holdsOnlyLoops<gpu::GPUBlockMappingAttr>(launch.getBody()))
    return false;
  auto loops = launch.getBody().getOps<scf::ForallOp>();
  return llvm::hasSingleElement(loops) &&
         holdsOnlyLoops<gpu::GPUThreadMappingAttr, gpu::GPUWarpMappingAttr>(
             (*loops.begin()).getRegion());
}

void mapLoopsToIds(TransformScript &script, Operation *launch) {
  Choices &choose = script.choose;
  scf::ForallOp blocks = *launch->getRegion(0).getOps<scf::ForallOp>().begin();
  std::string grid =
      choose.chance(50)
          ? ""
          : " grid_dims = " + listOf(drawSizesFor(choose, blocks));
  Handle mapped = script.apply("gpu.map_forall_to_blocks " +
                               script.match(launch) + grid)[0];
  script.adds |= holds::AffineIndices | holds::Branches;
  if (choose.chance(10))
    return;
  Shape threads =
      drawSizesFor(choose, llvm::to_vector(blocks.getOps<scf::ForallOp>()));
  script.apply("gpu.map_nested_forall_to_threads " + mapped +
               " block_dims = " + listOf(threads));
  script.adds |= holds::Barriers;
}

} // namespace shapefuzz
