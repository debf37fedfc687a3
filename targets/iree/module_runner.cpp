#include "targets/iree/module_runner.h"

#include "core/time_sheet.h"
#include "device/bindings.h"
#include "mlir/IR/TypeUtilities.h"
#include "process/gpu_fault.h"
#include "process/watchdog.h"
#include "targets/iree/temporary_folder.h"

#include <csignal>
#include <deque>
#include <unistd.h>

namespace shapefuzz::iree {

using namespace mlir;
using llvm::Expected;
using std::chrono::seconds;

namespace {

/// Files that the runtime opens by name. Raw bytes serve for every type, which
/// `.npy` does not.
class SharedFiles {
public:
  std::string add(StringRef contents = "") {
    return llvm::formatv("/proc/{0}/fd/{1}", getpid(),
                         files.emplace_back(contents).descriptor());
  }
  std::string read(size_t index) const { return files[index].read(); }

private:
  std::deque<MemoryFile> files;
};

Expected<ElementType> elementTypeOf(Type type) {
  std::optional<ElementType> element =
      ElementType::of(getElementTypeOrSelf(type));
  if (element &&
      (element->width == 1 || element->width == element->packedWidth()) &&
      (isa<RankedTensorType>(type) ||
       (!isa<ShapedType>(type) &&
        (!element->isFloat() || element->width >= 32))))
    return *element;
  return makeError(
      Verdict::Unsupported,
      llvm::formatv("iree-run-module has no plain form for a value of type {0}",
                    type));
}

std::string inputFlag(Type type, const Tensor &input, SharedFiles &files) {
  if (!isa<ShapedType>(type))
    return "--input=" + input.type.format(input.elements.front());
  return "--input=" + formatType(input.shape, input.type) + "=@" +
         files.add(packElements(input));
}

/// A failure that giving or withholding an argument may have caused.
class ArgumentError : public llvm::ErrorInfo<ArgumentError, VerdictError> {
public:
  static inline char ID; // NOLINT(readability-identifier-naming): LLVM's name
  ArgumentError(Verdict verdict, const llvm::Twine &text)
      : ErrorInfo(verdict, text.str()) {}
};

/// A module checks each tensor whose elements it reads, and holds its name for
/// that as a string with a length. All names also stand in its declaration. The
/// module may still return such a tensor, or ask for its sizes.
bool isUnread(StringRef module, size_t argument) {
  std::string name = "input" + std::to_string(argument);
  std::string length = {static_cast<char>(name.size()), 0, 0, 0};
  return module.contains("%" + name + ": tensor") &&
         !module.contains(length + name);
}

/// From "result[1]: hal.buffer_view\n2x3xi32=...".
Shape printedShape(StringRef printed, size_t result) {
  StringRef type =
      printed
          .split(llvm::formatv("result[{0}]: hal.buffer_view\n", result).str())
          .second;
  Shape shape;
  for (int64_t size = 0;
       !type.consumeInteger(10, size) && type.consume_front("x");)
    shape.push_back(size);
  return shape;
}

Expected<Tensor> decodeResult(std::string bytes, ElementType type,
                              const Shape &shape, bool scalar) {
  // The virtual machine widens small scalars.
  if (scalar)
    bytes.resize(type.byteSize());
  std::optional<int64_t> count = countElements(shape);
  if (!count ||
      bytes.size() != llvm::divideCeil(*count * type.packedWidth(), 8))
    return llvm::make_error<ArgumentError>(
        Verdict::WrongResult,
        llvm::formatv("a result of type {0} has {1} bytes",
                      formatType(shape, type), bytes.size()));
  Tensor tensor{type, shape, std::vector<uint64_t>(*count)};
  for (auto [index, bits] : llvm::enumerate(tensor.elements))
    bits = loadPacked(bytes.data(), index, type);
  return tensor;
}

/// The inputs fit the original, so a module that wants other sizes, or records
/// a command that the runtime refuses, was miscompiled.
Verdict verdictOfStatus(StringRef status) {
  // Before 3.12 the tool has no way to make such an input.
  if (status.contains("sub-byte aligned element types"))
    return Verdict::Unsupported;
  bool isInvalid = status.starts_with("INVALID_ARGUMENT");
  if (status.starts_with("OUT_OF_RANGE") ||
      (isInvalid && status.contains("hal.command_buffer.")))
    return Verdict::MemoryFault;
  return isInvalid && status.contains("shape dimension") ? Verdict::WrongResult
                                                         : Verdict::ToolError;
}

llvm::Error failureOf(const ChildRecord &record, const ModuleRunner &runner,
                      seconds limit) {
  StringRef printed = record.printed;
  if (record.death.succeeded())
    return llvm::Error::success();
  bool emulated = runner.gpu && runner.gpu->isEmulator;
  // The emulator finds endless kernels by counting.
  if (record.death.timedOut())
    return makeError(
        emulated ? Verdict::Unsupported : Verdict::Hang,
        llvm::formatv("the module ran for more than {0} s", limit.count()));
  if (std::optional<VerdictError> fault = findGpuFault(printed);
      fault && runner.gpu)
    return llvm::make_error<VerdictError>(*fault);
  // On the host, the kernels run in the runtime's own process.
  if (!runner.gpu && record.death.signal && !record.death.wasKilled())
    return llvm::make_error<ArgumentError>(
        record.death.signal == SIGFPE || record.death.signal == SIGILL
            ? Verdict::WrongResult
            : Verdict::MemoryFault,
        "the module died on the host: " + record.death.str());
  if (record.death.signal)
    return llvm::make_error<ArgumentError>(
        Verdict::ToolError, "iree-run-module died: " + record.death.str());
  auto [before, status] = printed.split("; ");
  std::string cause =
      (before.rsplit(": ").second + "; " + status.split('\n').first).str();
  if (status.empty())
    cause = record.death.str();
  if (StringRef(cause).contains("ref is null"))
    return llvm::make_error<ArgumentError>(Verdict::ToolError,
                                           "iree-run-module: " + cause);
  return makeError(verdictOfStatus(cause), "iree-run-module: " + cause);
}

/// Gives what the runtime printed.
Expected<std::string> execute(const ModuleRunner &runner,
                              std::vector<std::string> command,
                              const EmulatorListener &listener, seconds limit) {
  std::string variable = listener.environmentEntry();
  SharedFiles files;
  std::string bindings = files.add(toJson(runner.bindings));
  ChildRecord record = runLimited(limit, [&](Channel) {
    std::vector<char *> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string &word : command)
      arguments.push_back(word.data());
    arguments.push_back(nullptr);
    putenv(variable.data());
    if (!runner.bindings.empty())
      setenv(bindingsFileVariable, bindings.c_str(), /*replace=*/1);
    execv(arguments.front(), arguments.data());
    perror(arguments.front());
    _exit(1);
  });
  if (llvm::Error error = listener.failure())
    return error;
  if (llvm::Error error = failureOf(record, runner, limit))
    return error;
  return record.printed;
}

Expected<std::vector<ModuleResult>>
runWithout(const ModuleRunner &runner, StringRef module, func::FuncOp function,
           const Inputs &inputs, ArrayRef<size_t> withheld, seconds limit) {
  SharedFiles given;
  std::vector<std::string> call = runner.command();
  llvm::append_range(call, runner.parameterFlags);
  call.push_back("--module=" + given.add(module));
  call.push_back("--function=" + function.getName().str());
  for (auto [index, type, input] :
       llvm::enumerate(function.getArgumentTypes(), inputs))
    call.push_back(llvm::is_contained(withheld, index)
                       ? "--input=(null)"
                       : inputFlag(type, input, given));

  SharedFiles outputs;
  std::vector<std::string> words = call;
  for (unsigned result = 0; result < function.getNumResults(); ++result)
    words.push_back("--output=@" + outputs.add());
  EmulatorListener listener;
  if (llvm::Error error = execute(runner, words, listener, limit).takeError())
    return error;

  // A run either writes a result's bytes or prints its shape.
  std::string shapes;
  call.emplace_back("--output_max_element_count=0");
  if (llvm::any_of(function.getResultTypes(), [](Type type) {
        return isa<ShapedType>(type) &&
               !cast<ShapedType>(type).hasStaticShape();
      }))
    if (llvm::Error error =
            execute(runner, call, EmulatorListener(), limit).moveInto(shapes))
      return error;

  std::vector<std::string> bytes;
  std::vector<ModuleResult> results;
  for (auto [index, type] : llvm::enumerate(function.getResultTypes())) {
    auto shaped = dyn_cast<ShapedType>(type);
    Shape shape;
    if (shaped)
      shape = shaped.hasStaticShape() ? Shape(shaped.getShape())
                                      : printedShape(shapes, index);
    if (llvm::Error error =
            decodeResult(bytes.emplace_back(outputs.read(index)),
                         llvm::cantFail(elementTypeOf(type)), shape, !shaped)
                .moveInto(results.emplace_back().tensor))
      return error;
  }
  auto uninitialised =
      listener.uninitialisedIn(llvm::to_vector_of<StringRef>(bytes));
  if (!uninitialised)
    return uninitialised.takeError();
  for (auto [result, ranges] : llvm::zip(results, *uninitialised))
    result.uninitialised = std::move(ranges);
  return results;
}

} // namespace

