#include "benchmarks/stock_tools.h"

#include "process/tool_run.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// No pass lowers pack, unpack or softmax.
constexpr StringRef kTransforms = R"(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @lower(%root: !transform.any_op) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false}
      : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">,
        !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %unpacks
      {lowerUnpadLikeWithExtractSlice = false}
      : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">,
        !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">,
        !transform.op<"tensor.extract_slice">)
    %softmaxes = transform.structured.match ops{["linalg.softmax"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %softmaxes
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
})";

/// The plainest route, with no optimization that it can do without.
const StringRef kLowering[] = {
    "--transform-interpreter=entry-point=lower",
    "--test-transform-dialect-erase-schedule",
    "--convert-elementwise-to-linalg",
    ("--one-shot-bufferize=bufferize-function-boundaries "
     "function-boundary-type-conversion=identity-layout-map"),
    "--convert-linalg-to-loops",
    "--scf-forall-to-for",
    "--expand-strided-metadata",
    "--affine-expand-index-ops",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts"};

llvm::Expected<std::string> outputOf(StringRef llvmBin, StringRef name,
                                     SmallVector<StringRef> words,
                                     StringRef input,
                                     std::chrono::seconds limit) {
  std::string tool = (llvmBin + "/" + name).str();
  words.insert(words.begin(), tool);
  llvm::Expected<ToolRun> run = runTool(words, input, limit);
  if (run && run->status == 0)
    return std::move(run->output);
  std::string complaint = run ? run->errors : toString(run.takeError());
  return llvm::createStringError(
      name + " failed: " + StringRef(complaint).split('\n').first);
}

} // namespace

std::string printWithoutModule(ModuleOp program) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (Operation &op : *program.getBody())
    op.print(stream << "\n", OpPrintingFlags().useLocalScope());
  return text + "\n";
}

llvm::Expected<std::string> lowerAndRun(StringRef llvmBin, StringRef text,
                                        StringRef entry,
                                        ArrayRef<std::string> flags,
                                        std::chrono::seconds limit) {
  SmallVector<StringRef> words = {"--mlir-disable-threading"};
  llvm::append_range(words, flags);
  llvm::append_range(words, kLowering);
  llvm::Expected<std::string> lowered =
      outputOf(llvmBin, "mlir-opt", words, (text + kTransforms).str(), limit);
  if (!lowered)
    return lowered;
  return outputOf(
      llvmBin, "mlir-runner",
      {"-e", entry, "--entry-point-result=void",
       ("--shared-libs=" + llvmBin + "/../lib/libmlir_c_runner_utils.so")
           .str()},
      *lowered, limit);
}

} // namespace shapefuzz
