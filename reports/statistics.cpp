#include "reports/statistics.h"

#include "reports/report.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;

void Statistics::add(Verdict verdict, const Measurements &measurements) {
  ++cases;
  ++verdicts[verdict];
  ++opCounts[measurements.ops];
  runnable += measurements.runnable;
  onDevice += measurements.onDevice;
  proofs.proved += measurements.proofs.proved;
  proofs.refuted += measurements.proofs.refuted;
  proofs.unknown += measurements.proofs.unknown;
  proofs.seconds += measurements.proofs.seconds;
}

uint64_t Statistics::count(Verdict verdict) const {
  auto found = verdicts.find(verdict);
  return found == verdicts.end() ? 0 : found->second;
}

uint64_t Statistics::medianOps() const {
  uint64_t seen = 0;
  for (auto [ops, times] : opCounts) {
    seen += times;
    if (2 * seen >= cases)
      return ops;
  }
  return 0;
}

std::string Statistics::formatVerdicts() const {
  std::vector<std::string> parts;
  for (auto [verdict, times] : verdicts)
    if (times > 0)
      parts.push_back(std::to_string(times) + " " + toString(verdict).str());
  return parts.empty() ? "no verdicts" : llvm::join(parts, ", ");
}

Json toJson(const Statistics &statistics) {
  Json verdicts;
  for (Verdict verdict : allVerdicts())
    verdicts[toString(verdict).str()] = statistics.count(verdict);
  Json opCounts = Json::object();
  for (auto [ops, times] : statistics.opCounts)
    opCounts[std::to_string(ops)] = times;
  const ProofCounts &proofs = statistics.proofs;
  return {{"format_version", kFormatVersion},
          {"cases", statistics.cases},
          {"seconds", statistics.seconds},
          {"verdicts", verdicts},
          {"findings", statistics.findings},
          {"runnable", statistics.runnable},
          {"on_device", statistics.onDevice},
          {"median_ops", statistics.medianOps()},
          {"proofs",
           {{"proved", proofs.proved},
            {"refuted", proofs.refuted},
            {"unknown", proofs.unknown}}},
          {"prover_seconds", proofs.seconds},
          {"op_counts", opCounts}};
}

llvm::Expected<Statistics> parseStatistics(llvm::StringRef text) try {
  const Json json = Json::parse(text);
  if (json.at("format_version") != kFormatVersion)
    return llvm::createStringError(
        "its format version is " + json.at("format_version").dump() +
        ", and this release reads " + std::to_string(kFormatVersion));
  const Json &proofs = json.at("proofs");
  Statistics statistics{.cases = json.at("cases"),
                        .seconds = json.at("seconds"),
                        .findings = json.at("findings"),
                        .runnable = json.at("runnable"),
                        .onDevice = json.at("on_device"),
                        .proofs = {proofs.at("proved"), proofs.at("refuted"),
                                   proofs.at("unknown"),
                                   json.at("prover_seconds")}};
  for (Verdict verdict : allVerdicts())
    statistics.verdicts[verdict] =
        json.at("verdicts").at(toString(verdict).str());
  for (const auto &entry : json.at("op_counts").items())
    statistics.opCounts[std::stoull(entry.key())] = entry.value();
  return statistics;
} catch (const std::exception &error) {
  return llvm::createStringError(error.what());
}

} // namespace shapefuzz
