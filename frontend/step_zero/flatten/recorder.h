// Turns the tokens that the preprocessor yields into words, laid out as the user wrote them.
#pragma once

#include "frontend/step_zero/flatten/words.h"
#include "support/files.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/TokenConcatenation.h>

namespace cureduce::frontend {

/// As a user would want to read it: relative to the current folder, where it lies beneath that.
std::string displayPath(const fs::path& path);

class Recorder {
public:
  Recorder(const clang::Preprocessor& preprocessor, Program& program);

  void addToken(const clang::Token& token);
  void addDirective(Word::Kind kind, std::string text, clang::SourceLocation location);
  void addInclusion(const std::string& header, clang::SourceLocation location);
  /// The tokens of a directive's line, as one text.
  std::string join(llvm::ArrayRef<clang::Token> tokens) const;

private:
  Word wordAt(clang::SourceLocation location);
  std::uint32_t indexOf(clang::FileID file);

  const clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  clang::TokenConcatenation concatenation_;
  Program& program_;
  std::map<clang::FileID, std::uint32_t> fileIndices_;
  clang::FileID file_;
  std::uint32_t line_ = 0;
  std::string indent_;
  clang::Token previous_{};
  clang::Token beforePrevious_{};
};

} // namespace cureduce::frontend
