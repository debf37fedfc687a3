#include "device/emulator/dispatch.h"

#include "device/emulator/grid.h"
#include "device/emulator/wave_start.h"

namespace shapefuzz::emulator {
namespace {

namespace hsa = llvm::amdhsa;

/// See Launch::sharesCache. A workgroup of RDNA may span two compute units.
bool sharesCache(Chip chip, const hsa::kernel_descriptor_t &descriptor) {
  return isCdna(chip) ? !(descriptor.compute_pgm_rsrc3 &
                          hsa::COMPUTE_PGM_RSRC3_GFX90A_TG_SPLIT)
                      : !(descriptor.compute_pgm_rsrc1 &
                          hsa::COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE);
}

/// The orders that could show a suspicion to matter, for a launch of so many
/// steps.
std::vector<Order> ordersFor(Doubt doubt, const Launch &launch,
                             uint64_t steps) {
  constexpr Order late = {.isLate = true};
  constexpr Order lateReversed = {.isReversed = true, .isLate = true};
  if (doubt == Doubt::Garbage)
    return {{.swapsGarbage = true}};
  if (doubt == Doubt::Lanes)
    return {{.lastLaneLoses = true}};
  if (doubt == Doubt::Wait)
    return {late, lateReversed};
  std::vector<Order> orders = {{.isReversed = true}};
  if (launch.crossesBarriers)
    llvm::append_values(orders, late, lateReversed);
  constexpr uint64_t stepsToInterleave = 1 << 20, mostInterleavings = 16;
  for (unsigned seed = 1;
       seed <=
       std::clamp<uint64_t>(stepsToInterleave / steps, 1, mostInterleavings);
       ++seed)
    orders.push_back({.interleaving = seed});
  return orders;
}

/// What to report of a failure that came after some suspicions. Garbage may
/// lead to any fault, but a read that races is more often harmless than the
/// cause.
llvm::Error chooseCause(llvm::ArrayRef<Suspicion> suspicions,
                        llvm::Error later) {
  return llvm::handleErrors(std::move(later), [&](const Failure &error) {
    DiagnosisKind kind = error.diagnosis.kind;
    for (const auto &[doubt, diagnosis] : suspicions)
      if (doubt == Doubt::Garbage
              ? kind != DiagnosisKind::Unsupported
              : doubt == Doubt::Waves && kind == DiagnosisKind::Race)
        return llvm::make_error<Failure>(diagnosis);
    return llvm::make_error<Failure>(error.diagnosis);
  });
}

} // namespace

llvm::Error runKernel(GlobalMemory &memory, Module &module,
                      const Kernel &kernel, const Dispatch &dispatch) {
  Chip chip = module.object.chip;
  if (llvm::Error error = checkDispatch(chip, kernel, dispatch))
    return error;
  std::vector<uint8_t> bytes = launchDataOf(kernel, dispatch);
  auto launchData = memory.hold(bytes, /*readOnlyPrefix=*/bytes.size());
  if (!launchData)
    return launchData.takeError();

  Launch launch{memory, module, kernel, dispatch.bindings,
                sharesCache(chip, kernel.descriptor)};
  Grid grid(launch, dispatch, *launchData);
  if (llvm::Error error = grid.run())
    return chooseCause(launch.suspicions, std::move(error));

  for (const Suspicion &suspicion : std::vector(launch.suspicions))
    for (Order order : ordersFor(suspicion.doubt, launch, grid.steps)) {
      launch.order = order;
      launch.journal.undo();
      llvm::Error error = grid.run();
      if (error && suspicion.diagnosis.kind != DiagnosisKind::Race)
        return chooseCause(suspicion, std::move(error));
      if (llvm::errorToBool(std::move(error)) || !launch.journal.isRedone())
        return llvm::make_error<Failure>(suspicion.diagnosis);
    }
  return llvm::Error::success();
}

} // namespace shapefuzz::emulator
