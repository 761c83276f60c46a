#include "cli/usage/outline.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>

namespace cureduce::cli {
namespace {

Parameter parameterOf(const CLI::Option& option) {
  Parameter parameter{.value = option.get_option_text(),
                      .help = option.get_description(),
                      .group = option.get_group(),
                      .required = option.get_required(),
                      .repeats = option.get_expected_max() > 1};
  for (const std::string& name : option.get_snames())
    parameter.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames())
    parameter.flags.push_back("--" + name);
  if (parameter.value.empty() && option.get_expected_min() > 0)
    parameter.value = option.get_positional() ? option.get_name() : "VALUE";
  return parameter;
}

std::string synopsisOf(const Parameter& argument) {
  const std::string text = fmt::format("{}{}{}", argument.help.ends_with("after --") ? "-- " : "",
                                       argument.value, argument.repeats ? "..." : "");
  return argument.required ? text : "[" + text + "]";
}

} // namespace

std::string Parameter::label() const {
  return fmt::format("{}{}{}", fmt::join(flags, ", "), flags.empty() || value.empty() ? "" : " ",
                     value);
}

std::string Outline::name() const { return llvm::join(words, " "); }

std::string Outline::synopsis() const {
  std::vector<std::string> parts{"[OPTIONS]"};
  for (const Parameter& option : options)
    if (option.required)
      parts.push_back(option.flags.front() + " " + option.value);
  std::ranges::transform(arguments, std::back_inserter(parts), synopsisOf);
  if (!commands.empty())
    parts.emplace_back(needsCommand ? "COMMAND" : "[COMMAND]");
  return llvm::join(parts, " ");
}

std::vector<Outline> Outline::family() const {
  std::vector<Outline> all{*this};
  for (const Outline& command : commands)
    llvm::append_range(all, command.family());
  return all;
}

Outline outlineOf(const CLI::App& command) {
  Outline outline{.description = command.get_description(),
                  .needsCommand = command.get_require_subcommand_min() > 0};
  for (const CLI::App* each = &command; each != nullptr; each = each->get_parent())
    outline.words.insert(outline.words.begin(), each->get_name());

  std::vector<Parameter> shared;
  for (const CLI::Option* option : command.get_options())
    if (!option->get_group().empty() && option != command.get_help_ptr())
      (option->get_positional()            ? outline.arguments
       : option->get_group() == ownOptions ? outline.options
                                           : shared)
          .push_back(parameterOf(*option));
  outline.options.push_back(parameterOf(*command.get_help_ptr()));
  llvm::append_range(outline.options, shared);

  for (const CLI::App* inner : command.get_subcommands({}))
    if (!inner->get_group().empty())
      outline.commands.push_back(outlineOf(*inner));
  return outline;
}

const CLI::App& innermostCommand(const CLI::App& program) {
  const CLI::App* command = &program;
  while (!command->get_subcommands().empty())
    command = command->get_subcommands().front();
  return *command;
}

} // namespace cureduce::cli
