#include "replay/lit/run_lines.h"

#include "core/files.h"
#include "core/program.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {

using llvm::StringRef;
using Words = std::vector<std::string>;
namespace fs = std::filesystem;

namespace {

/// Definitions may name each other, and each can double a line.
constexpr size_t kLongestCommand = size_t{1} << 16;
constexpr llvm::StringLiteral kPreload = "transform-preload-library";

std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

/// As a shell does, but that nothing is expanded. Each of `|`, `;`, `&&` and
/// `||` is a word, and so is a redirection with its file.
Words splitIntoWords(StringRef command) {
  Words words;
  while (!(command = command.ltrim()).empty()) {
    if (StringRef mark = command.take_while(
            [](char c) { return c == '|' || c == '&' || c == ';'; });
        !mark.empty()) {
      words.push_back(mark.str());
      command = command.drop_front(mark.size());
      continue;
    }
    std::string &word = words.emplace_back();
    for (char quote = 0; !command.empty(); command = command.drop_front()) {
      char c = command.front();
      if (c == '\\' && quote != '\'' && command.size() > 1 &&
          (!quote || StringRef("\"\\$").contains(command[1]))) {
        command = command.drop_front();
        word += command.front();
      } else if (quote ? c == quote : c == '"' || c == '\'') {
        quote = quote ? '\0' : c;
      } else if (!quote && (llvm::isSpace(c) || StringRef("|&;").contains(c)) &&
                 !(StringRef(word).ends_with('>') && c != '|') && word != "<") {
        break;
      } else if (quote || !llvm::isSpace(c)) {
        word += c;
      }
    }
  }
  return words;
}

bool onlySteersTheTest(StringRef name) {
  static const llvm::Regex kNames(
      "^(o|debug(-only)?|allow-unregistered-dialect|no-implicit-module|"
      "emit-bytecode.*|output-split-marker|remarks?-.*|verify-(each|roundtrip|"
      "region-info|diagnostics)|split-input-file|mlir-(print|elide|disable-"
      "threading|timing|pass-statistics|use-nameloc|pretty).*)$");
  return kNames.match(name);
}

class CommandReader {
public:
  CommandReader(RunLine &run, const fs::path &path,
                const std::set<std::string> &options)
      : run(run), folder(fs::absolute(path).parent_path()), options(options) {}

  /// The words of one pipe.
  void read(llvm::ArrayRef<std::string> words) {
    bool hasFile = false;
    while (!words.empty() && run.whySkipped.empty()) {
      llvm::ArrayRef<std::string> command = words.take_until(
          [](StringRef word) { return word == "|" || word == "|&"; });
      words = words.drop_front(std::min(words.size(), command.size() + 1));
      if (command == llvm::ArrayRef<std::string>({"cat", "%s"})) {
        hasFile = true;
        continue;
      }
      StringRef tool = command.empty() ? "" : StringRef(command.front());
      if (!tool.ends_with("-opt")) {
        if (!hasFile)
          run.whySkipped = tool == "not" ? "it expects the tool to fail"
                                         : ("it runs " + tool).str();
        break;
      }
      if (!hasFile && !llvm::is_contained(command, "%s") &&
          !llvm::is_contained(command, "<%s"))
        run.whySkipped = "it reads another file";
      hasFile = true;
      run.tool = run.tool.empty() ? tool : run.tool;
      readFlags(command.drop_front());
    }
    if (run.whySkipped.empty() && run.schedule.steps.empty())
      run.whySkipped = "it runs no pass";
  }

private:
  void readFlags(llvm::ArrayRef<std::string> words) {
    while (!words.empty()) {
      StringRef word = words.consume_front();
      if (!word.starts_with('-') || word == "-")
        continue;
      auto [name, value] = word.ltrim('-').split('=');
      if (!word.contains('=') && !words.empty() &&
          (name == "p" || name == "pass-pipeline" ||
           options.contains(name.str())) &&
          !llvm::Regex("^(-|%s$|<|[0-9]?>)").match(words.front()))
        value = words.consume_front();
      addFlag(name, withPaths(value));
    }
  }

  std::string withPaths(StringRef value) const {
    return replaceAll(replaceAll(value, "%S", "%p"), "%p", folder.native());
  }

