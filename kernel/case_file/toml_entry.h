// A TOML file as a tree of entries, each of which can name its own file and line in an error.
#pragma once

#include "support/error.h"
#include "support/files.h"

#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace cureduce {

/// Whatever reads an entry as a kind that it is not, rejects it.
struct Entry {
  struct List {
    std::vector<Entry> items;
  };
  struct Table {
    /// In the file's order.
    std::vector<Entry> members;
  };

  std::shared_ptr<const fs::path> file;
  /// 0 for the whole file.
  std::uint32_t line = 0;
  /// Its own key, and the way to it, such as `args.taps.values[2]`.
  std::string key;
  std::string name;
  std::variant<Table, List, bool, std::int64_t, double, std::string> content;
  /// Where it is not, `path` rejects all but plain files in the file's folder.
  bool trusted = true;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&content);
  }

  bool boolean() const;
  std::int64_t integer(std::int64_t least = 0, std::int64_t greatest = INT64_MAX) const;
  double number() const;
  const std::string& text() const;
  /// The position of its text among `names`.
  std::size_t choice(std::string_view what, const std::vector<std::string>& names) const;
  /// Its text as a path from the file's folder.
  fs::path path() const;
  /// A lone value counts as a list of one.
  std::span<const Entry> items() const;
  std::vector<std::string> texts() const;
  const std::vector<Entry>& members() const;

  /// Null where the table has no such key.
  const Entry* find(std::string_view wanted) const;
  const Entry& require(std::string_view wanted) const;
  void allowOnly(const std::vector<std::string>& keys) const;

  /// Throws `BadInput`.
  template <class... Arguments>
  [[noreturn]] void reject(fmt::format_string<Arguments...> format,
                           Arguments&&... arguments) const {
    rejectBecause(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  [[noreturn]] void rejectBecause(std::string_view cause) const;
  [[noreturn]] void rejectAsNot(std::string_view expected) const;

  /// Runs a step that knows nothing of the file, and reports its error as this entry's.
  template <class Step>
  auto blame(Step step) const {
    try {
      return step();
    } catch (const Error& error) {
      rejectBecause(error.what());
    }
  }
};

Entry readToml(const fs::path& path, bool trusted = true);

std::string tomlString(std::string_view text);
/// In quotes only where it needs them.
std::string tomlKey(std::string_view key);

} // namespace cureduce
