#include "capture/compile_commands.h"

#include "support/error.h"
#include "support/shell.h"

#include <nlohmann/json.hpp>

namespace cureduce::capture {
namespace {

constexpr const char* databaseName = "compile_commands.json";

struct Entry {
  fs::path folder;
  std::string file;
  std::vector<std::string> words;
};

std::optional<Entry> entryFor(const fs::path& database, const fs::path& source) {
  try {
    for (const auto& item : nlohmann::json::parse(readFile(database))) {
      const fs::path folder = database.parent_path() / item.at("directory").get<std::string>();
      const std::string file = item.at("file");
      if (std::error_code absent; fs::equivalent(folder / file, source, absent))
        return Entry{folder, file,
                     item.contains("arguments")
                         ? item.at("arguments").get<std::vector<std::string>>()
                         : shellWords(item.at("command"))};
    }
  } catch (const nlohmann::json::exception& error) {
    fail(ExitStatus::BadInput, "{} is no compilation database: {}", database.string(),
         error.what());
  }
  return std::nullopt;
}

/// Without the compiler and the source.
std::vector<std::string> optionsOf(const Entry& entry) {
  std::vector<std::string> options(
      std::ranges::find_if(entry.words, [](const auto& word) { return word.starts_with("-"); }),
      entry.words.end());
  std::erase(options, entry.file);
  return options;
}

} // namespace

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
  const std::optional<Entry> entry = entryFor(file, source);
  if (!entry)
    fail(ExitStatus::BadInput, "{} does not list {}", file.string(), source.string());
  try {
    return normalizeFlags(optionsOf(*entry), entry->folder);
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", file.string(), error.what());
  }
}

} // namespace cureduce::capture
