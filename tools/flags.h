#pragma once

#include "tools/commands.h"

#include <CLI/CLI.hpp>

// The kinds of flag, and the flags that choose the compiler under test.

namespace shapefuzz {

/// The first choice is the default.
template <typename Value, typename Enum>
void addChoice(CLI::App &app, const std::string &flag, Value &value,
               const std::vector<Enum> &choices, const std::string &help) {
  std::vector<std::string> names;
  std::map<std::string, Enum> byName;
  for (const Enum &choice : choices)
    byName[names.emplace_back(toString(choice))] = choice;
  app.add_option_function<std::string>(
         flag,
         [&value, byName](const std::string &name) { value = byName.at(name); },
         help)
      ->check(CLI::IsMember(names))
      ->default_str(names.front());
}

/// CLI11 would wrap a negative number around, and its range errors speak of
/// doubles.
template <typename Number>
void addNumber(CLI::App &app, const std::string &flag, Number &value,
               uint64_t least, uint64_t most, const std::string &help) {
  app.add_option_function<std::string>(
         flag,
         [=, &value](const std::string &text) {
           uint64_t number = 0;
           if (llvm::StringRef(text).getAsInteger(10, number) ||
               number < least || number > most)
             throw CLI::ValidationError(
                 flag,
                 llvm::formatv("'{0}' is not a whole number from {1} to {2}",
                               text, least, most));
           value = number;
         },
         help)
      ->type_name("N");
}

void addDuration(
    CLI::App &app, const std::string &flag,
    const std::function<void(std::chrono::duration<double>)> &store,
    const std::string &help);
/// One value for each time that the flag is given.
CLI::Option *addRepeatable(CLI::App &app, const std::string &flag,
                           std::vector<std::string> &values,
                           const std::string &help);

void addDevice(CLI::App &app, TargetArguments &target);
/// `--tool` and `--iree`.
void addCompilers(CLI::App &app, TargetArguments &target);
void addTimeout(CLI::App &app, TargetArguments &target);
/// The flags that decide which cases are drawn.
void addCaseSpace(CLI::App &app, TargetArguments &target);
/// All of the above, and `--plant`.
void addTarget(CLI::App &app, TargetArguments &target);

} // namespace shapefuzz
