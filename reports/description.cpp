#include "reports/description.h"

#include "core/tensor_text.h"
#include "reports/quoting.h"
#include "triage/signature.h"
#include "triage/traits.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

constexpr size_t kMaxShownElements = 64;
constexpr size_t kMaxShownFrames = 6;

StringRef deedOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::WrongResult:
  case Verdict::IndexMismatch:
    return "gives a wrong result";
  case Verdict::InvalidIr:
    return "leaves invalid IR";
  case Verdict::Crash:
    return "crashes";
  case Verdict::Hang:
    return "hangs";
  case Verdict::MemoryFault:
    return "brings in a memory fault";
  case Verdict::Race:
    return "brings in a data race";
  case Verdict::CompileFailure:
    return "refuses a valid program";
  default:
    return "";
  }
}

std::string actorOf(const Blame &blame) {
  if (blame.stage == Stage::Scheduling)
    return "The scheduling of dispatches";
  if (blame.codegen && blame.stage == Stage::Backend)
    return "LLVM's back end, or the conversion to it,";
  if (blame.codegen && !blame.pass)
    return blame.codegen->pipeline
               ? "Code generation with " + *blame.codegen->pipeline
               : "Code generation";
  if (blame.between)
    return "A pass " + formatBlame(blame);
  if (!blame.pass)
    return "The " + toString(blame.stage).str() + " stage";
  const std::string &place =
      blame.scheduleStep ? blame.scheduleStep->op : *blame.pass;
  if (blame.pattern) {
    // Its template arguments are in the blame.
    StringRef pattern = StringRef(*blame.pattern).split('<').first;
    return (pattern.consume_front("unnamed, ") ? "A pattern " : "") +
           pattern.str() + " in " + place;
  }
  return blame.folder ? "A folder in " + place : place;
}

/// " on tensor.pad and linalg.pack with a dynamic shape". It is empty where the
/// case is too large to tell.
std::string triggerOf(const Report &report) {
  constexpr size_t kMostOps = 3;
  Traits form = formOf(report);
  std::vector<StringRef> ops;
  std::vector<StringRef> rewritten;
  std::vector<std::string> qualities;
  for (StringRef trait : form)
    if (trait.consume_front("rewrites "))
      rewritten.push_back(trait);
    else if (trait.contains('.'))
      ops.push_back(trait);
    else if (!trait.starts_with("hidden by "))
      qualities.push_back("a " + trait.str());
  if (ops.size() > kMostOps) {
    ops = rewritten;
    qualities.clear();
  }
  if (ops.empty() || ops.size() > kMostOps)
    return "";
  // To a form, all structured ops are one.
  Traits named = detailedTraitsOf(report.tested);
  if (!StringRef(report.tested.program).contains("linalg.generic"))
    if (auto other = llvm::find_if(named,
                                   [&](StringRef op) {
                                     return op.starts_with("linalg.") &&
                                            !form.contains(op.str());
                                   });
        other != named.end())
      std::ranges::replace(ops, "linalg.generic", StringRef(*other));
  return " on " + llvm::join(ops, " and ") +
         (qualities.empty() ? "" : " with " + llvm::join(qualities, " and "));
}

/// ": 'linalg.transpose' op size of permutation 2 does not match…".
std::string complaintOf(const Judgement &judgement) {
  constexpr size_t kMostBytes = 90;
  Symptom symptom = symptomOf(judgement);
  if (!symptom.frames.empty() &&
      StringRef(symptom.frames.front()).contains("::"))
    return ", in " + StringRef(symptom.frames.front())
                         .take_until([](char c) { return c == '<'; })
                         .str();
  if (symptom.words.empty())
    return "";
  StringRef line = StringRef(judgement.message).split('\n').first;
  if (llvm::SmallVector<StringRef> place;
      llvm::Regex("^[^ ]*:[0-9]+:[0-9]+: ").match(line, &place))
    line.consume_front(place.front());
  if (line.size() <= kMostBytes)
    return ": " + line.str();
  size_t space = line.take_front(kMostBytes).rfind(' ');
  return space == StringRef::npos
             ? ""
             : ": " + line.take_front(space).str() + " ...";
}

void addCodegenEvidence(const CodegenEvidence &evidence,
                        std::vector<Fact> &facts) {
  auto addRightness = [&](const char *label, std::optional<bool> right) {
    if (right)
      facts.push_back({label, *right ? "right" : "wrong too"});
  };
  if (evidence.dispatch)
    facts.push_back({"dispatch", *evidence.dispatch});
  if (evidence.pipeline)
    facts.push_back({"pipeline", *evidence.pipeline});
  addRightness("cpu", evidence.cpuIsRight);
  addRightness("other chip", evidence.otherChipIsRight);
  for (const std::string &flag : evidence.hiddenBy)
    facts.push_back({"hidden by", flag});
}

} // namespace

std::string formatBlame(const Blame &blame) {
  if (blame.between)
    return (blame.codegen && blame.stage != Stage::Codegen
                ? toString(blame.stage).str() + ", "
                : "") +
           "between " + blame.between->front() + " and " +
           blame.between->back();
  std::string text = blame.pass.value_or(toString(blame.stage).str());
  if (blame.scheduleStep)
    text += ", step " + std::to_string(blame.scheduleStep->index) + " (" +
            blame.scheduleStep->op + ")";
  if (blame.pattern)
    text += ", pattern " + *blame.pattern;
  return blame.folder ? text + ", a folder" : text;
}

