#include "device/diagnosis.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

/// In the order of DiagnosisKind.
static constexpr llvm::StringLiteral kindNames[] = {
    "memory-fault",           "race", "hang",        "uninitialised-use",
    "uninitialised-download", "trap", "unsupported", "invalid-request"};

uint64_t hashDownload(llvm::ArrayRef<uint8_t> bytes) {
  return llvm::xxh3_64bits(bytes);
}

static bool fromJSON(const llvm::json::Value &value, DownloadPart &part,
                     llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields && fields.map("hash", part.hash) &&
         fields.map("begin", part.begin);
}

std::string toJsonLine(const Diagnosis &diagnosis) {
  // Kernel names come from the code object and may hold any bytes.
  const std::string &message = diagnosis.message;
  llvm::json::Object fields{
      {"kind", kindNames[static_cast<size_t>(diagnosis.kind)]},
      {"message",
       llvm::json::isUTF8(message) ? message : llvm::json::fixUTF8(message)},
      {"instruction", diagnosis.instruction},
      {"lane", diagnosis.lane},
      {"address", diagnosis.address},
      {"bytes", diagnosis.bytes}};
  if (diagnosis.download)
    fields["download"] =
        llvm::json::Object{{"hash", diagnosis.download->hash},
                           {"begin", diagnosis.download->begin}};
  std::string line;
  llvm::raw_string_ostream(line)
      << llvm::json::Value(std::move(fields)) << '\n';
  return line;
}

std::optional<Diagnosis> parseDiagnosis(std::string_view line) {
  std::optional<llvm::json::Value> value =
      llvm::expectedToOptional(llvm::json::parse(line));
  if (!value)
    return std::nullopt;
  Diagnosis diagnosis;
  std::string kind;
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper fields(*value, root);
  if (!fields || !fields.map("kind", kind) ||
      !fields.map("message", diagnosis.message) ||
      !fields.map("instruction", diagnosis.instruction) ||
      !fields.map("lane", diagnosis.lane) ||
      !fields.map("address", diagnosis.address) ||
      !fields.map("bytes", diagnosis.bytes) ||
      !fields.map("download", diagnosis.download))
    return std::nullopt;
  const auto *name = llvm::find(kindNames, kind);
  if (name == std::end(kindNames))
    return std::nullopt;
  diagnosis.kind = static_cast<DiagnosisKind>(name - kindNames);
  return diagnosis;
}

} // namespace shapefuzz
