#include "reports/statistics.h"

#include "reports/json_reading.h"
#include "reports/report.h"
#include "llvm/Support/Base64.h"

#include "reports/quoting.h"
#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;

namespace {

using FeatureSet = decltype(Statistics::features);

/// Drops the sample whose neighbours are closest in time, so that those left
/// are spread evenly however long the campaign runs.
void thin(std::vector<FeatureSample> &history) {
  auto gapAround = [&](size_t index) {
    return history[index + 1].seconds - history[index - 1].seconds;
  };
  size_t densest = 1;
  for (size_t index = 2; index + 1 < history.size(); ++index)
    if (gapAround(index) < gapAround(densest))
      densest = index;
  history.erase(history.begin() + densest);
}

std::string pack(const FeatureSet &features) {
  std::string bytes(features.size() / 8, '\0');
  for (size_t feature = 0; feature < features.size(); ++feature)
    bytes[feature / 8] |= features[feature] << feature % 8;
  return llvm::encodeBase64(bytes);
}

llvm::Expected<FeatureSet> unpack(llvm::StringRef text) {
  std::vector<char> bytes;
  if (llvm::Error error = llvm::decodeBase64(text, bytes))
    return error;
  FeatureSet features;
  bytes.resize(features.size() / 8);
  for (size_t feature = 0; feature < features.size(); ++feature)
    features[feature] = bytes[feature / 8] >> feature % 8 & 1;
  return features;
}

} // namespace

void Statistics::add(const Judgement &judgement,
                     const Measurements &measurements) {
  ++cases;
  ++verdicts[judgement.verdict];
  tested += isFinding(judgement.verdict) ||
            (judgement.verdict == Verdict::Pass && judgement.changed);
  for (const auto &[pass, counts] : measurements.passes)
    for (auto [name, field] : kPassCounts)
      passes[pass].*field += counts.*field;
  ++opCounts[measurements.ops];
  runnable += measurements.runnable;
  onDevice += measurements.onDevice;
  proofs.proved += measurements.proofs.proved;
  proofs.refuted += measurements.proofs.refuted;
  proofs.unknown += measurements.proofs.unknown;
  proofs.seconds += measurements.proofs.seconds;
  for (const std::string &pattern : measurements.patterns)
    ++patterns[pattern];
}

void Statistics::reach(llvm::ArrayRef<uint16_t> reached) {
  if (llvm::all_of(reached,
                   [&](uint16_t feature) { return features.test(feature); }))
    return;
  for (uint16_t feature : reached)
    features.set(feature);
  featureHistory.push_back({seconds, cases, features.count()});
  while (featureHistory.size() > kMaxFeatureSamples)
    thin(featureHistory);
}

uint64_t Statistics::count(Verdict verdict) const {
  auto found = verdicts.find(verdict);
  return found == verdicts.end() ? 0 : found->second;
}

uint64_t Statistics::medianOps() const {
  uint64_t seen = 0;
  for (auto [ops, times] : opCounts) {
    seen += times;
    if (2 * seen + sameAsBaseline >= cases)
      return ops;
  }
  return 0;
}

std::string Statistics::formatVerdicts() const {
  std::vector<std::string> parts;
  for (auto [verdict, times] : verdicts)
    if (times > 0)
      parts.push_back(std::to_string(times) + " " + toString(verdict).str());
  if (sameAsBaseline > 0)
    parts.push_back(std::to_string(sameAsBaseline) + " same as the baseline");
  return parts.empty() ? "no verdicts" : llvm::join(parts, ", ");
}

std::vector<std::string> Statistics::formatPasses() const {
  std::vector<std::string> lines(1);
  for (auto [name, field] : kPassCounts)
    lines.front() += llvm::formatv("{0,9}", name);
  lines.front() += "  pass";
  for (const auto &[pass, counts] : passes) {
    std::string &line = lines.emplace_back();
    for (auto [name, field] : kPassCounts)
      line += llvm::formatv("{0,9}", counts.*field);
    line += "  " + oneLine(pass);
  }
  return lines;
}

