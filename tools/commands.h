#pragma once

#include "core/verdict.h"
#include "fuzz/workers/watchdog.h"
#include "targets/target_options.h"

namespace shapefuzz {

enum class ExitStatus { Fine = 0, Finding = 1, BadInput = 2, NoConclusion = 3 };

inline ExitStatus exitStatusOf(Verdict verdict) {
  if (verdict == Verdict::Pass)
    return ExitStatus::Fine;
  return isFinding(verdict) ? ExitStatus::Finding : ExitStatus::NoConclusion;
}

/// The flags that choose the compiler under test.
struct TargetArguments {
  TargetKind kind = TargetKind::Gpu;
  Chip chip = Chip::Gfx942;
  DeviceChoice device = DeviceChoice::Auto;
  std::string pipeline;
  std::optional<std::string> passes;
  std::string tool;
  std::vector<std::string> faults;
  std::chrono::seconds passLimit = kDefaultPassLimit;
};

/// The command line. Each command reads the part that it has flags for.
struct Arguments {
  TargetArguments target;
  std::string file;
  std::string afterFile;
  std::string function = "main";
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::optional<std::string> folder;
  std::optional<uint64_t> seed;
  std::optional<std::chrono::duration<double>> time;
  std::optional<uint64_t> runs;
  uint64_t count = 1;
  unsigned jobs = 1;
  bool json = false;
};

/// An error with a verdict ends the program with that verdict's status; any
/// other means bad usage or bad input.
using CommandResult = llvm::Expected<ExitStatus>;

CommandResult fuzzCommand(const Arguments &arguments);
CommandResult genCommand(const Arguments &arguments);
CommandResult evalCommand(const Arguments &arguments);
CommandResult checkCommand(const Arguments &arguments);
CommandResult proveCommand(const Arguments &arguments);
CommandResult doctorCommand(const Arguments &arguments);

} // namespace shapefuzz
