#include "reports/known_bugs.h"

#include "core/files.h"
#include "reports/json_reading.h"
#include "llvm/ADT/StringExtras.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;
using llvm::createStringError;
using llvm::StringRef;

namespace {

bool isText(const Json &json) {
  return json.is_string() && !json.get_ref<const std::string &>().empty();
}

bool isTextList(const Json &json) {
  return json.is_array() && llvm::all_of(json, isText);
}

/// What a field must be, and the words for it.
struct Field {
  const char *key;
  const char *kind;
  bool (*isValid)(const Json &);
  bool isRequired = true;
};

constexpr Field kBugFields[] = {
    {"name", "a text", isText},
    {"link",
     "a text: the address of its report, or the path of its regression case",
     isText},
    {"compilers", "a list of texts such as \"IREE 3.14.0\"",
     [](const Json &json) { return !json.empty() && isTextList(json); }},
    {"cases", "a list of reduced cases, which `shapefuzz known` adds",
     [](const Json &json) { return json.is_array() && !json.empty(); }},
};

constexpr Field kCaseFields[] = {
    {"verdict", "the verdict of a finding",
     [](const Json &json) {
       return isText(json) && isFinding(parseVerdict(json.get<std::string>())
                                            .value_or(Verdict::Pass));
     }},
    {"culprit", "a text", [](const Json &json) { return json.is_string(); }},
    {"frames", "a list of texts", isTextList, false},
    {"words", "a text", isText, false},
    {"disputed", "true or false",
     [](const Json &json) { return json.is_boolean(); }, false},
    {"form", "a list of texts", isTextList},
    {"effect", "a list of texts", isTextList, false},
    {"blame_revision", "a natural number",
     [](const Json &json) { return json.is_number_unsigned(); }, false},
};

llvm::Error checkFields(const Json &object, llvm::ArrayRef<Field> fields,
                        const llvm::Twine &place) {
  if (!object.is_object())
    return createStringError(place + " is not an object");
  for (const Field &field : fields)
    if (object.contains(field.key) ? !field.isValid(object[field.key])
                                   : field.isRequired)
      return createStringError(place + ": \"" + field.key + "\" must be " +
                               field.kind);
  return llvm::Error::success();
}

llvm::Expected<KnownBug> parseBug(const Json &json, size_t index) {
  std::string place = "bug " + std::to_string(index + 1);
  if (json.contains("name") && isText(json["name"]))
    place += " (" + json["name"].get<std::string>() + ")";
  if (llvm::Error error = checkFields(json, kBugFields, place))
    return error;
  KnownBug bug{{json["name"], json["link"]}, json["compilers"]};
  for (const Json &entry : json["cases"]) {
    if (llvm::Error error =
            checkFields(entry, kCaseFields,
                        place + ", case " + llvm::Twine(bug.cases.size() + 1)))
      return error;
    bug.cases.push_back({{*parseVerdict(entry["verdict"].get<std::string>()),
                          Culprit::parse(entry["culprit"].get<std::string>()),
                          entry.value("frames", std::vector<std::string>()),
                          entry.value("words", "")},
                         entry.value("disputed", false),
                         entry["form"],
                         entry.value("effect", Traits()),
                         entry.value("blame_revision", uint64_t{1})});
  }
  return bug;
}

Json toJson(const Fingerprint &print) {
  const auto &[kind, culprit, frames, words] = print.symptom;
  Json json = {{"verdict", toString(kind).str()}, {"culprit", culprit.str()}};
  if (!frames.empty())
    json["frames"] = frames;
  if (!words.empty())
    json["words"] = words;
  if (print.disputed)
    json["disputed"] = true;
  json["form"] = print.form;
  if (!print.effect.empty())
    json["effect"] = print.effect;
  if (print.blameRevision > 1)
    json["blame_revision"] = print.blameRevision;
  return json;
}

const KnownBug *findBug(const KnownBugs &bugs, const Finding &finding,
                        llvm::function_ref<bool(const Fingerprint &)> matches) {
  auto found = llvm::find_if(bugs, [&](const KnownBug &bug) {
    return bug.holdsFor(finding.original.setup.compiler) &&
           llvm::any_of(bug.cases, matches);
  });
  return found == bugs.end() ? nullptr : &*found;
}

} // namespace

