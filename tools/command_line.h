#pragma once

#include "tools/flags.h"

namespace shapefuzz {

struct Command {
  const char *name;
  const char *job;
  void (*describe)(CLI::App &, Arguments &);
  CommandResult (*run)(const Arguments &);
  std::vector<std::string> examples;
};

/// Gives `app` every command with its flags. Parsing then fills in `arguments`,
/// and sets `chosen` if there was a command.
void describeCommandLine(CLI::App &app, Arguments &arguments,
                         const Command *&chosen);

/// Gives `app` the flags of shapefuzz-fuzzer that are not libFuzzer's.
void describeFuzzerCommandLine(CLI::App &app, Arguments &arguments);

} // namespace shapefuzz
