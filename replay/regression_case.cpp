#include "replay/regression_case.h"

#include "core/tensor_text.h"
#include "process/vetting.h"
#include "reports/description.h"
#include "reports/quoting.h"
#include "triage/signature.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {

using llvm::createStringError;
using llvm::StringRef;

namespace {

constexpr llvm::StringLiteral kMark = "shapefuzz-case";
constexpr llvm::StringLiteral kVersion = "1";

struct Field {
  size_t line;
  StringRef key;
  StringRef value;
};

/// The "// key: value" lines of the opening comment. Its other lines are prose.
std::vector<Field> fieldsOf(StringRef text) {
  std::vector<Field> fields;
  size_t number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    line = line.trim();
    if (!line.consume_front("//") && !line.empty())
      break;
    auto [key, value] = line.ltrim().split(':');
    if (line.contains(':') && !key.empty() &&
        llvm::all_of(key, [](char c) { return llvm::isLower(c) || c == '-'; }))
      fields.push_back({number, key, value.trim()});
  }
  return fields;
}

StringRef withoutByteOrderMark(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text;
}

llvm::Expected<Expectation> parseExpectation(StringRef text) {
  llvm::SmallVector<StringRef> parts;
  if (!llvm::Regex(
           "^((MLIR|IREE) [^ :]+)( with ([^:]+))?: *([^ ]+)( in (.+))?$")
           .match(text, &parts))
    return createStringError("an expectation reads like 'MLIR 22.1.8: crash in "
                             "canonicalize' or 'IREE 3.14.0: pass'");
  std::optional<Verdict> verdict = parseVerdict(parts[5]);
  if (!verdict || (*verdict != Verdict::Pass && !isFinding(*verdict)))
    return createStringError(
        "'" + parts[5] + "' is neither 'pass' nor the verdict of a finding");
  Expectation expectation{.release = parts[1].str(), .verdict = *verdict};
  llvm::SmallVector<StringRef> names;
  llvm::SplitString(parts[4], names, ", ");
  for (StringRef name : names) {
    if (!isPlantable(name))
      return createStringError("there is no fault '" + name + "'");
    expectation.faults.push_back(name.str());
  }
  if (!parts[7].empty())
    expectation.pass = parts[7].str();
  return expectation;
}

/// Gathers the fields of one file.
struct Header {
  RegressionCase result;
  std::vector<std::string> flags;
  std::optional<Schedule> passes;
  std::optional<Lowering> lowering;
  Depth depth = Depth::Module;
  Inputs inputs;

  llvm::Error read(StringRef key, StringRef value) {
    if (key == "expect")
      return parseExpectation(value).moveInto(
          result.expectations.emplace_back());
    if (key == "input")
      return parseTensor(value, {}).moveInto(inputs.emplace_back());
    if (key == "lowering")
      return Lowering::parse(value).moveInto(lowering);
    if (key == "passes")
      return Schedule::parse(value).moveInto(passes);
    if (llvm::is_contained(
            {"target", "chip", "tool", "tool-flag", "iree-flag", "parameters"},
            key))
      flags.push_back(("--" + key + "=" + value).str());
    else if (key == "about")
      result.about = value;
    else if (key == "origin")
      result.origin = value;
    else if (key == "report")
      result.cause.reports.push_back(value.str());
    else if (key == "culprit")
      result.cause.culprits.push_back(value.str());
    else if (key == "says" && !value.empty())
      result.cause.says.push_back(value.str());
    else if (key == "needs" && llvm::Regex(value).isValid())
      result.cause.needs.push_back(value.str());
    else if (key == "suffices" && llvm::Regex(value).isValid())
      result.cause.suffices.push_back(value.str());
    else if (unsigned seconds = 0;
             key == "timeout" && value.ends_with("s") &&
             llvm::to_integer(value.drop_back(), seconds) && seconds > 0)
      result.timeout = std::chrono::seconds(seconds);
    else if (key == "same-cause")
      result.cause.sameAs = value;
    else if (key == "function")
      result.tested.function = value;
    else if (key == "depth" && (value == toString(Depth::Dispatches) ||
                                value == toString(Depth::Module)))
      depth =
          value == toString(Depth::Module) ? Depth::Module : Depth::Dispatches;
    else if (key == kMark && value != kVersion)
      return createStringError("its format version is " + value +
                               ", and this release reads " + kVersion);
    // These are for the tables of docs/bugs.md.
    else if (key != kMark &&
             !llvm::is_contained(
                 {"listed", "where", "contrived", "upstream", "found"}, key))
      return createStringError("'" + key + ": " + value +
                               "' is no field of a case");
    return llvm::Error::success();
  }

  llvm::Expected<RegressionCase> finish() {
    TargetOptions &target = result.target;
    if (llvm::Error error = parseFlags(flags).moveInto(target))
      return error;
    if (passes)
      result.tested.schedule = *passes;
    else if (target.kind->takesConfiguration)
      result.tested.schedule.configuration = {
          target.backend.value_or(Backend()), depth, target.ireeFlags,
          lowering};
    else
      return createStringError("the case has no 'passes' line");
    if (result.expectations.empty())
      return createStringError("the case has no 'expect' line");
    if (!inputs.empty())
      result.tested.runs = {inputs};
    return result;
  }
};

