#include "targets/iree/kernels/executables.h"

#include "core/generic_text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::iree {

using llvm::StringRef;

namespace {

std::string makePublic(StringRef op) {
  auto edit = [](StringRef line) {
    return llvm::join(llvm::split(line, "sym_visibility = \"private\""),
                      "sym_visibility = \"public\"");
  };
  auto [first, rest] = op.split('\n');
  auto [body, last] = rest.rsplit('\n');
  return edit(first) + "\n" + body.str() + "\n" + edit(last) + "\n";
}

/// The attribute that `text` starts with.
StringRef attributeAt(StringRef text) {
  int depth = 0;
  for (auto [i, c] : llvm::enumerate(text)) {
    depth += (c == '<') - (c == '>');
    if (c == '>' && depth == 0)
      return text.take_front(i + 1);
  }
  return text;
}

} // namespace

StringRef exportNamed(StringRef executable, StringRef name) {
  for (StringRef op : findOps(executable, "hal.executable.export"))
    if (symbolOf(op) == name)
      return op;
  return "";
}

SplitModule splitModule(StringRef module) {
  SplitModule split;
  const char *copied = module.begin();
  for (StringRef executable : findOps(module, "hal.executable")) {
    split.executables[symbolOf(executable)] = "\"builtin.module\"() ({\n" +
                                              makePublic(executable) +
                                              "}) : () -> ()\n";
    split.host.append(std::exchange(copied, executable.end()),
                      executable.begin());
  }
  split.host.append(copied, module.end());
  return split;
}

std::vector<std::string> exportsOf(StringRef executable) {
  std::vector<std::string> names;
  for (StringRef op : findOps(executable, "hal.executable.export"))
    if (!llvm::is_contained(names, symbolOf(op)))
      names.push_back(symbolOf(op));
  return names;
}

bool holdsOnlyKernels(StringRef text) {
  return text.contains("hal.interface.binding.subspan") &&
         !text.contains("flow.dispatch @") &&
         !text.contains("\"flow.dispatch\"") &&
         !text.contains("hal.dispatch.extern");
}

std::string wrapBareKernels(StringRef module, StringRef sample,
                            IreeVersion syntax) {
  StringRef target =
      attributeAt(sample.substr(sample.find("#hal.executable.target<")));
  bool isNew = syntax >= IreeVersion{3, 4};
  std::string wrapped;
  for (StringRef function : findOps(module, "func.func")) {
    size_t layout = function.find("#hal.pipeline.layout<");
    if (layout == StringRef::npos)
      continue;
    size_t workload = 0;
    for (StringRef rest :
         llvm::drop_begin(llvm::split(function, ".workload.ordinal\"")))
      if (size_t ordinal = 0;
          !rest.split("ordinal = ").second.consumeInteger(10, ordinal))
        workload = std::max(workload, ordinal + 1);
    std::string arguments = "%device: !hal.device";
    std::vector<std::string> names;
    for (size_t number = 0; number < workload; ++number) {
      names.push_back("%size" + std::to_string(number));
      arguments += ", " + names.back() + ": index";
    }
    wrapped += llvm::formatv(
        R"(hal.executable public @{0} {{
 hal.executable.variant public @variant target({7}) {{
  hal.executable.export public @{0} ordinal(0) layout({1}) {2}
    %x, %y, %z = "{3}.dispatch.workgroup_count_from_slice"({4}) : ({5}) -> (index, index, index)
    hal.return %x, %y, %z : index, index, index
  }
  builtin.module {{
{6}
  }
 }
}
)",
        symbolOf(function), attributeAt(function.substr(layout)),
        isNew ? "count(" + arguments + ") -> (index, index, index) {"
              : "{ ^bb0(" + arguments + "):",
        isNew ? "iree_tensor_ext" : "flow", llvm::join(names, ", "),
        llvm::join(std::vector<StringRef>(workload, "index"), ", "), function,
        target);
  }
  return wrapped;
}

} // namespace shapefuzz::iree
