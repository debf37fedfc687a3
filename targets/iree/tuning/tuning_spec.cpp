#include "targets/iree/tuning/tuning_spec.h"

#include "targets/iree/kernels/executables.h"
#include "targets/iree/kernels/interface.h"
#include "targets/iree/tuning/rules.h"

namespace shapefuzz::iree {

using namespace mlir;

namespace {

constexpr StringRef kOpening =
    R"(module attributes {transform.with_named_sequence} {
  transform.named_sequence @tune(%root: !transform.any_op {transform.readonly}) -> !transform.any_op
      attributes {iree_codegen.tuning_spec_entrypoint} {
)";
constexpr StringRef kClosing = R"(    transform.yield %root : !transform.any_op
  }
}
)";

StringRef textOf(Operation *op, StringRef attribute) {
  auto opaque = op->getAttrOfType<OpaqueAttr>(attribute);
  return opaque ? opaque.getAttrData() : "";
}

/// Null unless just one op has a configuration. Where several do, they must
/// agree in ways that the rules do not follow.
linalg::LinalgOp findRoot(func::FuncOp kernel) {
  SmallVector<Operation *> configured;
  kernel.walk([&](Operation *op) {
    if (op->hasAttr("lowering_config"))
      configured.push_back(op);
  });
  return configured.size() == 1 ? dyn_cast<linalg::LinalgOp>(configured.front())
                                : nullptr;
}

std::string annotationOf(func::FuncOp kernel, Operation *root,
                         const KernelConfig &config, IreeVersion syntax,
                         size_t number) {
  constexpr const char *kForm =
      R"(    %kernel{0} = transform.structured.match ops{{["func.func"]} attributes {{sym_name = "{1}"} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.foreach %kernel{0} : !transform.any_op {{
    ^bb0(%function: !transform.any_op):
      %all = transform.structured.match ops{{["{2}"]} in %function : (!transform.any_op) -> !transform.any_op
      %op:{3} = transform.split_handle %all : (!transform.any_op) -> ({4})
      %info = transform.param.constant #iree_codegen.compilation_info<
        lowering_config = #iree_gpu.lowering_config<{{
          {6}}>,
        translation_info = #iree_codegen.translation_info<
          pipeline = {7} workgroup_size = [{8}, 1, 1] subgroup_size = {9}{10}>> -> !transform.any_param
      transform.annotate %op#{5} "compilation_info" = %info : !transform.any_op, !transform.any_param
    }
)";
  StringRef name = root->getName().getStringRef();
  SmallVector<Operation *> namesakes = opsNamed(kernel, name);
  std::string pipeline =
      syntax < IreeVersion{3, 12}
          ? "LLVMGPU" + config.pipeline.str()
          : "#iree_gpu.pipeline<" + config.pipeline.str() + ">";
  std::string options =
      config.options.empty()
          ? ""
          : ",\n          {gpu_pipeline_options = #iree_gpu.pipeline_options<" +
                llvm::join(config.options, ", ") + ">}";
  return llvm::formatv(
      kForm, number, kernel.getName(), name, namesakes.size(),
      llvm::join(SmallVector<StringRef>(namesakes.size(), "!transform.any_op"),
                 ", "),
      llvm::find(namesakes, root) - namesakes.begin(),
      llvm::join(config.entries, ",\n          "), pipeline, config.threads,
      config.subgroupSize, options);
}

} // namespace

TuningSpec::TuningSpec(StringRef configured, const Lowering &lowering,
                       IreeVersion syntax, MLIRContext &context) {
  AnyDialect anyDialect(context);
  SplitModule module = splitModule(configured);
  for (const std::string &executable :
       llvm::make_second_range(module.executables)) {
    Program program =
        llvm::expectedToOptional(parseIreeDump(executable, context))
            .value_or(nullptr);
    if (!program)
      continue;
    program->walk([&](func::FuncOp kernel) {
      linalg::LinalgOp root = findRoot(kernel);
      std::optional<KernelConfig> config =
          root ? fitLowering({root, textOf(root, "lowering_config"),
                              textOf(kernel, "translation_info"), executable},
                             lowering)
               : std::nullopt;
      if (!config)
        return;
      script += annotationOf(kernel, root, *config, syntax, lists.size());
      llvm::append_range(
          lists[kernel.getName().str()],
          llvm::make_filter_range(config->entries, [](StringRef entry) {
            return entry.ends_with("]");
          }));
    });
  }
  if (!script.empty())
    script = kOpening.str() + script + kClosing.str();
  file = std::make_shared<MemoryFile>(script);
}

std::optional<std::string> TuningSpec::findDropped(StringRef log) const {
  for (const auto &[kernel, wanted] : lists) {
    StringRef body = log.split("func.func @" + kernel + "(")
                         .second.split("func.func @")
                         .first;
    if (!llvm::all_of(wanted,
                      [&](StringRef list) { return body.contains(list); }))
      return kernel;
  }
  return std::nullopt;
}

} // namespace shapefuzz::iree
