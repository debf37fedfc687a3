#include "generator/tape.h"

namespace shapefuzz {

llvm::ArrayRef<Passage> Tape::rest(Topic topic) const {
  auto position = positions.find(topic);
  return script.drop_front(position == positions.end() ? 0 : position->second);
}

void Tape::begin(Topic topic) {
  llvm::ArrayRef<Passage> unplayed = rest(topic);
  const Passage *next = std::ranges::find(unplayed, topic, &Passage::topic);
  played = next == unplayed.end() ? nullptr : next;
  if (played)
    positions[topic] = played - script.begin() + 1;
  playedChoices = 0;
  recorded.push_back({topic});
  isRecording = true;
}

void Tape::pause() {
  played = nullptr;
  isRecording = false;
}

size_t Tape::remaining(Topic topic) const {
  return std::ranges::count(rest(topic), topic, &Passage::topic);
}

std::optional<uint64_t> Tape::play() {
  if (!played || playedChoices == played->choices.size())
    return std::nullopt;
  return played->choices[playedChoices++].bits;
}

void Tape::record(Choice choice) {
  if (isRecording)
    recorded.back().choices.push_back(choice);
}

void Tape::recordSubject(uint32_t subject) {
  if (isRecording)
    recorded.back().subject = subject;
}

} // namespace shapefuzz
