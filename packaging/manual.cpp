// shapefuzz-manual TEMPLATE OUTPUT: fills in the man page or the bash
// completion from the description that parses the real command line.

#include "core/files.h"
#include "passes/faults/planted_faults.h"
#include "passes/pipelines.h"
#include "reports/report.h"
#include "tools/command_line.h"

using namespace shapefuzz;
using llvm::StringRef;

namespace {

std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

bool isShown(const CLI::Option *option) { return !option->get_group().empty(); }

std::vector<std::string> namesOf(const CLI::Option &option) {
  return CLI::detail::split(option.get_name(false, /*all_options=*/true), ',');
}

/// CLI11 shows the members of a set only in the type's name, as in TEXT:{a,b}.
std::vector<std::string> choicesOf(const CLI::Option &option) {
  std::string type = option.get_type_name();
  StringRef members = StringRef(type).split('{').second.split('}').first;
  return members.empty() ? std::vector<std::string>()
                         : CLI::detail::split(members.str(), ',');
}

std::string escapeRoff(StringRef text) {
  std::string escaped = replaceAll(text, "\\", "\\e");
  escaped = replaceAll(replaceAll(escaped, "-", "\\-"), "'", "\\(aq");
  return StringRef(escaped).starts_with(".") ? "\\&" + escaped : escaped;
}

std::string manualOf(const CLI::Option &option) {
  std::string head = "\\fI" + escapeRoff(option.get_name()) + "\\fR";
  if (!option.get_positional()) {
    head = "\\fB" + escapeRoff(llvm::join(namesOf(option), ", ")) + "\\fR";
    if (std::vector<std::string> choices = choicesOf(option); !choices.empty())
      head += " " + escapeRoff(llvm::join(choices, "|"));
    else if (option.get_items_expected_max() > 0)
      head += " \\fI" + escapeRoff(option.get_type_name()) + "\\fR";
  }
  std::string text = option.get_description();
  if (!option.get_default_str().empty())
    text += " (default: " + option.get_default_str() + ")";
  if (option.get_expected_max() > 1)
    text += " (repeatable)";
  if (option.get_required() && !option.get_positional())
    text += " (required)";
  return ".TP\n" + head + "\n" + escapeRoff(text) + "\n";
}

/// "shapefuzz fuzz" for a command, and the name alone for a program.
std::string fullNameOf(const CLI::App &command) {
  const CLI::App *program = command.get_parent();
  return (program ? program->get_name() + " " : "") + command.get_name();
}

std::string manualOf(const CLI::App &command) {
  std::string usage = fullNameOf(command), options;
  for (const CLI::Option *option : command.get_options(isShown)) {
    if (option->get_positional())
      usage += " " + option->get_name() +
               (option->get_expected_max() > 1 ? "..." : "");
    if (option != command.get_help_ptr())
      options += manualOf(*option);
  }
  return llvm::formatv(
      ".SS {0}\n{1}.\n{2}.PP\n.EX\n{3}\n.EE\n", escapeRoff(usage),
      escapeRoff(StringRef(command.get_description()).rtrim('.')), options,
      escapeRoff(command.get_footer()));
}

/// The names that `doctor` lists for a type of value.
std::set<std::string> namesOfType(StringRef type) {
  std::set<std::string> names;
  if (type == "FAULT")
    for (Fault fault : allFaults())
      names.insert(toString(fault).str());
  if (type == "PIPELINE")
    for (auto pipelinesFor : {gpuPipelines, transformPipelines})
      for (const PipelineSpace &pipeline : pipelinesFor(Chip{}))
        names.insert(pipeline.name);
  return names;
}

/// The arms of `case "COMMAND:FLAG"` in shapefuzz.bash.in. Without a flag, the
/// words are the command's flags.
std::string completionOf(const CLI::App &command) {
  std::string name = fullNameOf(command), arms;
  auto addArm = [&](StringRef flag, StringRef type, const auto &words) {
    arms += llvm::formatv("  '{0}:{1}') type='{2}' words='{3}' ;;\n", name,
                          flag, type, llvm::join(words, " "));
  };
  std::vector<std::string> flags;
  std::string positional = "NONE";
  for (const CLI::Option *option : command.get_options(isShown)) {
    if (option->get_positional()) {
      positional = option->get_name();
      continue;
    }
    std::vector<std::string> values = choicesOf(*option);
    std::string type = values.empty() ? option->get_type_name() : "CHOICE";
    llvm::append_range(values, namesOfType(type));
    for (const std::string &flag : namesOf(*option)) {
      flags.push_back(flag);
      if (option->get_items_expected_max() > 0)
        addArm(flag, type, values);
    }
  }
  for (const CLI::App *subcommand : command.get_subcommands({}))
    flags.push_back(subcommand->get_name());
  addArm("", positional, flags);
  return arms;
}

std::string fillIn(StringRef text) {
  CLI::App app, fuzzer;
  Invocation invocation;
  FuzzerArguments arguments;
  describeCommandLine(app, invocation);
  describeFuzzerCommandLine(fuzzer, arguments);
  std::string manual, completion = completionOf(app) + completionOf(fuzzer);
  for (const CLI::App *command : app.get_subcommands({})) {
    manual += manualOf(*command);
    completion += completionOf(*command);
  }
  std::string filled = replaceAll(text, "@VERSION@", kShapefuzzVersion);
  filled = replaceAll(filled, "@COMMANDS@\n", manual);
  filled = replaceAll(filled, "@FUZZER@\n", manualOf(fuzzer));
  return replaceAll(filled, "@COMPLETIONS@\n", completion);
}

} // namespace

int main(int argc, char **argv) {
  llvm::ExitOnError orExit("shapefuzz-manual: ");
  if (argc != 3)
    orExit(llvm::createStringError("give a template and an output file"));
  orExit(writeFile(argv[2], fillIn(orExit(readFile(argv[1])))));
}
