#include "capture/compile_commands.h"

#include "support/error.h"
#include "support/shell.h"

#include <nlohmann/json.hpp>

namespace cureduce::capture {
namespace {

constexpr const char* databaseName = "compile_commands.json";

std::optional<CompileCommand> entryFor(const fs::path& database, const fs::path& source) {
  for (CompileCommand& command : commandsIn(readFile(database), database))
    if (std::error_code absent; fs::equivalent(command.source(), source, absent))
      return std::move(command);
  return std::nullopt;
}

} // namespace

Flags CompileCommand::flags() const {
  std::vector<std::string> options(
      std::ranges::find_if(words, [](const auto& word) { return word.starts_with("-"); }),
      words.end());
  std::erase(options, file);
  return normalizeFlags(options, folder);
}

std::vector<CompileCommand> commandsIn(std::string_view text, const fs::path& database) try {
  std::vector<CompileCommand> commands;
  for (const auto& item : nlohmann::json::parse(text))
    commands.push_back(
        {database.parent_path() / item.at("directory").get<std::string>(), item.at("file"),
         item.contains("arguments") ? item.at("arguments").get<std::vector<std::string>>()
                                    : shellWords(item.at("command"))});
  return commands;
} catch (const nlohmann::json::exception& error) {
  fail(ExitStatus::BadInput, "{} is no compilation database: {}", database.string(), error.what());
}

std::optional<fs::path> findCompileCommands(const fs::path& source) {
  for (fs::path folder = fs::weakly_canonical(fs::absolute(source)); folder.has_relative_path();) {
    folder = folder.parent_path();
    for (const fs::path& database : {folder / databaseName, folder / "build" / databaseName})
      if (std::error_code hidden; fs::exists(database, hidden) && entryFor(database, source))
        return database;
  }
  return std::nullopt;
}

Flags flagsFrom(const fs::path& database, const fs::path& source) {
  const fs::path file = fs::is_directory(database) ? database / databaseName : database;
  const std::optional<CompileCommand> entry = entryFor(file, source);
  if (!entry)
    fail(ExitStatus::BadInput, "{} does not list {}", file.string(), source.string());
  try {
    return entry->flags();
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", file.string(), error.what());
  }
}

} // namespace cureduce::capture
