#pragma once

#include "device/emulator/failure.h"
#include "device/emulator/region.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace shapefuzz::emulator {

/// Flat addresses with these upper halves are in LDS and in scratch.
inline constexpr uint64_t sharedAperture = uint64_t{1} << 48;
inline constexpr uint64_t privateAperture = uint64_t{2} << 48;

/// The device's allocations. Each starts in the middle of 32 GiB of addresses
/// of its own, so no 32-bit offset leads from one into another. Device
/// addresses are not host pointers.
class GlobalMemory {
public:
  struct Release {
    GlobalMemory *memory;
    uint64_t address;
    void operator()(Region *) const { memory->release(address); }
  };
  /// An allocation that the emulator makes for itself.
  struct Owned : std::unique_ptr<Region, Release> {
    using unique_ptr::unique_ptr;
    uint64_t address() const { return get_deleter().address; }
  };

  llvm::Expected<uint64_t> allocate(uint64_t bytes);
  /// See Region::createSparse. It may have up to 16 GiB.
  llvm::Expected<uint64_t>
  allocateSparse(uint64_t bytes, std::vector<Region::Stretch> stretches);
  /// Allocates a copy of `bytes`.
  llvm::Expected<Owned> hold(llvm::ArrayRef<uint8_t> bytes,
                             uint64_t readOnlyPrefix);
  /// Makes an allocation of the host's own bytes, until `release`.
  llvm::Error map(llvm::MutableArrayRef<uint8_t> hostBytes);
  /// The device's address for a mapped byte of the host.
  std::optional<uint64_t> findMapped(const void *hostByte) const;
  /// False if no allocation starts there.
  bool release(uint64_t address);

  /// Where the allocation nearest to an address starts, if there is one.
  static uint64_t baseOf(uint64_t address) {
    return address >> windowBits << windowBits | uint64_t{1}
                                                     << (windowBits - 1);
  }
  /// Null where there is no allocation.
  Region *find(uint64_t base);
  /// Says where an address lies that is in no allocation.
  std::string describeMiss(uint64_t address) const;

  llvm::Error upload(uint64_t to, llvm::ArrayRef<uint8_t> bytes);
  /// Returns a diagnosis for each stretch of uninitialised bytes.
  llvm::Expected<std::vector<Diagnosis>>
  download(uint64_t from, llvm::MutableArrayRef<uint8_t> bytes) const;
  /// A copy to mapped memory is a download. Elsewhere uninitialised bytes stay
  /// so.
  llvm::Expected<std::vector<Diagnosis>> copy(uint64_t to, uint64_t from,
                                              uint64_t bytes);
  llvm::Error fill(uint64_t to, llvm::ArrayRef<uint8_t> pattern,
                   uint64_t count);

  /// Remembers a read of memory that was never written.
  Origin addOrigin(std::string description);
  std::string describe(Origin origin) const;

  /// Orders every access so far before all that follow.
  void beginLaunch();
  Clock clock;

private:
  static constexpr unsigned windowBits = 35;

  struct Allocation {
    /// Mapped memory gets its region when a kernel first touches it. Most is
    /// only ever copied, and a region takes 16 times the address space.
    std::unique_ptr<Region> region;
    uint64_t size = 0;
    uint8_t *hostBytes = nullptr;
  };

  llvm::Expected<uint64_t> place(Allocation allocation);
  llvm::Expected<const Allocation &> findRange(uint64_t address,
                                               uint64_t bytes) const;

  std::map<uint64_t, Allocation> allocations;
  uint64_t nextWindow = 0;
  std::vector<std::string> origins;
  size_t nextOrigin = 0;
};

} // namespace shapefuzz::emulator
