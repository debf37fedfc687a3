#include "fuzz/feedback/seed_files.h"

#include "core/program.h"
#include "core/schedule.h"
#include "process/vetting.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/StringSaver.h"

#include <set>

namespace shapefuzz {

using namespace mlir;

namespace {

/// Every flag of the command is taken for a pass. Those that are none drop out
/// when a case is drawn.
std::string passesOf(StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  Schedule schedule;
  for (auto [position, word] : llvm::enumerate(words)) {
    auto [name, value] = StringRef(word).ltrim('-').split('=');
    if (word[0] != '-' || name.empty())
      continue;
    std::string pipeline = Step{name.str(), value.str()}.str();
    if (name == "pass-pipeline" || name == "p")
      pipeline = value.empty() && position + 1 < words.size()
                     ? words[position + 1]
                     : value;
    if (auto parsed = llvm::expectedToOptional(Schedule::parse(pipeline)))
      llvm::append_range(schedule.steps, parsed->steps);
  }
  return schedule.str();
}

std::set<std::string> schedulesOf(StringRef text) {
  std::set<std::string> all;
  std::string command;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    bool isComment = line.consume_front("//");
    line = line.ltrim();
    // The second is how a regression case names its passes.
    if (!isComment ||
        !(line.consume_front("RUN:") || line.consume_front("passes:")))
      continue;
    bool goesOn = line.consume_back("\\");
    command += line;
    if (goesOn)
      continue;
    if (StringRef(command).ltrim().starts_with("builtin.module("))
      command = llvm::formatv("--pass-pipeline '{0}'", command).str();
    all.insert(passesOf(std::exchange(command, "")));
  }
  if (all.empty())
    all.insert(Schedule().str());
  return all;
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

} // namespace

SeedFile splitSeedFile(StringRef text, StringRef name, MLIRContext &context) {
  SeedFile file;
  std::set<std::string> schedules = schedulesOf(text);
  for (const std::string &partText : splitIntoParts(text)) {
    llvm::Error excess = vetProgram(partText, name);
    llvm::Expected<Program> part =
        excess ? std::move(excess) : parseProgram(partText, context, name);
    if (!part) {
      file.refusals.push_back(toString(part.takeError()));
      continue;
    }
    (*part)->walk([&](func::FuncOp function) {
      if (function.isExternal() || !isa<ModuleOp>(function->getParentOp()))
        return;
      std::string program = printProgram(*extract(function, **part));
      for (const std::string &passes : schedules)
        file.programs.push_back({program, function.getName().str(), passes});
    });
  }
  return file;
}

} // namespace shapefuzz
