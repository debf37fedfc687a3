#include "device/hip_environment.h"

#include "core/verdict.h"
#include "device/hip_library.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <map>
#include <unistd.h>

namespace shapefuzz {
namespace {

Verdict verdictOf(DiagnosisKind kind) {
  switch (kind) {
  case DiagnosisKind::MemoryFault:
    return Verdict::MemoryFault;
  case DiagnosisKind::Race:
    return Verdict::Race;
  case DiagnosisKind::Hang:
    return Verdict::Hang;
  case DiagnosisKind::UninitialisedUse:
  case DiagnosisKind::UninitialisedDownload:
  case DiagnosisKind::Trap:
    return Verdict::WrongResult;
  case DiagnosisKind::Unsupported:
    return Verdict::Unsupported;
  case DiagnosisKind::InvalidRequest:
    break;
  }
  return Verdict::ToolError;
}

llvm::Expected<DeviceLocation> findInLibrary(const std::string &path, Chip chip,
                                             unsigned slot) {
  llvm::Expected<HipLibrary> hip = HipLibrary::load(path);
  if (!hip)
    return hip.takeError();
  int count = 0;
  hipError_t status = hip->hipInit(0);
  if (status == hipSuccess)
    status = hip->hipGetDeviceCount(&count);
  if (status != hipSuccess)
    return llvm::createStringError(path + " finds no GPU (" +
                                   hip->hipGetErrorName(status) + ")");

  std::vector<std::string> others;
  std::vector<DeviceLocation> fitting;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    hipDeviceProp_t properties{};
    if (hip->hipGetDeviceProperties(&properties, ordinal) != hipSuccess)
      continue;
    // Features may follow the chip, as in "gfx942:sramecc+:xnack-".
    llvm::StringRef found =
        llvm::StringRef(properties.gcnArchName).split(':').first;
    if (found != toString(chip)) {
      others.push_back(found.str());
      continue;
    }
    llvm::StringRef name = properties.name;
    fitting.push_back({path, ordinal, (name + " (" + found + ")").str(),
                       name == llvm::StringRef(emulatorName)});
  }
  if (!fitting.empty())
    return fitting[slot % fitting.size()];
  return llvm::createStringError(
      path + " finds " +
      (others.empty() ? "no GPU" : "only " + llvm::join(others, ", ")));
}

std::string emulatorPath() {
  llvm::SmallString<128> path(llvm::sys::path::parent_path(
      llvm::sys::fs::getMainExecutable(nullptr, nullptr)));
  llvm::sys::path::append(path, "../lib/shapefuzz/libamdhip64.so");
  return path.str().str();
}

} // namespace

std::string emulatorNameFor(Chip chip) {
  return std::string(emulatorName) + " (" + toString(chip).str() + ")";
}

llvm::Expected<DeviceLocation> findDevice(DeviceChoice choice, Chip chip,
                                          unsigned slot) {
  if (choice != DeviceChoice::Emulator) {
    auto gpu = findInLibrary("libamdhip64.so", chip, slot);
    if (gpu)
      return gpu;
    std::string cause = llvm::toString(gpu.takeError());
    if (choice == DeviceChoice::Hip)
      return llvm::createStringError("no " + toString(chip) + " GPU: " + cause);
  }
  auto emulator = findInLibrary(emulatorPath(), chip, slot);
  if (!emulator)
    return llvm::createStringError("cannot load the emulator: " +
                                   llvm::toString(emulator.takeError()));
  return emulator;
}

llvm::Error toError(const Diagnosis &diagnosis) {
  return makeError(verdictOf(diagnosis.kind), diagnosis.message);
}

UninitialisedRange toRange(const Diagnosis &diagnosis) {
  uint64_t begin = diagnosis.download.value_or(DownloadPart()).begin;
  return {begin, begin + diagnosis.bytes.value_or(0), diagnosis.message};
}

std::string EmulatorListener::environmentEntry() const {
  return llvm::formatv("{0}=/proc/{1}/fd/{2}", diagnosisFileVariable, getpid(),
                       file.descriptor());
}

llvm::Expected<std::vector<Diagnosis>> EmulatorListener::read() const {
  std::vector<Diagnosis> diagnoses;
  if (lseek(file.descriptor(), 0, SEEK_END) == 0)
    return diagnoses;
  std::string text = file.read();
  for (llvm::StringRef line :
       llvm::split(llvm::StringRef(text).rtrim(), '\n')) {
    std::optional<Diagnosis> diagnosis = parseDiagnosis(line);
    if (!diagnosis)
      return makeError(Verdict::ToolError, "unreadable diagnosis: " + line);
    diagnoses.push_back(std::move(*diagnosis));
  }
  return diagnoses;
}

llvm::Expected<std::vector<Diagnosis>> EmulatorListener::take() {
  llvm::Expected<std::vector<Diagnosis>> diagnoses = read();
  if (diagnoses && !diagnoses->empty() && ftruncate(file.descriptor(), 0) != 0)
    return makeError(Verdict::ToolError, "cannot empty " + path());
  return diagnoses;
}

llvm::Error EmulatorListener::failure() const {
  llvm::Expected<std::vector<Diagnosis>> diagnoses = read();
  if (!diagnoses)
    return diagnoses.takeError();
  for (const Diagnosis &diagnosis : *diagnoses)
    if (diagnosis.kind != DiagnosisKind::UninitialisedDownload)
      return toError(diagnosis);
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::vector<UninitialisedRange>>>
EmulatorListener::uninitialisedIn(
    llvm::ArrayRef<llvm::StringRef> results) const {
  llvm::Expected<std::vector<Diagnosis>> diagnoses = read();
  if (!diagnoses)
    return diagnoses.takeError();
  std::vector<std::vector<UninitialisedRange>> ranges;
  for (llvm::StringRef result : results) {
    uint64_t hash = hashDownload(llvm::arrayRefFromStringRef(result));
    // Equal results cannot be told apart, so a range counts only when it was in
    // the download of each.
    auto copies = llvm::count(results, result);
    std::map<std::pair<uint64_t, uint64_t>, decltype(copies)> seen;
    ranges.emplace_back();
    for (const Diagnosis &diagnosis : *diagnoses) {
      if (!diagnosis.download || diagnosis.download->hash != hash)
        continue;
      UninitialisedRange range = toRange(diagnosis);
      if (++seen[{range.begin, range.end}] == copies)
        ranges.back().push_back(std::move(range));
    }
  }
  return ranges;
}

} // namespace shapefuzz
