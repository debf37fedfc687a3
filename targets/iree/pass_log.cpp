#include "targets/iree/pass_log.h"

#include "llvm/ADT/StringExtras.h"

namespace shapefuzz::iree {

using llvm::StringRef;

namespace {

constexpr StringRef kBannerStart = "// -----// IR Dump ";
constexpr StringRef kVariant = "hal.executable.variant";

/// "Before Name (pass) ('op' operation: @symbol) //----- //", or in newer
/// releases "After Name Failed: pass{options} ('op' operation) //----- //".
LogEntry parseBanner(StringRef banner) {
  LogEntry entry;
  banner.consume_back(" //----- //");
  auto [head, place] = banner.rsplit(" ('");
  entry.op = place.split('\'').first;
  auto [title, pass] =
      head.ends_with(")") ? head.drop_back().rsplit(" (") : head.split(": ");
  if (!title.starts_with("Before"))
    entry.kind = title.ends_with(" Failed") ? LogEntry::Kind::Failed
                                            : LogEntry::Kind::After;
  std::tie(entry.pass, entry.options) = pass.split('{');
  entry.options.consume_back("}");
  return entry;
}

/// The stage that a pass shows the compile to be in. Constant evaluation nests
/// a whole compile, so the stages do not just follow each other.
std::optional<Stage> stageShownBy(StringRef pass) {
  if (pass.starts_with("iree-hal-serialize"))
    return Stage::Backend;
  if (pass == "iree-hal-materialize-interfaces" || pass.starts_with("iree-vm-"))
    return Stage::Codegen;
  for (StringRef family :
       {"iree-consteval-", "iree-global-opt-", "iree-dispatch-creation-"})
    if (pass.starts_with(family))
      return Stage::Transform;
  return std::nullopt;
}

RunningPass describe(llvm::ArrayRef<LogEntry> log,
                     llvm::ArrayRef<const LogEntry *> running) {
  const LogEntry &innermost = *running.back();
  RunningPass pass{stepOf(innermost)};
  if (llvm::any_of(running,
                   [](const LogEntry *outer) { return outer->op == kVariant; }))
    pass.step = stepInExecutable(innermost);
  for (const LogEntry &entry : log.take_front(&innermost - log.begin() + 1)) {
    pass.stage = stageShownBy(entry.pass).value_or(pass.stage);
    pass.earlierRuns += &entry != &innermost &&
                        entry.kind == LogEntry::Kind::Before &&
                        entry.pass == innermost.pass;
  }
  return pass;
}

/// The name that follows `key` in `line`.
StringRef nameAfter(StringRef line, StringRef key) {
  return line.split(key).second.take_while(
      [](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
}

void addTraits(StringRef line, std::vector<std::string> &traits) {
  auto add = [&](StringRef trait) {
    if (!trait.empty() && !llvm::is_contained(traits, trait))
      traits.push_back(trait.str());
  };
  StringRef tiled = nameAfter(line, "mma_layout<intrinsic = ");
  add(tiled.empty() ? nameAfter(line, "mma_layout<") : tiled);
  if (line.contains("use_igemm_convolution = true"))
    add(kImplicitGemm);
  if (line.contains("partial_reduction = ") || line.contains("WarpReduction"))
    add(kSubgroupReduction);
}

} // namespace

std::vector<LogEntry> splitLog(StringRef log) {
  std::vector<LogEntry> entries;
  for (StringRef dump : llvm::drop_begin(llvm::split(log, kBannerStart))) {
    auto [banner, ir] = dump.split('\n');
    entries.push_back(parseBanner(banner));
    // Passes print notes there too, as does a dying compiler.
    size_t lastLine = std::max(ir.rfind("\n}") + 1, ir.rfind("\n#-}") + 1);
    entries.back().ir =
        ir.take_front(lastLine ? ir.find('\n', lastLine) : ir.size()).rtrim();
  }
  return entries;
}

Step stepOf(const LogEntry &entry) {
  llvm::SmallVector<StringRef> options;
  llvm::SplitString(entry.options, options);
  // This one is a pointer, printed as "unknown".
  llvm::erase_if(options, [](StringRef option) {
    return option.starts_with("target-registry=");
  });
  Step step{entry.pass.str(), llvm::join(options, " ")};
  if (entry.op != "builtin.module")
    step.anchors.push_back(entry.op.str());
  return step;
}

Step stepInExecutable(const LogEntry &entry) {
  Step step = stepOf(entry);
  // The module around the executable has only the HAL's own passes.
  if (entry.op == "builtin.module" && entry.pass.starts_with("iree-hal-"))
    return step;
  step.anchors.clear();
  for (StringRef level : {StringRef("hal.executable"), kVariant,
                          StringRef("builtin.module"), entry.op}) {
    step.anchors.push_back(level.str());
    if (level == entry.op)
      break;
  }
  return step;
}

std::optional<RunningPass> findUnfinishedPass(llvm::ArrayRef<LogEntry> log,
                                              bool died) {
  std::vector<const LogEntry *> running;
  for (const LogEntry &entry : log) {
    if (entry.kind == LogEntry::Kind::Failed && !died)
      break;
    if (entry.kind == LogEntry::Kind::Before)
      running.push_back(&entry);
    else if (!running.empty())
      running.pop_back();
  }
  return running.empty() ? std::nullopt : std::optional(describe(log, running));
}

/// `pipeline = LLVMGPUTileAndFuse`, or `pipeline =
/// #iree_gpu.pipeline<TileAndFuse>`.
StringRef pipelineIn(StringRef text) {
  StringRef name = nameAfter(text, "translation_info<pipeline = ");
  return name.empty() ? nameAfter(text, "pipeline<") : name;
}

Shape numbersAfter(StringRef text, StringRef key) {
  text = text.split((key + " = ").str()).second;
  text.consume_front("[");
  Shape numbers;
  for (int64_t number = 0; !text.consumeInteger(10, number);
       text.consume_front(", "))
    numbers.push_back(number);
  return numbers;
}

std::vector<Dispatch> findDispatches(StringRef log) {
  std::vector<Dispatch> dispatches;
  for (StringRef line : llvm::split(log, '\n')) {
    if (line.contains("translation_info<") && line.contains("func.func"))
      dispatches.push_back(
          {nameAfter(line, "func.func @").str(), pipelineIn(line).str()});
    if (!dispatches.empty())
      addTraits(line, dispatches.back().traits);
  }
  // These ran inside the compiler, to evaluate constants.
  std::erase_if(dispatches, [](const Dispatch &dispatch) {
    return dispatch.name.starts_with("jit_eval");
  });
  return dispatches;
}

} // namespace shapefuzz::iree
