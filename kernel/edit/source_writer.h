// Builds a source from parts of another and from new text, and mends the seams between them.
#pragma once

#include "kernel/case/source.h"

#include <optional>

namespace cureduce {

/// There is a seam between any two calls. Tokens do not fuse across it, a comma beside it that
/// separates nothing goes, as does a line that it leaves blank, and a directive starts a line.
class SourceWriter {
public:
  explicit SourceWriter(const Source& base);

  void copy(Range range);
  /// The text takes the origin of the base's byte at `place`.
  void write(std::string_view text, std::uint32_t place);

  /// Whether the line being written is a preprocessor directive.
  bool inDirective() const;
  /// Makes the next token start a new line.
  void endDirective() { mustBreakLine_ = true; }

  Source finish() && { return std::move(result_); }

private:
  /// Returns what is left to append of `next`, the text after a seam.
  std::string_view mendSeam(std::string_view next);
  std::string_view skipSpareSpace(std::string_view next);
  void append(std::string_view text);
  void truncate(std::size_t size);
  /// Gives the result from `at` on the origin of the base's byte at `place`.
  void markOrigin(std::size_t at, std::uint32_t place);

  const Source& base_;
  Source result_;
  std::size_t lineStart_ = 0;
  bool mustBreakLine_ = false;
  /// Where the last copy ended, if nothing has been written since.
  std::optional<std::uint32_t> copiedUpTo_ = 0;
};

} // namespace cureduce
