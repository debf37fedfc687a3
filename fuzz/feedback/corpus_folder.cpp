#include "fuzz/feedback/corpus_folder.h"

#include "core/files.h"
#include "fuzz/feedback/libfuzzer.h"
#include "generator/recipe.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/SHA1.h"

#include <set>

namespace shapefuzz {

namespace fs = std::filesystem;
using llvm::StringRef;

llvm::Expected<std::vector<std::string>> CorpusFolder::refresh() {
  if (llvm::Error error = makeFolder(root.native()))
    return error;
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator file(root, error), end; !error && file != end;
       file.increment(error))
    // A file that is being written has an extension.
    if (std::string name = file->path().filename();
        !StringRef(name).contains('.') && seenFiles.insert(name).second)
      names.insert(name);
  if (error)
    return llvm::createFileError(root.native(), error);

  std::vector<std::string> unexplored;
  for (const std::string &name : names) {
    // Another user of the folder may have pruned it meanwhile.
    std::optional<std::string> contents =
        fs::file_size(root / name, error) <= kMaxCaseBytes
            ? llvm::expectedToOptional(readFile((root / name).native()))
            : std::nullopt;
    if (!contents)
      continue;
    StringRef rest = *contents;
    if (!consumeRecipe(rest) || rest.empty()) {
      unexplored.push_back(std::move(*contents));
      continue;
    }
    StringRef recipe = StringRef(*contents).drop_back(rest.size());
    Features features;
    for (; rest.size() >= sizeof(Feature);
         rest = rest.drop_front(sizeof(Feature)))
      features.push_back(llvm::support::endian::read16le(rest.data()));
    offer(recipe, features);
  }
  return unexplored;
}

bool CorpusFolder::offer(StringRef bytes, llvm::ArrayRef<Feature> features) {
  if (bytes.size() + features.size() * sizeof(Feature) > kMaxCaseBytes)
    return false;
  Features added = reached.add(features);
  if (added.empty())
    return false;
  entries.push_back({bytes.str(), std::move(added)});
  return true;
}

llvm::Error CorpusFolder::store(const CorpusEntry &entry) {
  std::string contents = entry.bytes;
  llvm::raw_string_ostream os(contents);
  llvm::support::endian::write(os, llvm::ArrayRef(entry.features),
                               llvm::endianness::little);
  // The name that libFuzzer would give it.
  std::string name =
      llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(contents)),
                  /*LowerCase=*/true);
  seenFiles.insert(name);
  return replaceFile((root / name).native(), contents, Durability::Cached);
}

} // namespace shapefuzz
