#pragma once

#include "tools/flags.h"

namespace shapefuzz {

/// One run of `shapefuzz`.
struct Invocation {
  /// As they were typed, without the program's name.
  std::vector<std::string> words;
  /// Parsing sets the rest, if it finds a command.
  std::function<CommandResult()> run;
  bool json = false;
  bool gitBisect = false;
};

/// The commands and flags of `shapefuzz`.
void describeCommandLine(CLI::App &app, Invocation &invocation);

/// The flags of `shapefuzz-fuzzer` that are not libFuzzer's.
void describeFuzzerCommandLine(CLI::App &app, FuzzerArguments &arguments);

} // namespace shapefuzz