std::string fieldLine(StringRef key, StringRef value) {
  return value.empty() ? "" : "// " + key.str() + ": " + oneLine(value) + "\n";
}

} // namespace

std::string releaseOf(StringRef compiler) {
  llvm::SmallVector<StringRef> parts;
  bool versioned =
      llvm::Regex("(^MLIR|^IREE|LLVM version) ([0-9]+\\.[0-9]+\\.[0-9]+)")
          .match(compiler, &parts);
  return (compiler.starts_with("IREE") ? "IREE " : "MLIR ") +
         (versioned ? parts[2].str() : "dev");
}

Expectation Expectation::of(const Judgement &judgement, StringRef compiler,
                            std::vector<std::string> faults) {
  return {releaseOf(compiler), std::move(faults), judgement.verdict,
          judgement.blame ? judgement.blame->pass : std::nullopt};
}

std::string Expectation::compiler() const {
  return faults.empty() ? release
                        : release + " with " + llvm::join(faults, ", ");
}

std::string Expectation::result() const {
  return toString(verdict).str() + (pass ? " in " + *pass : "");
}

llvm::Expected<RegressionCase> RegressionCase::of(const Report &report) {
  if (llvm::Error error = vetProgram(report.tested.program, "its program"))
    return error;
  RegressionCase result{.about = titleOf(report), .tested = report.tested};
  if (llvm::Error error =
          parseFlags(report.setup.flags).moveInto(result.target))
    return error;
  result.expectations = {
      Expectation::of(report.judgement, report.setup.compiler,
                      std::exchange(result.target.faults, {}))};
  if (report.judgement.blame)
    result.cause.culprits = {Culprit::of(*report.judgement.blame).str()};
  result.tested.runs = runsShowing(report.judgement);
  return result;
}

llvm::Expected<RegressionCase> RegressionCase::parse(StringRef text,
                                                     StringRef file) {
  text = withoutByteOrderMark(text);
  std::vector<Field> fields = fieldsOf(text);
  if (llvm::none_of(fields,
                    [](const Field &field) { return field.key == kMark; }))
    return llvm::createFileError(
        file,
        createStringError("not a regression case: it does not open with '// " +
                          kMark + ": " + kVersion + "'"));
  if (llvm::Error error = vetProgram(text, file))
    return error;
  Header header;
  header.result.tested.program = text;
  for (const Field &field : fields)
    if (llvm::Error error = header.read(field.key, field.value))
      return llvm::createFileError(file, field.line, std::move(error));
  llvm::Expected<RegressionCase> result = header.finish();
  if (!result)
    return llvm::createFileError(file, result.takeError());
  return result;
}

std::string RegressionCase::str() const {
  std::string text = fieldLine(kMark, kVersion) + fieldLine("about", about) +
                     fieldLine("origin", origin) +
                     fieldLine("target", toString(target.kind)) +
                     fieldLine("tool", llvm::sys::path::filename(target.tool));
  if (const auto &configuration = tested.schedule.configuration) {
    text += fieldLine("chip", toString(configuration->backend)) +
            fieldLine("depth", toString(configuration->depth));
    for (const std::string &flag : configuration->flags)
      text += fieldLine("iree-flag", flag);
    if (configuration->lowering)
      text += fieldLine("lowering", configuration->lowering->str());
    for (const std::string &archive : target.parameters)
      text += fieldLine("parameters", archive);
  } else {
    text +=
        fieldLine("chip", target.kind->isLinked() && target.kind->runsKernels
                              ? toString(target.chip())
                              : "") +
        fieldLine("passes", tested.schedule.str());
    for (const std::string &flag : target.toolFlags)
      text += fieldLine("tool-flag", flag);
  }
  if (tested.function != Case().function)
    text += fieldLine("function", tested.function);
  for (const std::string &culprit : cause.culprits)
    text += fieldLine("culprit", culprit);
  for (const Expectation &expectation : expectations)
    text += fieldLine("expect", expectation.str());
  for (const Inputs &run : llvm::ArrayRef(tested.runs).take_front())
    for (const Tensor &input : run)
      text += fieldLine("input", formatTensor(input));
  return text + "\n" + StringRef(tested.program).rtrim().str() + "\n";
}

const Expectation &
RegressionCase::expectationFor(const Expectation &compiler) const {
  auto alike =
      llvm::filter_to_vector(llvm::make_pointer_range(expectations),
                             [&](const Expectation *expectation) {
                               return expectation->faults == compiler.faults;
                             });
  llvm::sort(alike, [](const Expectation *a, const Expectation *b) {
    return StringRef(a->release).compare_numeric(b->release) < 0;
  });
  const Expectation *nearest = alike.front();
  for (const Expectation *expectation : alike)
    if (StringRef(expectation->release).compare_numeric(compiler.release) <= 0)
      nearest = expectation;
  return *nearest;
}

std::string addExpectation(StringRef text, const Expectation &expectation) {
  const char *end = text.begin();
  for (const Field &field : fieldsOf(withoutByteOrderMark(text)))
    if (field.key == "expect")
      end = field.value.end();
  size_t at = end - text.begin();
  return (text.take_front(at) + text.detectEOL() +
          "// expect: " + oneLine(expectation.str()) + text.drop_front(at))
      .str();
}

} // namespace shapefuzz