std::vector<std::string> ModuleRunner::command() const {
  if (!gpu)
    return {tool, "--device=local-sync"};
  std::vector<std::string> words = {tool, "--device=hip://" +
                                              std::to_string(gpu->ordinal)};
  if (gpu->isEmulator)
    words.push_back("--hip_dylib_path=file:" + gpu->library);
  else // Fresh memory is filled, since it may still hold the right answer.
    llvm::append_values(words, "--device_allocator=debug",
                        "--hip_async_allocations=false");
  return words;
}

Expected<std::vector<ModuleResult>> ModuleRunner::run(StringRef module,
                                                      func::FuncOp function,
                                                      const Inputs &inputs,
                                                      seconds limit) const {
  if (llvm::any_of(inputs,
                   [](const Tensor &input) { return input.elements.empty(); }))
    return makeError(Verdict::Unsupported,
                     "iree-run-module takes no input without elements");
  if (parameters && !parameters->empty()) {
    ModuleRunner withArchives = *this;
    withArchives.parameters.reset();
    std::vector<ModuleResult> results;
    if (llvm::Error error =
            withTemporaryFolder([&](StringRef folder) -> llvm::Error {
              if (llvm::Error error =
                      parameters->writeArchives(folder).moveInto(
                          withArchives.parameterFlags))
                return error;
              return withArchives.run(module, function, inputs, limit)
                  .moveInto(results);
            }))
      return error;
    return results;
  }
  Timed timed(Work::Device);
  for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                            function.getResultTypes()))
    if (llvm::Error error = elementTypeOf(type).takeError())
      return error;
  auto given = runWithout(*this, module, function, inputs, {}, limit);
  if (!withholdsUnreadArguments || !given.errorIsA<ArgumentError>())
    return given;
  // Only a run shows which of these the module has no use for at all.
  constexpr size_t kMostTried = 6;
  std::vector<size_t> unread;
  for (size_t index = 0; index < inputs.size() && unread.size() < kMostTried;
       ++index)
    if (isUnread(module, index))
      unread.push_back(index);
  for (unsigned subset = (1U << unread.size()) - 1; subset > 0; --subset) {
    std::vector<size_t> withheld;
    for (auto [bit, index] : llvm::enumerate(unread))
      if (subset >> bit & 1)
        withheld.push_back(index);
    auto retried = runWithout(*this, module, function, inputs, withheld, limit);
    if (!retried.errorIsA<ArgumentError>()) {
      llvm::consumeError(given.takeError());
      return retried;
    }
    llvm::consumeError(retried.takeError());
  }
  return given;
}

} // namespace shapefuzz::iree
