#include "tools/file_entries.h"

#include "process/vetting.h"

namespace shapefuzz {

using namespace mlir;

static bool isBlank(StringRef line) {
  line = line.trim();
  return line.empty() || line.starts_with("//");
}

llvm::Expected<std::vector<std::string>> partsToJudge(StringRef text,
                                                      StringRef path,
                                                      bool prefersWhole,
                                                      MLIRContext &context) {
  if (llvm::Error error = vetProgram(text, path))
    return error;
  std::vector<std::string> parts = splitIntoParts(text);
  std::erase_if(parts, [](StringRef part) {
    return llvm::all_of(llvm::split(part, '\n'), isBlank);
  });
  if (parts.size() < 2)
    return std::vector{text.str()};
  auto hasFunction = [&](StringRef part) {
    auto program = llvm::expectedToOptional(parseProgram(part, context));
    return program && !functionsOf(**program).empty();
  };
  for (const std::string &part : parts)
    if (llvm::Error error = vetProgram(part, path))
      return error;
  if ((prefersWhole || !llvm::all_of(parts, hasFunction)) && hasFunction(text))
    return std::vector{text.str()};
  return parts;
}

SmallVector<func::FuncOp> entriesOf(ModuleOp program) {
  llvm::DenseSet<std::pair<Operation *, StringAttr>> called;
  program.walk([&](func::CallOp call) {
    if (call->getParentOfType<func::FuncOp>() !=
        SymbolTable::lookupNearestSymbolFrom(call, call.getCalleeAttr()))
      called.insert(
          {call->getParentOfType<ModuleOp>(), call.getCalleeAttr().getAttr()});
  });
  return llvm::filter_to_vector(
      functionsOf(program), [&](func::FuncOp function) {
        return function.isPublic() ||
               !called.contains(
                   {function->getParentOp(), function.getSymNameAttr()});
      });
}

} // namespace shapefuzz
