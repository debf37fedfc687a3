#pragma once

#include "device/emulator/in_flight.h"

namespace shapefuzz::emulator {

/// What the waves of a workgroup share.
struct Workgroup {
  Launch &launch;
  std::unique_ptr<Region> shared;
  std::vector<std::unique_ptr<Wave>> waves;
  std::array<uint32_t, 3> id = {};
  /// How many more steps the waves may take, all together. An instruction is
  /// one, or several if it is slow to emulate, so that any endless loop is
  /// stopped about as soon.
  int64_t stepsLeft = 0;
};

/// A wave that reads uninitialised memory gets a twin: a second set of
/// registers that reads other garbage there and runs the same instructions.
/// Bits in which the two differ depend on that memory, as a matter of fact, so
/// no instruction needs a rule for which of its inputs count.
class Wave {
public:
  enum class State { Running, AtBarrier, Ended, Failed };

  Wave(Workgroup &workgroup, unsigned index, std::unique_ptr<Region> scratch)
      : workgroup(workgroup), scratch(std::move(scratch)), index(index) {}

  /// Readies the wave for another workgroup. Registers start as garbage, so
  /// that reading one is neither right by luck nor dependent on earlier
  /// workgroups.
  void restart();
  /// Runs to the next barrier, to the end, to a failure, or until its turn is
  /// over.
  void run();

  Launch &launch() const { return workgroup.launch; }

  /// Stops the wave, and says where it was. Only the first failure counts.
  void fail(DiagnosisKind kind, const llvm::Twine &what,
            std::optional<unsigned> lane = std::nullopt,
            std::optional<uint64_t> address = std::nullopt);
  /// As `fail`, but the wave goes on.
  void suspect(Doubt doubt, const llvm::Twine &what,
               std::optional<unsigned> lane = std::nullopt,
               std::optional<uint64_t> address = std::nullopt);
  /// Suspects that `use`, such as "an address", depends on uninitialised data.
  void suspectUninitialised(llvm::StringRef use, std::optional<unsigned> lane,
                            std::optional<uint64_t> address = std::nullopt);
  /// The kernel, the current instruction, the workgroup, the wave and the lane.
  std::string describePlace(std::optional<unsigned> lane) const;

  /// Calls `body` with the registers, then with the twin's if there is one.
  template <typename Body>
  void withEachRegisters(Body body) {
    body(registers);
    if (twin)
      body(*twin);
  }
  void ensureTwin();
  uint64_t scratchPerLane() const {
    return scratch->size() >> std::countr_zero(registers.waveSize);
  }
  /// The read that a register's uninitialised bits came from.
  Origin &originOf(const Operand &operand, unsigned part = 0) {
    return origins[operand.isVector()][operand.index + part];
  }

  Workgroup &workgroup;
  /// The private memory of every lane, one after the other.
  const std::unique_ptr<Region> scratch;
  const unsigned index;
  State state = State::Running;
  /// In an interleaved run: how many contended accesses it may still make.
  unsigned turn = 0;
  Diagnosis diagnosis;
  InFlight inFlight{*this};
  Registers registers;
  std::unique_ptr<Registers> twin;
  /// Stands in where no register has an origin, as with SCC.
  Origin latestOrigin = Origin::NeverWritten;

private:
  Diagnosis diagnose(DiagnosisKind kind, const llvm::Twine &what,
                     std::optional<unsigned> lane,
                     std::optional<uint64_t> address) const;
  void execute(const Instruction &instruction);
  /// For an instruction that has `uses` before their wait.
  void executeEarly(const Instruction &instruction,
                    llvm::ArrayRef<InFlight::EarlyUse> uses);
  void computeWithTwin(const Instruction &instruction);
  Origin originOfOperands(const Instruction &instruction);

  const Instruction *current = nullptr;
  uint64_t currentPc = 0;
  std::array<std::array<Origin, Registers::fileSize>, 2> origins{};
};

} // namespace shapefuzz::emulator
