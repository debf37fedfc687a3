#include "targets/opt/output_reader.h"

#include "core/generic_text.h"
#include "oracle/interpreter/kernel_marks.h"
#include "targets/iree/kernels/encoded_values.h"
#include "targets/iree/kernels/lone_function.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz {

using namespace mlir;
using llvm::Expected;

namespace {

const std::string kGenericForm[] = {"--mlir-print-op-generic",
                                    "--mlir-print-local-scope"};

void markUnknownOps(ModuleOp program, const std::set<std::string> &names) {
  program.walk([&](Operation *op) {
    if (!op->isRegistered() &&
        names.contains(op->getName().getStringRef().str()))
      op->setAttr(kUnknownOpAttribute, UnitAttr::get(op->getContext()));
  });
}

} // namespace

/// What all forms of one case's program share.
struct OutputReader::Subject {
  std::string function;
  /// The tool's text of the input, unless that is native.
  std::optional<std::string> foreignInput;
  std::optional<iree::Surroundings> surroundings;
  /// Only if the input has encodings: its generic form and its meaning, the
  /// flags of the passes that it goes through, and what they make of its
  /// probes.
  std::string encodedInput;
  Program original;
  std::vector<std::string> passes;
  std::optional<std::string> probes;
};

Program OutputReader::parseNatively(StringRef text, StringRef name) {
  std::optional<Program> program =
      llvm::expectedToOptional(parseProgram(text, context, name));
  if (!program || llvm::any_of(functionsOf(**program), iree::needsThreads))
    return nullptr;
  return std::move(*program);
}

llvm::Error OutputReader::undoLayouts(Subject &subject, ModuleOp program) {
  func::FuncOp original =
      subject.original ? lookupFunction(*subject.original, subject.function)
                       : nullptr;
  func::FuncOp later = lookupFunction(program, subject.function);
  if (!original || !iree::hasChosenLayouts(original, later))
    return llvm::Error::success();
  if (!subject.probes) {
    std::string text =
        iree::probesFor(subject.encodedInput, original, /*namesLoops=*/true);
    if (llvm::errorToBool(tool.reprint(text).takeError()))
      text =
          iree::probesFor(subject.encodedInput, original, /*namesLoops=*/false);
    for (const std::string &pass : subject.passes)
      if (StringRef(text).contains("set_encoding"))
        text = llvm::expectedToOptional(
                   tool.reprint(text, {pass, kGenericForm[0], kGenericForm[1]}))
                   .value_or("");
    subject.probes = text;
  }
  return iree::undoLayouts(original, later, *subject.probes);
}

Ir::Follower OutputReader::followerOf(const std::shared_ptr<Subject> &subject) {
  return
      [=, this](std::string later) { return read(std::move(later), subject); };
}

Ir OutputReader::read(std::string text,
                      const std::shared_ptr<Subject> &subject) {
  if (subject->passes.empty())
    subject->passes = passes;
  // All forms of a kernel are read in one way.
  if (Program program = subject->foreignInput && !subject->function.empty()
                            ? nullptr
                            : parseNatively(text, "output"))
    return Ir(std::move(program), std::move(text), followerOf(subject));
  return readForeign(std::move(text), subject);
}