  void addFlag(StringRef name, const std::string &value) {
    run.splitsInput |= name == "split-input-file";
    run.verifiesDiagnostics |= name == "verify-diagnostics";
    if (onlySteersTheTest(name))
      return;
    if (StringRef(value).contains("%t") || StringRef(value).contains("%s"))
      run.whySkipped = ("--" + name + " names a file of the test's own").str();
    if (name == "p" || name == "pass-pipeline") {
      llvm::Expected<Schedule> passes = Schedule::parse(value);
      if (!passes)
        run.whySkipped = toString(passes.takeError());
      for (const Step &step : passes ? passes->steps : std::vector<Step>())
        addStep(step);
    } else if (options.contains(name.str())) {
      // They would have the tool load code, or write where the test says.
      if (llvm::Regex("^load|plugin|dump|reproducer|output|-to$|-dir$")
              .match(name))
        run.whySkipped = ("it has --" + name).str();
      run.toolFlags.push_back(
          ("--" + name + (value.empty() ? "" : "=") + value).str());
    } else {
      addStep({name.str(), StringRef(value).trim().str()});
    }
  }

  /// A library lives in the process that loads it, and each step has its own.
  void addStep(const Step &step) {
    if (step.pass != kPreload)
      return run.schedule.steps.push_back(step);
    for (StringRef path :
         llvm::split(StringRef(step.options).split('=').second, ','))
      run.libraries.emplace_back(path.trim().str());
  }

  RunLine &run;
  fs::path folder;
  const std::set<std::string> &options;
};

bool isBlank(StringRef line) {
  line = line.trim();
  return line.empty() || line.starts_with("//");
}

} // namespace

bool RunLine::doesTheSameAs(const RunLine &other) const {
  auto work = [](const RunLine &run) {
    return std::tie(run.whySkipped, run.schedule, run.toolFlags, run.libraries,
                    run.splitsInput, run.verifiesDiagnostics);
  };
  return work(*this) == work(other);
}

std::vector<RunLine> readRunLines(StringRef text, const fs::path &path,
                                  const std::set<std::string> &options) {
  static const llvm::Regex kDirective(
      "^[[:space:]]*//+[[:space:]]*(RUN|DEFINE|REDEFINE):(.*)");
  std::vector<RunLine> runs;
  std::vector<std::pair<std::string, std::string>> definitions;
  std::string command;
  size_t number = 0;
  size_t first = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    llvm::SmallVector<StringRef> groups;
    if (!line.contains(':') || !kDirective.match(line, &groups))
      continue;
    StringRef rest = groups[2].trim();
    first = command.empty() ? number : first;
    bool goesOn = rest.consume_back("\\");
    (command += rest) += ' ';
    if (goesOn)
      continue;
    std::string whole = std::exchange(command, "");
    if (groups[1] != "RUN") {
      auto [name, value] = StringRef(whole).split('=');
      auto known =
          std::ranges::find(definitions, name.trim(), [](const auto &each) {
            return StringRef(each.first);
          });
      if (known == definitions.end())
        definitions.emplace_back(name.trim(), value.trim());
      else
        known->second = value.trim();
      continue;
    }
    for (const auto &[name, value] : llvm::reverse(definitions))
      if (!name.empty() && whole.size() <= kLongestCommand)
        whole = replaceAll(whole, name, value);
    if (whole.size() > kLongestCommand) {
      runs.push_back({first, "it is longer than the limit of 65,536 bytes"});
      continue;
    }
    Words words = splitIntoWords(whole);
    for (llvm::ArrayRef<std::string> left = words; !left.empty();) {
      llvm::ArrayRef<std::string> pipe = left.take_until([](StringRef word) {
        return word == ";" || word == "&&" || word == "||";
      });
      left = left.drop_front(std::min(left.size(), pipe.size() + 1));
      CommandReader(runs.emplace_back(first), path, options).read(pipe);
    }
  }
  return runs;
}

llvm::Expected<std::vector<TestPart>> partsUnder(const RunLine &run,
                                                 StringRef text) {
  std::string scripts;
  for (const fs::path &library : run.libraries) {
    llvm::Expected<std::string> script = readFile(library.native());
    if (!script)
      return script.takeError();
    StringRef contents = *script;
    contents.consume_front("\xEF\xBB\xBF");
    (scripts += '\n') += contents;
  }
  std::vector<TestPart> parts;
  for (const std::string &part :
       run.splitsInput ? splitIntoParts(text) : std::vector{text.str()}) {
    llvm::SmallVector<StringRef> lines;
    StringRef(part).split(lines, '\n');
    if (const auto *start = llvm::find_if_not(lines, isBlank);
        start != lines.end())
      parts.push_back({part + scripts,
                       static_cast<size_t>(start - lines.begin()) + 1,
                       run.verifiesDiagnostics &&
                           StringRef(part).contains("expected-error")});
  }
  return parts;
}

} // namespace shapefuzz
