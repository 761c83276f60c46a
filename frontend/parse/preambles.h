// Precompiled preambles: the prelude and a source's leading includes, read once for many parses.
#pragma once

#include "frontend/parse/input.h"
#include "frontend/parse/invocation.h"

#include <list>

namespace cureduce::frontend {

/// Keeps the few that were used last.
class Preambles {
public:
  /// The text with a preamble in place of its leading `#include <...>` lines. Throws `BadInput`
  /// where one of those does not compile.
  Input inputOf(const std::vector<std::string>& command, std::string_view text);

private:
  std::shared_ptr<const Preamble> get(const std::vector<std::string>& command,
                                      const std::string& includes);

  struct Entry {
    std::vector<std::string> command;
    std::string includes;
    std::shared_ptr<const Preamble> preamble;
  };
  std::list<Entry> recent_;
};

bool needsOnlyLightLibrary(llvm::StringRef header);

/// The lightest library with which the source compiles.
Library libraryFor(std::string_view text, const Compile& compile);

} // namespace cureduce::frontend
