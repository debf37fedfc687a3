// Gets the text of another MLIR through the linked one's parser.

#include "core/verdict.h"
#include "mlir/Parser/Parser.h"
#include "oracle/interpreter/kernel_marks.h"
#include "targets/iree/syntax/syntax.h"
#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// An attribute that starts with `from` starts with `to` here. Without
/// `keepsValue` no result depends on its value, and `to` has another.
struct Spelling {
  StringRef from;
  StringRef to;
  bool keepsValue = true;
};

const Spelling kSpellings[] = {
    {"#amdgpu.dpp_perm<", "#amdgpu<dpp_perm "},
    {"#gpu.address_space<constant", "#gpu.address_space<global"},
    {"#gpu.all_reduce_op<", "#gpu<all_reduce_op "},
    {"#gpu.broadcast<", "#gpu<broadcast "},
    {"#gpu.dim<", "#gpu<dim "},
    {"#gpu.shuffle_mode<", "#gpu<shuffle_mode "},
    {"#hal.descriptor_type<", "#gpu.address_space<global", false},
    {"#iree_gpu.lane_id<", "#gpu.lane<linear_dim_"},
    {"#rocdl.mfma_perm_b<", "#amdgpu<mfma_perm_b "},
    {"#rocdl.sched_group_mask<", "#amdgpu.sched_barrier_opt<none", false},
};

std::string respell(std::string text) {
  for (const auto &[from, to, keepsValue] : kSpellings) {
    if (!StringRef(text).contains(from))
      continue;
    std::string edited = StringRef(text).split(from).first.str();
    for (StringRef rest : llvm::drop_begin(llvm::split(text, from)))
      (edited += to) += keepsValue ? rest : rest.substr(rest.find('>'));
    text = std::move(edited);
  }
  return text;
}

/// The linked MLIR's `gpu.barrier` has no list of the memories that it orders.
std::string withPlainBarriers(StringRef text) {
  constexpr StringRef kBarrier = "\"gpu.barrier\"()";
  std::string plain = text.split(kBarrier).first.str();
  for (StringRef rest : llvm::drop_begin(llvm::split(text, kBarrier))) {
    plain += kBarrier;
    if (rest.starts_with(" <{")) {
      StringRef properties = rest.split("}>").first;
      rest = rest.substr(rest.find(" : () -> ()"));
      if (properties.contains("address_spaces") &&
          !properties.contains("<global>"))
        ((plain += " {") += kLocalBarrierAttribute) += '}';
    }
    plain += rest;
  }
  return plain;
}

/// The entries of the dictionary that starts with `text`, past its brace.
SmallVector<StringRef> entriesOf(StringRef text) {
  SmallVector<StringRef> entries;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < text.size() && depth >= 0; ++i) {
    if (text[i] == '"')
      i = std::min(text.find('"', i + 1), text.size() - 1);
    else if (StringRef("<[{(").contains(text[i]))
      ++depth;
    else if (StringRef(">]})").contains(text[i]) &&
             !text.take_front(i + 1).ends_with("->") &&
             !text.substr(i).starts_with(">="))
      --depth;
    if (depth < 0 || (depth == 0 && text[i] == ',')) {
      entries.push_back(text.slice(start, i).trim());
      start = i + 1;
    }
  }
  return entries;
}

/// Whether it says nothing, or withPlainBarriers keeps what it says.
bool isHarmless(StringRef name, StringRef value) {
  if (name == "fastmath")
    return !value.contains("nnan") && !value.contains("ninf") &&
           !value.contains("fast>");
  return name.empty() || name == "address_spaces" || value == "false" ||
         value.ends_with("<none>") ||
         (name == "scope" && value.ends_with("<workgroup>"));
}

/// Some properties are no attributes, and only an op that has one tells of it.
bool hasProperty(ModuleOp program, RegisteredOperationName name,
                 StringRef key) {
  return llvm::is_contained(name.getAttributeNames(), key) ||
         program
             .walk([&](Operation *op) {
               auto kept = op->getName() == name
                               ? dyn_cast_if_present<DictionaryAttr>(
                                     op->getPropertiesAsAttribute())
                               : nullptr;
               return kept && kept.contains(key) ? WalkResult::interrupt()
                                                 : WalkResult::advance();
             })
             .wasInterrupted();
}

/// The parser drops a property that it does not know, without a word.
llvm::Error checkProperties(StringRef text, ModuleOp program) {
  for (StringRef line : llvm::split(text, '\n')) {
    auto [head, properties] = line.split(" <{");
    StringRef name = head.split('"').second.split('"').first;
    auto known =
        properties.empty()
            ? std::nullopt
            : RegisteredOperationName::lookup(name, program.getContext());
    if (!known)
      continue;
    for (StringRef entry : entriesOf(properties)) {
      auto [key, value] = entry.split(" = ");
      if (key != "operandSegmentSizes" && !isHarmless(key, value) &&
          !hasProperty(program, *known, key))
        return makeError(Verdict::Unsupported,
                         "the linked MLIR does not know the property '" + key +
                             "' of " + name);
    }
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Program> parseIreeDump(StringRef genericText,
                                      MLIRContext &context) {
  DiagnosticLog log(context);
  std::string text = respell(genericText.str());
  Program program = parseSourceString<ModuleOp>(
      withPlainBarriers(text),
      ParserConfig(&context, /*verifyAfterParse=*/false), kDumpName);
  if (!program)
    return makeError(Verdict::Unsupported,
                     "cannot read the compiler's IR: " + log.firstError());
  if (llvm::Error error = checkProperties(text, *program))
    return error;
  return program;
}

} // namespace shapefuzz