std::string titleOf(const Report &report) {
  const Judgement &judgement = report.judgement;
  if (!judgement.blame)
    return judgement.message;
  if (judgement.blame->noticedBy)
    return actorOf(*judgement.blame) +
           " makes an op that contradicts its type" + triggerOf(report);
  bool undefined =
      judgement.verdict == Verdict::WrongResult && !judgement.difference;
  return actorOf(*judgement.blame) + " " +
         (undefined ? "brings in undefined behaviour"
                    : deedOf(judgement.verdict).str()) +
         triggerOf(report) + complaintOf(judgement);
}

std::vector<Fact> evidenceOf(const Report &report) {
  const Judgement &judgement = report.judgement;
  if (!judgement.blame)
    return {};
  std::vector<Fact> facts = {{"blame", formatBlame(*judgement.blame)}};
  if (judgement.blame->noticedBy)
    facts.push_back({"fails in", *judgement.blame->noticedBy});
  if (const auto &hint = judgement.blame->obeys)
    facts.push_back(
        {"obeys", hint->attribute + ", attached by " + hint->attachedBy});
  if (judgement.blame->codegen)
    addCodegenEvidence(*judgement.blame->codegen, facts);
  if (judgement.baseline)
    facts.push_back({"baseline", toString(*judgement.baseline).str()});
  if (const auto &hardware = judgement.hardware) {
    facts.push_back(
        {"hardware", llvm::formatv("failed in {0} of {1} runs",
                                   hardware->failures, hardware->launches)});
    std::optional<bool> agrees = hardware->emulatorAgrees();
    if (hardware->emulator)
      facts.push_back({"emulator", toString(*hardware->emulator).str() +
                                       (!agrees   ? ""
                                        : *agrees ? " (it agrees)"
                                                  : " (it disagrees)")});
  }
  for (const std::string &frame :
       llvm::ArrayRef(judgement.frames).take_front(kMaxShownFrames))
    facts.push_back({"frame", frame});
  const Schedule &schedule = report.tested.schedule;
  if (!schedule.configuration) {
    facts.push_back({"passes", shellCommand({schedule.str()})});
    return facts;
  }
  facts.push_back({"chip", toString(schedule.configuration->backend).str()});
  if (!schedule.configuration->flags.empty())
    facts.push_back({"flags", shellCommand(schedule.configuration->flags)});
  if (const std::optional<Lowering> &lowering =
          schedule.configuration->lowering) {
    std::optional<bool> needed = judgement.blame->needsLowering;
    facts.push_back({"lowering", lowering->str() +
                                     (!needed   ? ""
                                      : *needed ? " (it passes without)"
                                                : " (it also fails without)")});
  }
  if (schedule.configuration->depth == Depth::Dispatches)
    facts.push_back({"depth", "to the end of dispatch creation"});
  return facts;
}

std::vector<std::string> inputLinesOf(const Judgement &judgement,
                                      StringRef whereAll) {
  std::vector<std::string> lines = judgement.counterexample;
  if (judgement.inputs && lines.empty())
    for (const Tensor &input : *judgement.inputs)
      lines.push_back(input.elements.size() <= kMaxShownElements
                          ? formatTensor(input)
                          : aliasPrefix(input.alias) +
                                formatType(input.shape, input.type) + " (" +
                                whereAll.str() + " has the values)");
  return lines;
}

std::vector<Fact> caveatsOf(const Report &report) {
  const Judgement &judgement = report.judgement;
  std::vector<Fact> caveats;
  if (judgement.plantedFault)
    caveats.push_back({"planted", "It goes away without the planted fault " +
                                      *judgement.plantedFault +
                                      ", so it is no bug of the compiler."});
  else if (judgement.blame && isOwnPass(judgement.blame->pass.value_or("")))
    caveats.push_back(
        {"own pass", *judgement.blame->pass +
                         " is a pass of shapefuzz, which mlir-opt does not "
                         "have. It is a bug of "
                         "MLIR only if the blamed code is MLIR's."});
  if (judgement.dispute)
    caveats.push_back(
        {"disputed", "The input verifies, but MLIR's documentation leaves open "
                     "whether it is legal: " +
                         *judgement.dispute + "."});
  if (judgement.emulatorOnly)
    caveats.push_back({"emulator only", "Nothing but shapefuzz's GPU emulator "
                                        "has shown this; no hardware ran it."});
  return caveats;
}

std::string formatText(const Report &report) {
  const Judgement &judgement = report.judgement;
  std::string text =
      toString(judgement.verdict).str() + ": " + judgement.message + "\n";
  auto line = [&](StringRef label, const std::optional<std::string> &value) {
    if (value)
      text += llvm::formatv("  {0,-9} {1}\n", label, *value);
  };
  for (const Fact &fact : evidenceOf(report))
    line(fact.label, fact.value);
  for (const std::string &input : inputLinesOf(judgement, "--json"))
    line("input", input);
  if (judgement.verdict == Verdict::Pass && judgement.changed)
    line("proof", judgement.proved
                      ? "proved: each pass that changed it is right"
                      : "not proved: it was only run");
  for (const StepRecord &step :
       judgement.steps.value_or(std::vector<StepRecord>()))
    line("step",
         (step.dispatch.empty() ? "" : step.dispatch + ": ") + step.pass +
             ": " +
             (step.judged ? "judged"
                          : "not judged (" + oneLine(step.obstacle) + ")") +
             (step.bounded ? ", proved for these sizes"
              : step.proof ? ", " + toString(*step.proof).str()
                           : ""));
  line("planted", judgement.plantedFault);
  line("disputed", judgement.dispute);
  for (const std::string &reason : judgement.declined)
    line("declined", reason);
  line("compiler", report.setup.compiler);
  line("device", report.setup.device);
  if (judgement.emulatorOnly)
    line("note", "nothing but the emulator shows this");
  return printable(text);
}

} // namespace shapefuzz
