#include "capture/compile_commands.h"

#include "kernel/error.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <nlohmann/json.hpp>

namespace cureduce::capture {
namespace {

constexpr const char* databaseName = "compile_commands.json";

struct Entry {
  fs::path folder;
  std::string file;
  std::vector<std::string> words;
};

std::vector<std::string> wordsOf(const std::string& line) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

std::optional<Entry> entryFor(const fs::path& database, const fs::path& source) {
  try {
    for (const auto& item : nlohmann::json::parse(readFile(database))) {
      const fs::path folder = database.parent_path() / item.at("directory").get<std::string>();
      const std::string file = item.at("file");
      if (std::error_code absent; fs::equivalent(folder / file, source, absent))
        return Entry{folder, file,
                     item.contains("arguments")
                         ? item.at("arguments").get<std::vector<std::string>>()
                         : wordsOf(item.at("command"))};
    }
  } catch (const nlohmann::json::exception& error) {
    fail(ExitStatus::BadInput, "{} is no compilation database: {}", database.string(),
         error.what());
  }
  return std::nullopt;
}

/// Without the compiler and the source. CMake puts include folders into an options file.
std::vector<std::string> optionsOf(const Entry& entry) {
  std::vector<std::string> options;
  auto word = std::ranges::find_if(entry.words, [](const auto& w) { return w.starts_with("-"); });
  for (; word != entry.words.end(); ++word) {
    const auto [flag, joined] = llvm::StringRef(*word).split('=');
    if (flag != "--options-file" && flag != "-optf") {
      if (*word != entry.file)
        options.push_back(*word);
    } else if (!joined.empty() || std::next(word) != entry.words.end()) {
      const std::string file = joined.empty() ? *++word : joined.str();
      llvm::append_range(options, wordsOf(readFile(entry.folder / file)));
    }
  }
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
