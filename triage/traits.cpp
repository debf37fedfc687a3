#include "triage/traits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// A line of printed IR.
struct Line {
  StringRef text;
  /// Empty where no op starts.
  StringRef op;
};

bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.';
}

std::vector<Line> linesOf(StringRef program) {
  std::vector<Line> lines;
  for (StringRef text : llvm::split(program, '\n')) {
    text = text.trim();
    if (text.starts_with("//"))
      continue;
    // The custom form of a mask has the masked op on the same line.
    for (StringRef rest = text; !rest.empty();) {
      StringRef name = (rest.starts_with("%") ? rest.split(" = ").second : rest)
                           .ltrim('"')
                           .take_while(isNameCharacter);
      lines.push_back({text, name.contains('.') ? name : ""});
      rest = name == "vector.mask" ? rest.split(" { ").second : "";
    }
  }
  return lines;
}

bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(
      prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

bool containsAny(StringRef text, std::initializer_list<StringRef> parts) {
  return llvm::any_of(parts,
                      [&](StringRef part) { return text.contains(part); });
}

/// Ops that any program needs around those that matter.
bool isScaffolding(StringRef op) {
  return op.empty() || op.ends_with("yield") || op.ends_with("return") ||
         op.ends_with(".dim") ||
         startsWithAny(op, {"builtin.module", "func.func", "util.", "hal.",
                            "flow.dispatch", "iree_tensor_ext.", "transform.",
                            "arith.constant", "tensor.empty",
                            "scf.forall.in_parallel", "gpu.terminator"});
}

bool isArithmetic(StringRef op) {
  return startsWithAny(op, {"arith.", "math."});
}

StringRef familyOf(StringRef op) {
  bool isStructured = op.starts_with("linalg.") &&
                      !llvm::is_contained({"linalg.index", "linalg.pack",
                                           "linalg.unpack", "linalg.softmax"},
                                          op);
  return isStructured ? "linalg.generic" : op;
}

/// Arithmetic mostly fills bodies and computes indices, where any would do. It
/// counts where there is nothing else.
Traits opsIn(llvm::ArrayRef<Line> lines) {
  Traits ops;
  Traits arithmetic;
  for (const Line &line : lines)
    if (!isScaffolding(line.op))
      (isArithmetic(line.op) ? arithmetic : ops)
          .insert(familyOf(line.op).str());
  return ops.empty() ? arithmetic : ops;
}

Traits traitsIn(llvm::ArrayRef<Line> lines) {
  Traits traits = opsIn(lines);
  for (auto [text, op] : lines) {
    bool isWindow = startsWithAny(
        op, {"linalg.conv", "linalg.depthwise", "linalg.pooling"});
    if (isWindow || text.contains("\"reduction\"") ||
        text.contains("<reduction>") ||
        (op.starts_with("linalg.") &&
         containsAny(op, {"mat", "dot", "mmt4d", "reduce", "contract"})))
      traits.insert("reduction");
    if (containsAny(text, {" floordiv ", " ceildiv ", " mod "}))
      traits.insert("dividing map");
    if (containsAny(text, {"<?x", "x?x"}))
      traits.insert(kDynamicShape);
  }
  return traits;
}

std::string withoutNames(StringRef text) {
  std::string kept;
  for (; !text.empty(); text = text.drop_front()) {
    kept += text.front();
    if (StringRef("%#^").contains(text.front()))
      text =
          text.drop_front(text.drop_front().take_while(isNameCharacter).size());
  }
  return kept;
}

/// The lines of `lines` for which `others` has none with the same key.
std::vector<Line> onlyIn(std::vector<Line> lines, llvm::ArrayRef<Line> others,
                         llvm::function_ref<std::string(const Line &)> keyOf) {
  llvm::StringSet<> keys;
  for (const Line &line : others)
    keys.insert(keyOf(line));
  std::erase_if(lines,
                [&](const Line &line) { return keys.contains(keyOf(line)); });
  return lines;
}

} // namespace

Traits traitsOf(const Case &tested) {
  std::vector<Line> lines = linesOf(tested.program);
  Traits traits = traitsIn(lines);
  for (const Line &line : lines)
    if (line.op.starts_with("transform."))
      traits.insert(line.op.str());
  const Schedule &schedule = tested.schedule;
  traits.insert("--pipeline=" + schedule.pipeline);
  for (const Step &step : schedule.steps)
    traits.insert("--" + step.pass);
  if (const std::optional<Configuration> &configuration =
          schedule.configuration) {
    traits.insert(configuration->flags.begin(), configuration->flags.end());
    if (configuration->lowering)
      traits.insert("--lowering");
    traits.insert("--chip=" + toString(configuration->backend).str());
  }
  return traits;
}

Traits detailedTraitsOf(const Case &tested) {
  Traits traits = traitsOf(tested);
  for (const Line &line : linesOf(tested.program))
    if (!isScaffolding(line.op))
      traits.insert(line.op.str());
  return traits;
}

Traits formOf(const Report &report) {
  const Judgement &judgement = report.judgement;
  Blame blame = judgement.blame.value_or(Blame{});
  // Where no one pass is guilty, the IR before says no more than the program.
  // A kernel halfway to the GPU has much the same ops for any program.
  bool hasBefore = blame.pass && !blame.codegen && !judgement.before.empty();
  std::vector<Line> lines =
      linesOf(hasBefore ? judgement.before : report.tested.program);
  Traits form = traitsIn(lines);
  // Invalid IR is printed in another syntax, so all of it would seem changed.
  if (hasBefore && !judgement.after.empty() &&
      judgement.verdict != Verdict::InvalidIr)
    for (const std::string &op :
         opsIn(onlyIn(lines, linesOf(judgement.after), [](const Line &line) {
           return withoutNames(line.text);
         })))
      form.insert("rewrites " + op);
  if (blame.codegen)
    for (const std::string &flag : blame.codegen->hiddenBy)
      form.insert("hidden by " + flag);
  return form;
}

Traits effectOf(const Judgement &judgement) {
  return opsIn(onlyIn(linesOf(judgement.after), linesOf(judgement.before),
                      [](const Line &line) { return line.op.str(); }));
}

Traits sharedBy(const Traits &one, const Traits &other) {
  Traits shared;
  std::ranges::set_intersection(one, other,
                                std::inserter(shared, shared.end()));
  return shared;
}

double likeness(const Traits &one, const Traits &other) {
  double shared = sharedBy(one, other).size();
  return one == other ? 1 : shared / (one.size() + other.size() - shared);
}

} // namespace shapefuzz
