#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace shapefuzz {

/// One decision of the generator.
struct Choice {
  /// What was drawn, as a fraction of 2^64.
  uint64_t bits = 0;
  /// How many alternatives there were, and which the bits took.
  uint32_t count = 1;
  uint32_t taken = 0;

  bool operator==(const Choice &) const = default;
};

/// What a passage decides. The numbers are stored in corpus files.
enum class Topic : uint8_t {
  // The program.
  Style,
  Workload,
  Op,
  Results,
  Edit,
  // The schedule.
  Pipeline,
  Stage,
  Plan,
  Step,
  OpTransform,
  FunctionTransform,
};

inline bool isAboutProgram(Topic topic) { return topic < Topic::Pipeline; }

/// The choices behind one op, one pass or the like. A change to one passage
/// leaves what the others decide alone.
struct Passage {
  Topic topic = Topic::Style;
  /// Stands for the op or pass that it chose, which it then chooses again
  /// wherever that is allowed. Zero leaves it to the choices.
  uint32_t subject = 0;
  std::vector<Choice> choices;

  bool operator==(const Passage &) const = default;
};

/// A user's function, as the start of a case.
struct SeedProgram {
  /// A module with the function and all that it refers to.
  std::string text;
  std::string function;
  /// The passes that its file names, as a pipeline string.
  std::string passes;
  /// It runs under just these. Otherwise they are hints for drawn schedules.
  bool keepsPasses = false;

  bool operator==(const SeedProgram &) const = default;
};

/// A case as whole choices. Any recipe gives a valid case.
struct Recipe {
  /// Decides the inputs, and all that the passages leave open.
  uint64_t seed = 0;
  /// Without it, the whole program is generated.
  std::optional<SeedProgram> base;
  /// The base is checked under its own passes, and as it is unless it is too
  /// large to run.
  bool isAsGiven = false;
  std::vector<Passage> passages;

  bool operator==(const Recipe &) const = default;
};

/// The byte string that stands for a recipe.
std::string encodeRecipe(const Recipe &recipe);

/// Takes a recipe off the front of `bytes`. Other bytes stay as they are.
std::optional<Recipe> consumeRecipe(llvm::StringRef &bytes);
inline std::optional<Recipe> decodeRecipe(llvm::StringRef bytes) {
  return consumeRecipe(bytes);
}

} // namespace shapefuzz