Ir OutputReader::readForeign(std::string text,
                             const std::shared_ptr<Subject> &subject) {
  auto genericOf = [this](StringRef printed) -> Expected<std::string> {
    Expected<std::string> generic = tool.reprint(printed, kGenericForm);
    if (generic)
      return generic;
    return makeError(Verdict::Unsupported,
                     "the tool cannot read its own output: " +
                         toString(generic.takeError()));
  };
  auto shared = std::make_shared<std::pair<std::string, std::string>>(
      std::move(text), "");
  auto generic = [=]() -> Expected<StringRef> {
    if (shared->second.empty())
      if (llvm::Error error = genericOf(shared->first).moveInto(shared->second))
        return error;
    return shared->second;
  };
  auto meaning = [=, this]() -> Expected<Program> {
    Expected<StringRef> whole = generic();
    if (!whole)
      return whole.takeError();
    const std::string &name = subject->function;
    std::string own = keepFunction(*whole, name);
    if (!own.empty() && !subject->surroundings) {
      Expected<std::string> input = !subject->foreignInput ? ""
                                    : subject->foreignInput == shared->first
                                        ? whole->str()
                                        : genericOf(*subject->foreignInput);
      if (!input)
        return input.takeError();
      if (llvm::Error error = iree::surroundingsOf(*input, context, name)
                                  .moveInto(subject->surroundings))
        return error;
      if (StringRef(*input).contains("#iree_encoding.")) {
        subject->encodedInput = *input;
        subject->original =
            llvm::expectedToOptional(
                iree::readLoneFunction(keepFunction(*input, name), context,
                                       *subject->surroundings))
                .value_or(nullptr);
      }
    }
    Expected<Program> program =
        own.empty()
            ? readIreeDump(*whole, context)
            : iree::readLoneFunction(own, context, *subject->surroundings);
    if (!program)
      return program;
    if (llvm::Error error = own.empty() ? llvm::Error::success()
                                        : undoLayouts(*subject, **program))
      return error;
    markUnknownOps(**program, tool.unknownOpsIn(shared->first));
    return program;
  };
  auto hash = [=]() -> std::optional<uint64_t> {
    std::string own = keepFunction(
        llvm::expectedToOptional(generic()).value_or(""), subject->function);
    return own.empty() ? std::nullopt : std::optional(hashOfGenericText(own));
  };
  return {[=] { return shared->first; }, meaning, followerOf(subject), hash};
}

Expected<Ir> OutputReader::import(const std::string &text,
                                  const std::string &function) {
  auto subject = std::make_shared<Subject>(function);
  if (Program program = parseNatively(text, "program"))
    return Ir(std::move(program), std::nullopt, followerOf(subject));
  Expected<std::string> printed = tool.reprint(text);
  if (!printed)
    return makeError(Verdict::ToolError, toString(printed.takeError()));
  if (Program program = parseNatively(*printed, "output"))
    return Ir(std::move(program), std::move(*printed), followerOf(subject));
  subject->foreignInput = *printed;
  return readForeign(std::move(*printed), subject);
}

Ir OutputReader::follow(const Ir &before, std::string output) {
  return before.follower()
             ? before.follower()(std::move(output))
             : read(std::move(output), std::make_shared<Subject>());
}

std::optional<Ir> OutputReader::respell(const Ir &input) {
  std::optional<std::string> printed =
      llvm::expectedToOptional(tool.reprint(printGeneric(input.native())));
  if (!printed || *printed == input.text())
    return std::nullopt;
  Ir held = follow(input, *printed);
  if (!held.meaningOrNull() ||
      !areEquivalent(held.meaningOrNull(), input.native()))
    return std::nullopt;
  return Ir(input.native().clone(), std::move(printed), input.follower());
}

Expected<std::vector<std::string>> OutputReader::listFunctions(StringRef text) {
  if (Program program = parseNatively(text, "program"))
    return namesOfFunctions(*program);
  Expected<std::string> generic = tool.reprint(text);
  if (generic)
    generic = tool.reprint(*generic, kGenericForm);
  if (!generic)
    return generic.takeError();
  std::vector<std::string> names;
  for (StringRef function : findFunctions(*generic))
    names.push_back(symbolOf(function));
  return names;
}

std::vector<std::string>
OutputReader::prepareInputs(ArrayRef<std::string> programs) {
  std::vector<std::string> texts;
  std::vector<std::string> foreign;
  for (const std::string &text : programs) {
    if (Program program = parseNatively(text, "program"))
      texts.push_back(printProgram(*program));
    else
      foreign.push_back(text);
  }
  foreign = tool.runEach({}, foreign, OptTool::kProbeLimit);
  std::erase(foreign, "");
  tool.runEach(kGenericForm, foreign, OptTool::kProbeLimit);
  llvm::append_range(texts, foreign);
  hasForeignInputs = !foreign.empty();
  return texts;
}

void OutputReader::prepareOutputs(ArrayRef<std::string> outputs) {
  if (hasForeignInputs || !llvm::all_of(outputs, [&](StringRef text) {
        return parseNatively(text, "output").get() != nullptr;
      }))
    tool.runEach(kGenericForm, outputs, OptTool::kProbeLimit);
}

} // namespace shapefuzz
