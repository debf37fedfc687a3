#include "targets/iree/parameters.h"

#include "core/files.h"
#include "core/tensor.h"
#include "core/verdict.h"
#include "mlir/AsmParser/AsmParser.h"
#include "process/tool_run.h"
#include "targets/iree/release.h"
#include "targets/iree/temporary_folder.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz::iree {

using namespace mlir;

namespace {

/// A larger one is not put into the program's text.
constexpr int64_t kMostElements = int64_t{1} << 24;

/// One mention of a parameter.
struct Use {
  StringRef text;
  StringRef scope;
  StringRef key;
  RankedTensorType type;
  ElementType element;
};

std::vector<Use> usesIn(StringRef text, MLIRContext &context) {
  static const llvm::Regex kUse(
      R"re(#(flow|stream)\.parameter\.named<("([^"\]*)"::)?"([^"\]*)"> : (tensor<[0-9a-zA-Z]*>))re");
  std::vector<Use> uses;
  for (SmallVector<StringRef> groups; kUse.match(text, &groups);
       text = text.drop_front(groups[0].end() - text.begin())) {
    auto type =
        dyn_cast_if_present<RankedTensorType>(parseType(groups[5], &context));
    std::optional<ElementType> element =
        type ? ElementType::of(type.getElementType()) : std::nullopt;
    if (element &&
        countElements(type.getShape()).value_or(INT64_MAX) <= kMostElements)
      uses.push_back({groups[0], groups[3], groups[4], type, *element});
  }
  return uses;
}

size_t sizeOf(const Use &use) {
  return llvm::divideCeil(use.type.getNumElements() * use.element.packedWidth(),
                          8);
}

/// Small enough for exact sums, and as an index for most tables.
std::string makeUp(const Use &use) {
  int64_t low = use.element.isFloat() ? -3 : 0;
  return packElements(
      makeUpTensor(use.element, use.type.getShape(), low, 3,
                   llvm::xxh3_64bits((use.scope + "::" + use.key).str())));
}

std::string nameOf(const Use &use) {
  return (use.scope.empty() ? "" : use.scope.str() + "::") + use.key.str();
}

/// Gives the bytes of each, by way of files in `folder`.
llvm::Expected<std::vector<std::string>> extract(ArrayRef<Use> uses,
                                                 ArrayRef<std::string> archives,
                                                 const Installation &files,
                                                 StringRef folder) {
  // The tool extracts only from memory.
  std::vector<std::string> command = {
      llvm::sys::path::parent_path(files.runTool).str() +
          "/iree-dump-parameters",
      "--parameter_mode=preload"};
  for (const std::string &archive : archives)
    command.push_back("--parameters=" + archive);
  auto pathOf = [&](size_t number) {
    return (folder + "/" + Twine(number)).str();
  };
  for (auto [number, use] : llvm::enumerate(uses))
    command.push_back("--extract=" + nameOf(use) + "=" + pathOf(number));
  llvm::Expected<ToolRun> run =
      runTool(llvm::to_vector_of<StringRef>(command), "", kQuestionLimit);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return llvm::createStringError("--parameters: " +
                                   StringRef(run->errors).split('\n').first);
  std::vector<std::string> all;
  for (auto [number, use] : llvm::enumerate(uses)) {
    if (llvm::Error error =
            readFile(pathOf(number)).moveInto(all.emplace_back()))
      return error;
    if (all.back().size() < sizeOf(use))
      return llvm::createStringError(
          llvm::formatv(
              "--parameters: '{0}' has {1} bytes, and its {2} takes {3}",
              nameOf(use), all.back().size(), use.type, sizeOf(use))
              .str());
  }
  return all;
}

} // namespace

llvm::Expected<Parameters> Parameters::find(StringRef generic,
                                            ArrayRef<std::string> archives,
                                            const Installation &files,
                                            MLIRContext &context) {
  std::vector<Use> uses = usesIn(generic, context);
  std::vector<std::string> given;
  if (!archives.empty() && !uses.empty())
    if (llvm::Error error = withTemporaryFolder([&](StringRef folder) {
          return extract(uses, archives, files, folder).moveInto(given);
        }))
      return error;
  Parameters found;
  for (auto [number, use] : llvm::enumerate(uses))
    if (std::string &bytes = found.values[use.scope.str()][use.key.str()];
        bytes.size() < sizeOf(use))
      bytes = given.empty() ? makeUp(use) : std::move(given[number]);
  return found;
}

const std::string *Parameters::bytesOf(StringRef scope, StringRef key) const {
  auto keys = values.find(scope.str());
  if (keys == values.end())
    return nullptr;
  auto bytes = keys->second.find(key.str());
  return bytes == keys->second.end() ? nullptr : &bytes->second;
}

std::string Parameters::substitute(StringRef generic,
                                   MLIRContext &context) const {
  std::string text;
  llvm::raw_string_ostream os(text);
  const char *copied = generic.begin();
  for (const Use &use : usesIn(empty() ? "" : generic, context)) {
    const std::string *bytes = bytesOf(use.scope, use.key);
    if (!bytes || bytes->size() < sizeOf(use))
      continue;
    std::vector<APInt> elements;
    for (int64_t position : llvm::seq(use.type.getNumElements()))
      elements.emplace_back(use.element.width,
                            loadPacked(bytes->data(), position, use.element));
    auto bits = DenseElementsAttr::get(
        RankedTensorType::get(use.type.getShape(),
                              IntegerType::get(&context, use.element.width)),
        elements);
    os << StringRef(copied, use.text.begin() - copied)
       << bits.bitcast(use.type.getElementType());
    copied = use.text.end();
  }
  return text.append(copied, generic.end());
}

llvm::Expected<std::vector<std::string>>
Parameters::writeArchives(StringRef folder) const {
  std::vector<std::string> flags;
  for (const auto &[scope, keys] : values) {
    llvm::json::Object index;
    std::string data;
    for (const auto &[key, bytes] : keys) {
      index[key] = llvm::json::Object{
          {"dtype", "U8"},
          {"shape", llvm::json::Array{bytes.size()}},
          {"data_offsets",
           llvm::json::Array{data.size(), data.size() + bytes.size()}}};
      data += bytes;
    }
    std::string header =
        llvm::formatv("{0}", llvm::json::Value(std::move(index)));
    std::string archive =
        packElements({{ElementType::Kind::Integer, 64}, {}, {header.size()}});
    // The runtime tells the format by the name.
    std::string path =
        llvm::formatv("{0}/{1}.safetensors", folder, flags.size());
    if (llvm::Error error =
            writeFile(path, (archive += header) += data, Durability::Cached))
      return error;
    flags.push_back(llvm::formatv("--parameters={0}={1}", scope, path));
  }
  return flags;
}

} // namespace shapefuzz::iree
