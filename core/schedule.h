#pragma once

#include "core/configuration.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace shapefuzz {

/// One run of one pass.
struct Step {
  /// The name on mlir-opt's command line, without dashes.
  std::string pass;
  /// As in a pipeline string, without the braces: "top-down=false sizes=2,3".
  std::string options;
  /// The ops below the top module that the pass is nested in, outermost first.
  /// A pass that is tied to one op nests by itself, as in mlir-opt.
  std::vector<std::string> anchors;

  /// "gpu.module(canonicalize{top-down=false})".
  std::string str() const;
  bool operator==(const Step &) const = default;
};

/// Whether only `shapefuzz-opt` has the pass.
inline bool isOwnPass(llvm::StringRef pass) { return pass.starts_with("sf-"); }

/// What the compiler under test is asked to do with a program.
struct Schedule {
  /// The pipeline that it was drawn from; empty for a user's own.
  std::string pipeline;
  std::vector<Step> steps;
  /// In place of steps, for a compiler that has a pipeline of its own.
  std::optional<Configuration> configuration;

  /// Reads mlir-opt's flags ("--canonicalize --cse") or a pipeline string. It
  /// does not look the passes up.
  static llvm::Expected<Schedule> parse(llvm::StringRef text);
  /// A pipeline string for `--pass-pipeline`, which `parse` reads back.
  std::string str() const;
  bool operator==(const Schedule &) const = default;
};

} // namespace shapefuzz
