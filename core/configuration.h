#pragma once

#include "core/chip.h"
#include "core/lowering.h"

#include <string>
#include <vector>

namespace shapefuzz {

/// What a compiler generates code for.
struct Backend {
  /// Nothing for the CPU, and for a GPU that the emulator lacks.
  std::optional<Chip> chip = Chip{};
  /// The name of such a GPU, for which there is no device.
  std::string otherChip;

  bool isHost() const { return !chip && otherChip.empty(); }
  auto operator<=>(const Backend &) const = default;
};
inline const Backend kHost{std::nullopt};

/// Each emulated chip, and then the host.
std::vector<Backend> allBackends();

/// The spellings of `--chip`.
llvm::StringRef toString(const Backend &backend);
std::optional<Backend> parseBackend(llvm::StringRef text);

/// Whether a target without a pipeline of its own compiles for it.
bool isOwnChip(const Backend &backend);

/// How far a compiler takes a program.
enum class Depth {
  /// To the end of dispatch creation. The result is interpreted.
  Dispatches,
  /// To a module, which is run.
  Module,
};

/// How to steer a compiler that has a pipeline of its own.
struct Configuration {
  Backend backend;
  Depth depth = Depth::Module;
  /// As on the compiler's command line. Each may be left out.
  std::vector<std::string> flags;
  /// Without it, the compiler's heuristics choose.
  std::optional<Lowering> lowering;

  bool operator==(const Configuration &) const = default;
};

} // namespace shapefuzz