bool KnownBug::holdsFor(StringRef compiler) const {
  auto isDigitAt = [&](size_t at) {
    return at < compiler.size() && llvm::isDigit(compiler[at]);
  };
  return llvm::any_of(compilers, [&](StringRef name) {
    size_t at = compiler.find(name);
    return at != StringRef::npos && !isDigitAt(at - 1) &&
           !isDigitAt(at + name.size());
  });
}

llvm::Expected<KnownBugs> parseKnownBugs(StringRef text) try {
  const Json json = parseJson(text);
  if (!json.contains("bugs") || !json["bugs"].is_array())
    return createStringError("not a known-bugs file: it has no list \"bugs\"");
  if (json.value("format_version", Json(kFormatVersion)) != kFormatVersion)
    return createStringError(
        "its format version is " + json["format_version"].dump() +
        ", and this release reads " + std::to_string(kFormatVersion));
  KnownBugs bugs;
  for (const Json &entry : json["bugs"]) {
    llvm::Expected<KnownBug> bug = parseBug(entry, bugs.size());
    if (!bug)
      return bug.takeError();
    bugs.push_back(std::move(*bug));
  }
  return bugs;
} catch (const std::exception &error) {
  return createStringError(error.what());
}

llvm::Expected<KnownBugs> readKnownBugs(llvm::ArrayRef<std::string> paths) {
  KnownBugs all;
  for (const std::string &path : paths) {
    llvm::Expected<std::string> text = readFile(path);
    if (!text)
      return text.takeError();
    llvm::Expected<KnownBugs> bugs = parseKnownBugs(*text);
    if (!bugs)
      return llvm::createFileError(path, bugs.takeError());
    llvm::append_range(all, *bugs);
  }
  return all;
}

llvm::Expected<std::string> addKnownBug(StringRef text, const Finding &finding,
                                        const BugLink &citation) {
  Json json = {{"format_version", kFormatVersion}, {"bugs", Json::array()}};
  KnownBugs bugs;
  if (!text.trim().empty()) {
    if (llvm::Error error = parseKnownBugs(text).moveInto(bugs))
      return error;
    json = parseJson(text);
  }
  const Report &report = finding.smallest();
  size_t index = llvm::find_if(bugs,
                               [&](const KnownBug &bug) {
                                 return bug.citation.link == citation.link;
                               }) -
                 bugs.begin();
  if (index == bugs.size()) {
    bugs.emplace_back();
    json["bugs"].push_back(
        {{"name", toString(report.judgement.verdict).str() + " in " +
                      formatBlame(report.judgement.blame.value_or(Blame{}))},
         {"link", citation.link}});
  }
  Json &entry = json["bugs"][index];
  if (!citation.name.empty())
    entry["name"] = citation.name;
  if (!bugs[index].holdsFor(finding.original.setup.compiler))
    entry["compilers"].push_back(finding.original.setup.compiler);
  if (Fingerprint print = fingerprintOf(report);
      llvm::none_of(bugs[index].cases, [&](const Fingerprint &held) {
        return held.storedPart() == print.storedPart();
      }))
    entry["cases"].push_back(toJson(print));
  // An edited finding may lack what an entry needs, such as a compiler's name.
  std::string added = formatJson(json);
  if (llvm::Error error = parseKnownBugs(added).takeError())
    return createStringError("the finding makes no valid entry: " +
                             toString(std::move(error)));
  return added;
}

const KnownBug *findKnownBug(const KnownBugs &bugs, const Finding &finding,
                             const Fingerprint &print) {
  return findBug(bugs, finding, [&](const Fingerprint &known) {
    return isSameBug(known, print, Strictness::Known);
  });
}

bool mayBecomeKnown(const KnownBugs &bugs, const Finding &finding,
                    const Fingerprint &print) {
  Culprit step = Culprit::of({.pass = print.gist.blame->pass,
                              .scheduleStep = print.gist.blame->scheduleStep});
  return finding.reductionPending &&
         findBug(bugs, finding, [&](const Fingerprint &known) {
           return known.symptom.culprit == print.symptom.culprit ||
                  (known.blameRevision < print.blameRevision &&
                   known.symptom.culprit == step);
         });
}

} // namespace shapefuzz
