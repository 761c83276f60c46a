// Carries edits of a case from step zero's text back to the user's real files.
#pragma once

#include "kernel/edit/edit.h"
#include "support/files.h"

namespace cureduce {

class UserFiles {
public:
  /// `source` is as step zero left it, and must outlive this. Reads the files that it came from.
  /// Those in `systemFolders` count as installed.
  explicit UserFiles(const Source& source, const std::vector<fs::path>& systemFolders = {});

  /// False where the edit lies in what a macro has expanded to, or in an installed library.
  bool canCarry(const Edit& edit) const { return carry(edit).has_value(); }

  /// The new content of the files that change, by absolute path. All edits must be carriable.
  Files edited(std::span<const Edit* const> edits) const;

  /// A patch to such content. It is for `git apply` in the folder that its first lines name.
  std::string patchTo(const Files& edited) const;

private:
  struct File {
    fs::path path;
    Source content;
    std::vector<Range> tokens;
  };
  struct Spot {
    std::uint32_t file = 0;
    std::uint32_t offset = 0;
  };

  std::optional<Spot> carry(Range token, std::uint32_t Range::* side) const;
  std::optional<std::pair<std::uint32_t, Range>> carry(Range range) const;
  std::optional<std::map<std::uint32_t, Edit>> carry(const Edit& edit) const;

  const Source& source_;
  std::vector<Range> tokens_;
  std::vector<File> files_;
};

} // namespace cureduce
