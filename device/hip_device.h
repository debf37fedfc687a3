#pragma once

#include "core/chip.h"
#include "core/kernel_launcher.h"

#include <memory>

namespace shapefuzz {

/// Loads a HIP library and opens a device that runs code objects for `chip`.
/// The emulator is `../lib/shapefuzz/libamdhip64.so` from the running program.
/// Of several GPUs of that chip it takes the one at `slot`, counted round.
/// Fails with a plain error that names the cause when there is no such device.
///
/// A real HIP runtime does not survive `fork`, so call this in the process that
/// will launch. Several devices may be open at once, from one thread.
llvm::Expected<std::unique_ptr<KernelLauncher>>
openDevice(DeviceChoice choice, Chip chip, unsigned slot = 0);

} // namespace shapefuzz
