// Precompiled preambles: the prelude and a source's leading includes, read once for many parses.
#pragma once

#include "frontend/invocation.h"

#include <clang/Frontend/PrecompiledPreamble.h>
#include <list>

namespace cureduce::frontend {

/// The `#include <...>` lines with which a source starts.
struct LeadingIncludes {
  /// In one spelling, however they were laid out.
  std::string lines;
  /// The offset of the line after them.
  std::uint32_t end = 0;
};

LeadingIncludes leadingIncludes(std::string_view text);

struct Preamble {
  std::shared_ptr<clang::CompilerInvocation> invocation;
  clang::PrecompiledPreamble precompiled;
};

/// Keeps the few that were used last.
class Preambles {
public:
  /// Throws `BadInput` where an include does not compile.
  std::shared_ptr<const Preamble> get(const std::vector<std::string>& command,
                                      const std::string& includes);

private:
  struct Entry {
    std::vector<std::string> command;
    std::string includes;
    std::shared_ptr<const Preamble> preamble;
  };
  std::list<Entry> recent_;
};

/// The lightest library with which the source compiles.
Library libraryFor(std::string_view text, const Compile& compile);

} // namespace cureduce::frontend