Json toJson(const Statistics &statistics) {
  Json passes = Json::object();
  for (const auto &[pass, counts] : statistics.passes)
    for (auto [name, field] : kPassCounts)
      passes[pass][name] = counts.*field;
  Json verdicts;
  for (Verdict verdict : allVerdicts())
    verdicts[toString(verdict).str()] = statistics.count(verdict);
  Json opCounts = Json::object();
  for (auto [ops, times] : statistics.opCounts)
    opCounts[std::to_string(ops)] = times;
  Json history = Json::array();
  for (auto [seconds, cases, features] : statistics.featureHistory)
    history.push_back(
        {{"seconds", seconds}, {"cases", cases}, {"features", features}});
  const ProofCounts &proofs = statistics.proofs;
  return {{"format_version", kFormatVersion},
          {"campaign", statistics.campaign},
          {"merged", statistics.merged},
          {"cases", statistics.cases},
          {"seconds", statistics.seconds},
          {"verdicts", verdicts},
          {"tested", statistics.tested},
          {"same_as_baseline", statistics.sameAsBaseline},
          {"passes", passes},
          {"findings", statistics.findings},
          {"runnable", statistics.runnable},
          {"on_device", statistics.onDevice},
          {"median_ops", statistics.medianOps()},
          {"proofs",
           {{"proved", proofs.proved},
            {"refuted", proofs.refuted},
            {"unknown", proofs.unknown}}},
          {"prover_seconds", proofs.seconds},
          {"op_counts", opCounts},
          {"duplicates", statistics.duplicates},
          {"known", statistics.known},
          {"old", statistics.old},
          {"reduced", statistics.reduced},
          {"unconfirmed", statistics.unconfirmed},
          {"unblamed", statistics.unblamed},
          {"avoided", statistics.avoided},
          {"reduction_seconds", statistics.reductionSeconds},
          {"features", statistics.features.count()},
          {"patterns", statistics.patterns},
          {"feature_history", history},
          {"feature_set", pack(statistics.features)}};
}

llvm::Expected<Statistics> parseStatistics(llvm::StringRef text) try {
  const Json json = parseJson(text);
  if (json.at("format_version") != kFormatVersion)
    return llvm::createStringError(
        "its format version is " + json.at("format_version").dump() +
        ", and this release reads " + std::to_string(kFormatVersion));
  const Json &proofs = json.at("proofs");
  Statistics statistics{.cases = naturalOf(json.at("cases")),
                        .seconds = secondsOf(json.at("seconds")),
                        .findings = naturalOf(json.at("findings")),
                        .runnable = naturalOf(json.at("runnable")),
                        .onDevice = naturalOf(json.at("on_device")),
                        .proofs = {naturalOf(proofs.at("proved")),
                                   naturalOf(proofs.at("refuted")),
                                   naturalOf(proofs.at("unknown")),
                                   secondsOf(json.at("prover_seconds"))}};
  for (Verdict verdict : allVerdicts())
    statistics.verdicts[verdict] =
        naturalOf(json.at("verdicts").at(toString(verdict).str()));
  for (const auto &entry : json.at("op_counts").items())
    statistics.opCounts[std::stoull(entry.key())] = naturalOf(entry.value());
  statistics.duplicates = naturalOf(json.at("duplicates"));
  statistics.known = naturalOf(json.at("known"));
  statistics.reduced = naturalOf(json.at("reduced"));
  statistics.unblamed = naturalOf(json.at("unblamed"));
  statistics.avoided = naturalOf(json.at("avoided"));
  statistics.reductionSeconds = secondsOf(json.at("reduction_seconds"));
  for (const Json &sample : json.at("feature_history"))
    statistics.featureHistory.push_back({secondsOf(sample.at("seconds")),
                                         naturalOf(sample.at("cases")),
                                         naturalOf(sample.at("features"))});
  statistics.campaign = json.value("campaign", "");
  statistics.merged = json.value("merged", "");
  // Format 1 may lack these.
  statistics.sameAsBaseline =
      naturalOf(json.value("same_as_baseline", Json(0)));
  statistics.old = naturalOf(json.value("old", Json(0)));
  statistics.unconfirmed = naturalOf(json.value("unconfirmed", Json(0)));
  statistics.tested = naturalOf(json.value("tested", Json(0)));
  const Json passes = json.value("passes", Json::object());
  for (const auto &entry : passes.items())
    for (auto [name, field] : kPassCounts)
      statistics.passes[entry.key()].*field = naturalOf(entry.value().at(name));
  const Json &patterns = json.at("patterns");
  for (const auto &entry : patterns.items())
    statistics.patterns[entry.key()] = naturalOf(entry.value());
  if (llvm::Error error = unpack(json.at("feature_set").get<std::string>())
                              .moveInto(statistics.features))
    return error;
  return statistics;
} catch (const std::exception &error) {
  return llvm::createStringError(error.what());
}

} // namespace shapefuzz
