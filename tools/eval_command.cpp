#include "core/files.h"
#include "core/npy.h"
#include "core/tensor_text.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracle/interpreter/interpreter.h"
#include "reports/quoting.h"
#include "reports/report.h"
#include "tools/argument_values.h"

#include "device/hip_device.h"
#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

using llvm::StringRef;

bool hasValue(ElementState state) {
  return state == ElementState::Defined || state == ElementState::NotJudged;
}

std::string formatOutput(const Output &output) {
  return formatTensor(output.tensor, [&](size_t position) {
    ElementState state = output.states[position];
    return hasValue(state)
               ? output.tensor.type.format(output.tensor.elements[position])
               : toString(state).str();
  });
}

llvm::Error checkDestinations(llvm::ArrayRef<std::string> destinations,
                              mlir::func::FuncOp function) {
  if (destinations.size() > function.getNumResults())
    return llvm::createStringError(
        llvm::formatv(
            "--output was given {0} times, but @{1} has {2} result{3}",
            destinations.size(), function.getName(), function.getNumResults(),
            function.getNumResults() == 1 ? "" : "s")
            .str());
  for (StringRef destination : destinations)
    if (destination != "-" &&
        !(destination.starts_with("@") && destination.ends_with(".npy")))
      return llvm::createStringError("--output: '" + destination +
                                     "' is neither @FILE.npy nor -");
  return llvm::Error::success();
}

llvm::Error show(const Evaluation &evaluation, const EvalArguments &arguments) {
  nlohmann::ordered_json json = {{"results", nlohmann::ordered_json::array()}};
  std::string text = printable(evaluation.printed);
  if (!text.empty())
    json["printed"] = text;
  if (!text.empty() && !text.ends_with('\n'))
    text += '\n';
  for (const std::string &name : evaluation.unknowns)
    llvm::errs() << "shapefuzz: warning: " << oneLine(name)
                 << " is not known, and gives arbitrary values\n";
  for (auto [number, result] : llvm::enumerate(evaluation.results)) {
    StringRef destination = number < arguments.outputs.size()
                                ? StringRef(arguments.outputs[number])
                                : "-";
    std::string shown =
        destination == "-" ? formatOutput(result) : destination.str();
    json["results"].push_back(shown);
    text += llvm::formatv("result[{0}]: {1}\n", number, shown);
    if (!destination.consume_front("@"))
      continue;
    if (llvm::Error error = writeFile(destination, encodeNpy(result.tensor)))
      return error;
    if (size_t undefined = llvm::count_if(result.states, std::not_fn(hasValue)))
      llvm::errs() << "shapefuzz: warning: " << destination
                   << " holds zero for " << undefined
                   << " poison or uninitialised elements\n";
  }
  for (auto [number, contents] : llvm::enumerate(evaluation.arguments)) {
    if (!contents)
      continue;
    std::string shown = formatOutput(*contents);
    json["arguments"][std::to_string(number)] = shown;
    text += llvm::formatv("argument[{0}]: {1}\n", number, shown);
  }
  for (const auto &[symbol, contents] : evaluation.globals) {
    std::string shown = formatOutput(contents);
    json["globals"][symbol] = shown;
    text += llvm::formatv("global[@{0}]: {1}\n", oneLine(symbol), shown);
  }
  llvm::outs() << (arguments.json ? formatJson(json) : text);
  return llvm::Error::success();
}

} // namespace

CommandResult evalCommand(const EvalArguments &arguments) {
  auto context = createContext();
  llvm::Expected<LoadedProgram> program =
      loadProgram(arguments.file, arguments.function, *context);
  if (!program)
    return program.takeError();
  llvm::Expected<Inputs> inputs =
      parseInputs(arguments.inputs, program->function);
  if (!inputs)
    return inputs.takeError();
  if (llvm::Error error =
          checkDestinations(arguments.outputs, program->function))
    return error;

  for (StringRef destination : arguments.outputs)
    if (destination.consume_front("@") && isInputFile(destination, arguments))
      return llvm::createStringError("--output @" + destination +
                                     " would overwrite the input");

  std::unique_ptr<KernelLauncher> device;
  if (!program->module->getOps<mlir::gpu::BinaryOp>().empty()) {
    if (llvm::Error error =
            openDevice(arguments.target.device.value_or(DeviceChoice::Auto),
                       *arguments.target.backend.value_or(Backend()).chip)
                .moveInto(device))
      return error;
    llvm::errs() << "Kernels run on " << device->name() << "\n";
  }
  llvm::Expected<Evaluation> evaluation =
      evaluate(program->function, *inputs, {.launcher = device.get()});
  if (!evaluation)
    return evaluation.takeError();
  if (llvm::Error error = show(*evaluation, arguments))
    return error;
  return ExitStatus::Fine;
}

} // namespace shapefuzz
