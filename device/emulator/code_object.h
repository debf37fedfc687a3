#pragma once

#include "core/chip.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/Error.h"

namespace shapefuzz::emulator {

/// In threads.
inline constexpr uint32_t largestWorkgroup = 1024;

struct KernelArgument {
  /// As the metadata spells it, such as "hidden_block_count_x".
  std::string kind;
  uint32_t offset = 0;
  uint32_t size = 0;

  bool isHidden() const { return kind.starts_with("hidden_"); }
};

struct Kernel {
  std::string name;
  llvm::amdhsa::kernel_descriptor_t descriptor;
  /// Offset of the first instruction in the image.
  uint64_t entry = 0;
  /// All lie within `argumentBytes`.
  std::vector<KernelArgument> arguments;
  uint32_t argumentBytes = 0;
  uint32_t maxThreads = 0;

  unsigned waveSize() const {
    return descriptor.kernel_code_properties &
                   llvm::amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32
               ? 32
               : 64;
  }
};

/// A place in the image that holds the image's address plus `addend`.
struct Relocation {
  uint64_t offset;
  uint64_t addend;
};

/// A linked ELF file, checked so that every offset in it is within `image`.
struct CodeObject {
  /// HIP passes no length: the file is taken to end with its section table.
  static llvm::Expected<CodeObject> parse(const void *file);

  Chip chip;
  /// The segments, as they lie in memory.
  std::vector<uint8_t> image;
  uint64_t codeBegin = 0;
  uint64_t codeEnd = 0;
  uint64_t firstWritable = 0;
  std::vector<Relocation> relocations;
  llvm::StringMap<Kernel> kernels;
};

} // namespace shapefuzz::emulator
