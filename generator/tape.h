#pragma once

#include "generator/recipe.h"

#include <map>

namespace shapefuzz {

/// Plays the passages of a recipe to the generator, and records those that the
/// generator really made. Each topic's passages are played in their own order.
class Tape {
public:
  /// `script` must outlive this object.
  explicit Tape(llvm::ArrayRef<Passage> script) : script(script) {}

  /// Starts the next passage on `topic`.
  void begin(Topic topic);
  /// What follows belongs to no passage.
  void pause();
  /// How many passages on `topic` have yet to be played.
  size_t remaining(Topic topic) const;

  /// The next bits of the passage, if it has more.
  std::optional<uint64_t> play();
  void record(Choice choice);
  uint32_t playedSubject() const { return played ? played->subject : 0; }
  void recordSubject(uint32_t subject);

  std::vector<Passage> recorded;

private:
  llvm::ArrayRef<Passage> rest(Topic topic) const;

  llvm::ArrayRef<Passage> script;
  /// Where the search for each topic's next passage starts.
  std::map<Topic, size_t> positions;
  const Passage *played = nullptr;
  size_t playedChoices = 0;
  bool isRecording = false;
};

} // namespace shapefuzz
