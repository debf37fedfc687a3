#include "benchmarks/stock_tools.h"

#include "process/tool_run.h"

namespace shapefuzz {

using namespace mlir;
using llvm::formatv;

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

/// Defines %a{number}.
std::string argumentCode(size_t number, const Tensor &input, ShapedType type) {
  unsigned width = input.type.width;
  auto bits = llvm::map_to_vector(
      input.elements, [&](uint64_t element) { return APInt(width, element); });
  DenseElementsAttr value =
      DenseElementsAttr::get(
          type.clone(input.shape, IntegerType::get(type.getContext(), width)),
          bits)
          .bitcast(type.getElementType());
  return formatv(R"(
    %input{0} = arith.constant {1}
    %a{0} = tensor.cast %input{0} : {2} to {3})",
                 number, Attribute(value), Type(value.getType()), Type(type));
}

/// Prints the sizes of %r#{number}, then the bits of its elements.
std::string printCode(size_t number, RankedTensorType type) {
  std::string sizes;
  std::string loops;
  std::vector<std::string> indices;
  for (int64_t dim = 0; dim < type.getRank(); ++dim) {
    sizes += formatv(R"(
      %dim{0} = arith.constant {0} : index
      %size{0} = tensor.dim %r#{1}, %dim{0} : {2}
      vector.print %size{0} : index)",
                     dim, number, type);
    loops += formatv("\nscf.for %i{0} = %c0 to %size{0} step %c1 {{", dim);
    indices.push_back(formatv("%i{0}", dim));
  }
  ElementType element = *ElementType::of(type.getElementType());
  std::string body = formatv(
      R"(
      %element = tensor.extract %r#{0}[{1}] : {2}
      %bits = arith.{3} %element : {4} to i{5}
      vector.print %bits : i{5})",
      number, llvm::join(indices, ", "), type,
      type.getElementType().isIndex() ? "index_cast" : "bitcast", element.str(),
      element.width);
  return "\nscf.execute_region {" + sizes + loops + body +
         std::string(type.getRank(), '}') + "\nscf.yield }";
}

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

bool hasOnlyTensors(func::FuncOp function) {
  return llvm::all_of(llvm::concat<const Type>(function.getArgumentTypes(),
                                               function.getResultTypes()),
                      llvm::IsaPred<RankedTensorType>);
}

std::string callerCode(StringRef name, func::FuncOp function,
                       const Inputs &inputs) {
  std::string text = formatv(R"(
    func.func @{0}() {{
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index)",
                             name);
  std::vector<std::string> arguments;
  for (auto [i, type] : llvm::enumerate(function.getArgumentTypes())) {
    text += argumentCode(i, inputs[i], cast<ShapedType>(type));
    arguments.push_back(formatv("%a{0}", i));
  }
  text += formatv("\n%r:{0} = call @{1}({2}) : {3}", function.getNumResults(),
                  function.getName(), llvm::join(arguments, ", "),
                  function.getFunctionType());
  for (auto [i, type] : llvm::enumerate(function.getResultTypes()))
    text += printCode(i, cast<RankedTensorType>(type));
  return text + "\nreturn }\n";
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
