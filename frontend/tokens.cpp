#include "frontend/tokens.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace cureduce {
namespace {

clang::LangOptions language() {
  clang::LangOptions options;
  std::vector<std::string> includes;
  clang::LangOptions::setLangDefaults(options, clang::Language::CXX, llvm::Triple(), includes,
                                      clang::LangStandard::lang_cxx17);
  return options;
}

} // namespace

std::vector<Range> tokensOf(std::string_view text) {
  static const clang::LangOptions options = language();
  const std::string terminated(text);
  const char* const start = terminated.c_str();
  clang::Lexer lexer(clang::SourceLocation(), options, start, start, start + terminated.size());

  std::vector<Range> tokens;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const auto end = static_cast<std::uint32_t>(lexer.getBufferLocation() - start);
    tokens.push_back({end - token.getLength(), end});
  }
  return tokens;
}

} // namespace cureduce
