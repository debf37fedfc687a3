#pragma once

#include "core/chip.h"

#include <string>
#include <vector>

namespace shapefuzz {

/// What a compiler generates code for.
enum class Backend { Gfx942, Gfx1100, Cpu };

/// The spellings of `--chip`.
llvm::StringRef toString(Backend backend);
std::optional<Backend> parseBackend(llvm::StringRef text);
Backend backendFor(Chip chip);
/// Nothing for the CPU.
std::optional<Chip> chipOf(Backend backend);

/// How far a compiler takes a program.
enum class Depth {
  /// To the end of dispatch creation. The result is interpreted.
  Dispatches,
  /// To a module, which is run.
  Module,
};

/// How to steer a compiler that has a pipeline of its own.
struct Configuration {
  Backend backend = Backend::Gfx942;
  Depth depth = Depth::Module;
  /// As on the compiler's command line. Each may be left out.
  std::vector<std::string> flags;

  bool operator==(const Configuration &) const = default;
};

} // namespace shapefuzz
