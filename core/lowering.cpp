#include "core/lowering.h"

#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {

using llvm::StringRef;

static constexpr llvm::StringLiteral kPlain = "plain";

llvm::ArrayRef<KnobFacts> allKnobs() {
  // In the order of the enum.
  static const KnobFacts kKnobs[] = {
      {Knob::Pipeline,
       "pipeline",
       {0, 1},
       {"tile-and-fuse", "vector-distribute"}},
      {Knob::Instruction, "instruction", {0, 1, 2, 3}},
      {Knob::ColumnMajor, "column-major", {0, 1}},
      {Knob::SubgroupsM, "subgroups-m", {1, 2, 3, 4}},
      {Knob::SubgroupsN, "subgroups-n", {1, 2, 3, 4}},
      {Knob::SubgroupsK, "subgroups-k", {1, 2, 3, 4}},
      {Knob::TilesM, "tiles-m", {1, 2, 3, 4}},
      {Knob::TilesN, "tiles-n", {1, 2, 3, 4}},
      {Knob::TilesK, "tiles-k", {1, 2, 3, 4}},
      {Knob::LanesM, "lanes-m", {1, 2, 4, 8}},
      {Knob::Vector, "vector", {1, 2, 4, 8}},
      {Knob::LaneOrder, "lane-order", {0, 1, 2, 3, 4, 5}},
      {Knob::SubgroupOrder, "subgroup-order", {0, 1, 2, 3, 4, 5}},
      {Knob::Promote,
       "promote",
       {0, 1, 2, 3, 4},
       {"operands", "all", "swizzled", "lhs", "rhs"}},
      {Knob::Pad, "pad", {0, 1}},
      {Knob::Expand, "expand", {0, 1}},
      {Knob::Prefetch, "prefetch", {0, 2, 3}},
      {Knob::BankConflicts, "bank-conflicts", {0, 1}},
      {Knob::Reorder, "reorder", {0, 1}}};
  return kKnobs;
}

static const KnobFacts &factsOf(Knob knob) {
  return allKnobs()[static_cast<size_t>(knob)];
}

static std::string spell(const KnobFacts &facts, unsigned value) {
  return facts.spellings.empty() ? std::to_string(value)
                                 : facts.spellings[value].str();
}

unsigned Lowering::operator[](Knob knob) const {
  auto set = knobs.find(knob);
  return set == knobs.end() ? factsOf(knob).values.front() : set->second;
}

llvm::Expected<Lowering> Lowering::parse(StringRef text) {
  Lowering lowering;
  if (text == kPlain)
    return lowering;
  for (StringRef setting : llvm::split(text, ',')) {
    auto [name, given] = setting.trim().split('=');
    const KnobFacts *facts = llvm::find_if(
        allKnobs(), [&](const KnobFacts &known) { return known.name == name; });
    if (facts == allKnobs().end()) {
      auto names = llvm::map_to_vector(allKnobs(), [](const KnobFacts &known) {
        return StringRef(known.name);
      });
      return llvm::createStringError("a lowering has no knob '" + name +
                                     "'; it has " + llvm::join(names, ", "));
    }
    auto spellings = llvm::map_to_vector(
        facts->values, [&](unsigned value) { return spell(*facts, value); });
    auto *found = llvm::find(spellings, given);
    if (found == spellings.end())
      return llvm::createStringError("the knob '" + name + "' is one of " +
                                     llvm::join(spellings, ", ") + ", not '" +
                                     given + "'");
    lowering.knobs[facts->knob] = facts->values[found - spellings.begin()];
  }
  return lowering;
}

std::string Lowering::str() const {
  std::vector<std::string> settings;
  settings.reserve(knobs.size());
  for (auto [knob, value] : knobs)
    settings.push_back(factsOf(knob).name.str() + "=" +
                       spell(factsOf(knob), value));
  return settings.empty() ? kPlain.str() : llvm::join(settings, ",");
}

} // namespace shapefuzz
