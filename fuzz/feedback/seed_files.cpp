#include "fuzz/feedback/seed_files.h"

#include "core/generic_text.h"
#include "core/program.h"
#include "process/vetting.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// A regression case names its passes in its header. A file that names none has
/// one line without any.
std::vector<RunLine> runLinesOf(StringRef text, StringRef path,
                                const SeedCompiler &compiler) {
  std::vector<RunLine> runs;
  for (RunLine &run : readRunLines(text, path.str(), compiler.options))
    if (run.whySkipped.empty() &&
        llvm::none_of(runs, std::bind_front(&RunLine::doesTheSameAs, &run)))
      runs.push_back(std::move(run));
  if (runs.empty())
    runs.push_back(
        {.line = 1,
         .schedule =
             llvm::expectedToOptional(
                 Schedule::parse(
                     text.split("\n// passes: ").second.split('\n').first))
                 .value_or(Schedule())});
  for (RunLine &run : runs)
    run.splitsInput = true;
  return runs;
}

/// `function` with the symbols that it needs, and the part's transform
/// schedule.
Program extract(func::FuncOp function, ModuleOp part) {
  Program program = ModuleOp::create(function.getLoc());
  auto builder = OpBuilder::atBlockEnd(program->getBody());
  SetVector<Operation *> needed;
  needed.insert(function);
  for (size_t next = 0; next < needed.size(); ++next)
    if (auto uses = SymbolTable::getSymbolUses(needed[next]))
      for (const SymbolTable::SymbolUse &use : *uses)
        if (Operation *symbol = SymbolTable::lookupSymbolIn(
                function->getParentOp(), use.getSymbolRef().getRootReference()))
          needed.insert(symbol);
  for (Operation *op : needed)
    builder.clone(*op);
  if (StringRef mark = "gpu.container_module";
      function->getParentOp()->hasAttr(mark))
    program.get()->setAttr(mark, builder.getUnitAttr());
  cast<func::FuncOp>(program->front()).setPublic();

  ModuleOp schedule;
  part.walk([&](FunctionOpInterface sequence) {
    if (sequence->getName().getDialectNamespace() != "transform")
      return;
    if (!schedule) {
      schedule = ModuleOp::create(builder, sequence.getLoc());
      schedule->setAttr("transform.with_named_sequence", builder.getUnitAttr());
    }
    schedule.push_back(sequence->clone());
  });
  return program;
}

class SeedSplitter {
public:
  SeedSplitter(StringRef path, const SeedCompiler &compiler,
               MLIRContext &context)
      : path(path), compiler(compiler), context(context) {}

  void add(const RunLine &run, StringRef text) {
    SeedProgram seed{.passes = run.schedule.str(),
                     .keepsPasses = !run.schedule.steps.empty()};
    if (llvm::Error error =
            seed.keepsPasses ? compiler.canRun(run) : llvm::Error::success()) {
      seed.keepsPasses = false;
      file.replacements.push_back(at(run.line) + toString(std::move(error)));
    }
    llvm::Expected<std::vector<TestPart>> parts = partsUnder(run, text);
    if (!parts)
      return refuse(at(run.line) + toString(parts.takeError()));
    for (const TestPart &part : *parts)
      if (llvm::Error error =
              part.expectsError ? llvm::Error::success() : addPart(part, seed))
        refuse(toString(std::move(error)));
  }

  SeedFile file;

private:
  std::string at(size_t line) const {
    return (path + ":" + Twine(line) + ": ").str();
  }

  void refuse(const std::string &why) {
    if (!llvm::is_contained(file.refusals, why))
      file.refusals.push_back(why);
  }

  llvm::Error addPart(const TestPart &part, SeedProgram seed) {
    if (llvm::Error error = vetProgram(part.text, path))
      return error;
    llvm::Expected<Program> program =
        (compiler.toGenericForm ? parseProgram : parseWithUnknownOps)(
            part.text, context, path);
    if (!program && compiler.toGenericForm) {
      llvm::consumeError(program.takeError());
      return addForeignPart(part, std::move(seed));
    }
    if (!program)
      return program.takeError();
    for (func::FuncOp function : functionsOf(**program)) {
      seed.text = printProgram(*extract(function, **program));
      seed.function = function.getName();
      file.programs.push_back(seed);
    }
    return llvm::Error::success();
  }

  llvm::Error addForeignPart(const TestPart &part, SeedProgram seed) {
    llvm::Expected<std::string> generic = compiler.toGenericForm(part.text);
    if (!generic)
      return llvm::createStringError(at(part.line) +
                                     toString(generic.takeError()));
    if (!seed.keepsPasses && !compiler.hasPipelines)
      return llvm::createStringError(at(part.line) +
                                     "only the tool parses it, so it needs the "
                                     "passes of a RUN line or of --passes");
    for (StringRef function : findFunctions(*generic)) {
      seed.function = symbolOf(function);
      // An executable, or a script, may name any of its functions.
      seed.text = StringRef(*generic).contains("\"transform.") ||
                          StringRef(*generic).contains(".executable\"")
                      ? *generic
                      : keepFunction(*generic, seed.function);
      file.programs.push_back(seed);
    }
    return llvm::Error::success();
  }

  StringRef path;
  const SeedCompiler &compiler;
  MLIRContext &context;
};

} // namespace

SeedFile splitSeedFile(StringRef text, StringRef path,
                       const SeedCompiler &compiler, MLIRContext &context) {
  SeedSplitter splitter(path, compiler, context);
  for (const RunLine &run : runLinesOf(text, path, compiler))
    splitter.add(run, text);
  return std::move(splitter.file);
}

} // namespace shapefuzz
