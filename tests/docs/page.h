// A Markdown page of the docs, read as far as the tests need.
#pragma once

#include "support/files.h"

namespace cureduce {

struct ShellBlock {
  std::string script;
  /// The `text` block that follows at once, if any.
  std::string shownOutput;

  /// One that needs a GPU, root or the like says so in a comment on its first line.
  bool isRunnable() const { return !script.starts_with("# Needs "); }
  /// The words of each simple command.
  std::vector<std::vector<std::string>> commands() const;
};

struct Page {
  explicit Page(const fs::path& path);

  std::vector<ShellBlock> blocks;
  std::vector<std::string> links;
  std::set<std::string> anchors;
};

/// README.md, and all under docs/.
std::vector<std::string> allPages();

} // namespace cureduce
