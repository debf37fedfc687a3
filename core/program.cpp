#include "core/program.h"

#include "core/linalg_ext.h"
#include "core/time_sheet.h"
#include "core/verdict.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace shapefuzz {

using namespace mlir;

std::unique_ptr<MLIRContext> createContext() {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  for (StringRef dialect :
       {"affine", "amdgpu", "arith", "bufferization", "cf", "func", "gpu",
        "index", "linalg", "math", "memref", "scf", "tensor", "ub", "vector"})
    context->getOrLoadDialect(dialect);
  context->loadDialect<LinalgExtDialect>();
  return context;
}

llvm::Expected<Program> parseProgram(StringRef text, MLIRContext &context,
                                     StringRef name) {
  Timed timed(Work::Parsing);
  DiagnosticLog log(context);
  // The lexer needs a terminating null.
  Program program = parseSourceString<ModuleOp>(text.str(), &context, name);
  auto checkForm = [](Operation *op) {
    return WalkResult(LinalgExtDialect::checkForm(op));
  };
  if (!program || (!context.allowsUnregisteredDialects() &&
                   program->walk(checkForm).wasInterrupted()))
    return llvm::createStringError(log.firstError());
  return program;
}

llvm::Expected<Program>
parseWithUnknownOps(StringRef text, MLIRContext &context, StringRef name) {
  llvm::Expected<Program> program = parseProgram(text, context, name);
  if (program)
    return program;
  std::string complaint = toString(program.takeError());
  if (!StringRef(complaint).contains("allow-unregistered-dialect"))
    return llvm::createStringError(complaint);
  context.allowUnregisteredDialects();
  return parseProgram(text, context, name);
}

/// The parser refuses these types, and so does MLIR with assertions when a pass
/// makes one. The verifier does not look at them again.
static WalkResult checkTypes(Operation *op) {
  for (Type type : op->getResultTypes())
    if (auto vector = dyn_cast<VectorType>(type);
        vector &&
        llvm::any_of(vector.getShape(), [](int64_t size) { return size <= 0; }))
      return op->emitOpError("gives a vector whose size is not positive");
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    if (auto shaped = dyn_cast<ShapedType>(constant.getType());
        shaped && !shaped.hasStaticShape() &&
        isa<DenseElementsAttr>(constant.getValue()))
      return op->emitOpError("has elements of a shape that is not static");
  return WalkResult::advance();
}

llvm::Error verifyProgram(ModuleOp program) {
  Timed timed(Work::Verifying);
  DiagnosticLog log(*program.getContext());
  if (failed(verify(program)) || program.walk(checkTypes).wasInterrupted())
    return makeError(Verdict::InvalidIr, log.firstError());
  return llvm::Error::success();
}

std::string printGeneric(ModuleOp program) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  program->print(stream, OpPrintingFlags().printGenericOpForm());
  return text;
}

std::string printProgram(ModuleOp program) {
  std::string text;
  llvm::raw_string_ostream os(text);
  program.print(os);
  return text;
}

std::vector<std::string> splitIntoParts(StringRef contents) {
  if (isBytecode(llvm::MemoryBufferRef(contents, "")))
    return {contents.str()};
  std::vector<std::string> parts(1);
  size_t lines = 0;
  for (StringRef line : llvm::split(contents, '\n')) {
    ++lines;
    // A longer rule of dashes divides nothing.
    if (line.trim() == "// -----")
      parts.emplace_back(lines, '\n');
    else
      parts.back().append(line).push_back('\n');
  }
  return parts;
}

SmallVector<func::FuncOp> functionsOf(ModuleOp program) {
  SmallVector<func::FuncOp> functions;
  for (func::FuncOp function : program.getOps<func::FuncOp>())
    if (!function.isExternal())
      functions.push_back(function);
  for (ModuleOp nested : program.getOps<ModuleOp>())
    functions.append(functionsOf(nested));
  return functions;
}

std::vector<std::string> namesOfFunctions(ModuleOp program) {
  std::vector<std::string> names;
  for (func::FuncOp function : functionsOf(program))
    names.push_back(function.getName().str());
  return names;
}

func::FuncOp lookupFunction(ModuleOp program, StringRef name) {
  for (func::FuncOp function : functionsOf(program))
    if (function.getName() == name)
      return function;
  return nullptr;
}

llvm::Expected<func::FuncOp> findFunction(ModuleOp program, StringRef name) {
  if (func::FuncOp function = lookupFunction(program, name))
    return function;
  SmallVector<std::string> others;
  for (func::FuncOp function : functionsOf(program))
    others.push_back("@" + function.getName().str());
  return llvm::createStringError(
      "the program defines no function @" + name +
      (others.empty() ? "" : "; it has " + llvm::join(others, ", ")));
}

DiagnosticLog::DiagnosticLog(MLIRContext &context)
    : handler(&context, [this](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() != DiagnosticSeverity::Error ||
            !error.empty())
          return;
        if (auto at =
                diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
          error = llvm::formatv("{0}:{1}:{2}: ", at.getFilename().getValue(),
                                at.getLine(), at.getColumn());
        error += diagnostic.str();
      }) {}

} // namespace shapefuzz
