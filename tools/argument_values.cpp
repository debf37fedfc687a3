#include "tools/argument_values.h"

#include "core/files.h"
#include "core/npy.h"
#include "core/tensor_text.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/interpreter/interpreter.h"
#include "process/vetting.h"
#include "llvm/Support/FileSystem.h"

#include "passes/faults/planted_faults.h"
#include "tools/file_entries.h"
#include <filesystem>

namespace shapefuzz {

using namespace mlir;
namespace fs = std::filesystem;
using llvm::createStringError;

namespace {

llvm::Expected<Tensor> parseInput(StringRef text, ElementType wanted) {
  StringRef whole = text;
  unsigned alias = consumeAliasPrefix(text);
  if (!text.consume_front("@"))
    return parseTensor(whole, wanted);
  llvm::Expected<std::string> bytes = readFile(text);
  if (!bytes)
    return bytes.takeError();
  llvm::Expected<Tensor> tensor = decodeNpy(*bytes, wanted);
  if (!tensor)
    return llvm::createFileError(text, tensor.takeError());
  tensor->alias = alias;
  return tensor;
}

std::optional<std::string> contradictionIn(const TargetArguments &arguments,
                                           const TargetKind &kind) {
  bool isOpt = kind.takesTool;
  bool isIree = kind.takesConfiguration;
  if (isOpt && arguments.tools.empty())
    return "--target opt needs --tool PATH";
  if (!isOpt && !arguments.tools.empty())
    return "--tool needs --target opt";
  if (!arguments.toolFlags.empty() && !isOpt && !isIree)
    return "--tool-flag needs --target opt or --target iree";
  if (!isIree && !arguments.irees.empty())
    return "--iree needs --target iree";
  if (!isIree && !arguments.ireeFlags.empty())
    return "--iree-flag needs --target iree";
  if ((!isIree || arguments.passes) &&
      (arguments.lowering || !arguments.parameters.empty()))
    return "--lowering and --parameters need --target iree, without --passes";
  if (!isIree && arguments.backend && !isOwnChip(*arguments.backend))
    return "--chip " + toString(*arguments.backend).str() +
           " needs --target iree; our own pipelines have gfx942 and gfx1100";
  if (arguments.tools.size() > 1 || arguments.irees.size() > 1)
    return "only bisect takes more than one --tool or --iree";
  if (llvm::is_contained(arguments.irees, ""))
    return "--iree: the folder's name is empty";
  if (!kind.passOfFault && !arguments.faults.empty())
    return "--plant changes our own passes, which this --target does not run";
  return std::nullopt;
}

} // namespace

llvm::Expected<std::string> readProgramText(StringRef path) {
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  StringRef text = *bytes;
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

llvm::Error checkFolderIsFree(const std::string &folder) {
  std::error_code ignored;
  if (folder.empty() || !fs::exists(folder, ignored) ||
      (fs::is_directory(folder, ignored) && fs::is_empty(folder, ignored)))
    return llvm::Error::success();
  return llvm::createStringError("--out " + folder +
                                 " exists, and is no empty folder");
}

llvm::Expected<std::set<fs::path>> listProgramFiles(const fs::path &root) {
  std::error_code error;
  if (fs::is_regular_file(root, error))
    return std::set{root};
  std::set<fs::path> files;
  for (fs::recursive_directory_iterator file(root, error), end;
       !error && file != end; file.increment(error))
    if (llvm::is_contained(
            {".mlir", ".mlirbc"},
            llvm::StringRef(file->path().extension().native()).lower()))
      files.insert(*file);
  if (error)
    return llvm::createFileError(root.native(), error);
  return files;
}

llvm::Expected<LoadedProgram>
loadProgram(StringRef path, const std::optional<std::string> &name,
            MLIRContext &context) {
  llvm::Expected<std::string> text = readProgramText(path);
  if (!text)
    return text.takeError();
  if (llvm::Error error = vetProgram(*text, path))
    return error;
  LoadedProgram loaded;
  if (llvm::Error error =
          parseWithUnknownOps(*text, context, path).moveInto(loaded.module))
    return error;
  std::string function = name.value_or(kMainFunction);
  // A test for mlir-runner may start at a function of any name.
  if (auto entries = llvm::filter_to_vector(
          entriesOf(*loaded.module),
          [&](func::FuncOp each) {
            return each.getNumArguments() == 0 && each.getNumResults() == 0 &&
                   SymbolTable::symbolKnownUseEmpty(each, *loaded.module);
          });
      !name && entries.size() == 1 && !lookupFunction(*loaded.module, function))
    function = entries.front().getName();
  if (llvm::Error error =
          findFunction(*loaded.module, function).moveInto(loaded.function))
    return llvm::createFileError(path, std::move(error));
  return loaded;
}

llvm::Expected<Inputs> parseInputs(ArrayRef<std::string> texts,
                                   func::FuncOp function) {
  if (texts.size() != function.getNumArguments())
    return createStringError(
        llvm::formatv(
            "@{0} takes {1} argument{2} ({3:$[, ]}), but --input gave {4}",
            function.getName(), function.getNumArguments(),
            function.getNumArguments() == 1 ? "" : "s",
            llvm::make_range(function.getArgumentTypes().begin(),
                             function.getArgumentTypes().end()),
            texts.size())
            .str());
  Inputs inputs;
  for (auto [number, text, type] :
       llvm::enumerate(texts, function.getArgumentTypes())) {
    ElementType wanted =
        ElementType::of(getElementTypeOrSelf(type)).value_or(ElementType{});
    if (llvm::Error error =
            parseInput(text, wanted).moveInto(inputs.emplace_back()))
      return createStringError("--input for argument " + Twine(number) + ": " +
                               toString(std::move(error)));
  }
  // The interpreter matches inputs to the signature before its first step.
  if (llvm::Error error = llvm::handleErrors(
          evaluate(function, inputs, {.stepLimit = 0}).takeError(),
          [](const VerdictError &) {}))
    return createStringError("--input: " + toString(std::move(error)));
  return inputs;
}

bool isInputFile(StringRef path, const ProgramArguments &arguments) {
  SmallVector<StringRef> given = {arguments.file == "-"
                                      ? StringRef("/dev/stdin")
                                      : StringRef(arguments.file)};
  for (StringRef input : arguments.inputs)
    if (consumeAliasPrefix(input); input.consume_front("@"))
      given.push_back(input);
  return llvm::sys::fs::is_regular_file(path) &&
         llvm::any_of(given, [&](StringRef file) {
           return llvm::sys::fs::equivalent(file, path);
         });
}

std::optional<std::chrono::duration<double>> parseDuration(StringRef text) {
  double unit = 1;
  if (text.consume_back("h"))
    unit = 3600;
  else if (text.consume_back("m"))
    unit = 60;
  else
    text.consume_back("s");
  double count = 0;
  if (text.getAsDouble(count) || !std::isfinite(count) || count <= 0)
    return std::nullopt;
  return std::chrono::duration<double>(count * unit);
}

llvm::Expected<TargetOptions>
parseTargetOptions(const TargetArguments &arguments) {
  TargetOptions options{.kind = arguments.kind ? arguments.kind
                                               : targetKinds().front(),
                        .backend = arguments.backend,
                        .device = arguments.device.value_or(DeviceChoice::Auto),
                        .pipeline = arguments.pipeline,
                        .toolFlags = arguments.toolFlags,
                        .faults = arguments.faults,
                        .ireeFlags = arguments.ireeFlags};
  if (std::optional<std::string> why =
          contradictionIn(arguments, *options.kind))
    return createStringError(*why);
  if (!arguments.tools.empty())
    options.tool = arguments.tools.front();
  if (!arguments.irees.empty())
    options.iree = std::filesystem::absolute(arguments.irees.front());
  if (arguments.passes)
    if (llvm::Error error =
            Schedule::parse(*arguments.passes).moveInto(options.passes))
      return createStringError("--passes: " + toString(std::move(error)));
  if (arguments.lowering)
    if (llvm::Error error =
            Lowering::parse(*arguments.lowering).moveInto(options.lowering))
      return createStringError("--lowering: " + toString(std::move(error)));
  for (const std::string &archive : arguments.parameters) {
    size_t start = archive.find('=') + 1;
    std::filesystem::path file = archive.substr(start);
    if (std::error_code ignored;
        !std::filesystem::is_regular_file(file, ignored))
      return createStringError("--parameters: there is no file '" +
                               file.string() + "'");
    options.parameters.push_back(archive.substr(0, start) +
                                 std::filesystem::absolute(file).string());
  }
  for (const std::string &name : arguments.faults)
    if (!isPlantable(name))
      return createStringError(
          "--plant: unknown fault '" + name + "'; the faults are " +
          llvm::join(
              llvm::map_range(allFaults(),
                              [](Fault known) { return toString(known); }),
              ", "));
  return options;
}

llvm::Expected<TargetOptions> overrideTarget(const TargetOptions &stored,
                                             const TargetArguments &arguments) {
  TargetArguments merged = arguments;
  merged.kind = arguments.kind ? arguments.kind : stored.kind;
  merged.device = arguments.device.value_or(stored.device);
  if (merged.kind != stored.kind)
    return parseTargetOptions(merged);
  if (!merged.backend)
    merged.backend = stored.backend;
  if (merged.tools.empty() && !stored.tool.empty())
    merged.tools = {stored.tool};
  if (merged.irees.empty() && !stored.iree.empty())
    merged.irees = {stored.iree};
  if (merged.toolFlags.empty())
    merged.toolFlags = stored.toolFlags;
  if (merged.ireeFlags.empty())
    merged.ireeFlags = stored.ireeFlags;
  if (!merged.lowering && stored.lowering)
    merged.lowering = stored.lowering->str();
  if (merged.parameters.empty())
    merged.parameters = stored.parameters;
  if (merged.faults.empty())
    merged.faults = stored.faults;
  return parseTargetOptions(merged);
}

} // namespace shapefuzz
