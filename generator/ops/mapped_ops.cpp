// Loops that name the blocks and threads that are to run them.

#include "generator/ops/arithmetic.h"
#include "generator/ops/launches.h"
#include "generator/ops/ops.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Of the loops in one block, at most.
constexpr int64_t kTrips = 27;

Shape drawTrips(ProgramBuilder &b, int64_t most) {
  Shape trips(b.choose.pick({1, 2, 2, 3}));
  for (int64_t &size : trips)
    size = b.choose.between(1, most);
  return trips;
}

template <typename Mapping>
scf::ForallOp buildMappedLoop(ProgramBuilder &b, ArrayRef<int64_t> trips) {
  auto first =
      b.choose.chance(40) ? gpu::MappingId::LinearDim0 : gpu::MappingId::DimX;
  SmallVector<Attribute> mapping;
  // Ids are mostly the first ones.
  for (int64_t dim : b.choose.chance(20) ? b.choose.subset(3, trips.size())
                                         : b.choose.permutation(trips.size()))
    mapping.push_back(b.getAttr<Mapping>(
        static_cast<gpu::MappingId>(llvm::to_underlying(first) + dim)));
  return scf::ForallOp::create(b, getAsIndexOpFoldResult(b.getContext(), trips),
                               {}, b.getArrayAttr(mapping));
}

} // namespace

void addMappedLoops(ProgramBuilder &b) {
  Shape grid = drawTrips(b, 2);
  Type type = b.drawElementType();
  Value source = addBuffer(b, {product(grid), kTrips}, type);
  Value target = addBuffer(b, {product(grid), kTrips}, type);
  gpu::LaunchOp launch = buildLaunch(b, {}, {});
  ProgramBuilder::Scope ofLaunch(b, &launch.getBody().front());
  {
    auto blocks = buildMappedLoop<gpu::GPUBlockMappingAttr>(b, grid);
    ProgramBuilder::Scope ofBlock(b, blocks.getBody());
    Value block = buildRank(b, blocks.getInductionVars(), grid);
    for (int count = b.choose.pick({1, 2, 2, 3}); count > 0; --count) {
      // All lanes of a warp run its iteration, so that must not accumulate.
      bool isByWarp = b.choose.chance(15);
      Shape trips = drawTrips(b, isByWarp ? 2 : 3);
      scf::ForallOp loop =
          isByWarp ? buildMappedLoop<gpu::GPUWarpMappingAttr>(b, trips)
                   : buildMappedLoop<gpu::GPUThreadMappingAttr>(b, trips);
      ProgramBuilder::Scope ofThread(b, loop.getBody());
      Value own = buildRank(b, loop.getInductionVars(), trips);
      Value value = loadFrom(b, source, {block, drawNeighbour(b, own, kTrips)});
      if (!isByWarp)
        value =
            combine(b, Combiner::Add, value, loadFrom(b, target, {block, own}));
      storeTo(b, value, target, {block, own});
      std::swap(source, target);
    }
  }
  gpu::TerminatorOp::create(b);
}

} // namespace shapefuzz
