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

std::vector<Range> countedTokensOf(std::string_view text) {
  std::vector<Range> counted;
  bool inHeadOfAsm = false;
  for (const Range token : tokensOf(text)) {
    const llvm::StringRef word = text.substr(token.begin, token.size());
    if (!inHeadOfAsm || !word.ends_with('"')) {
      inHeadOfAsm = llvm::is_contained({"asm", "__asm", "__asm__"}, word) ||
                    (inHeadOfAsm && (word == "(" || word.contains("volatile")));
      counted.push_back(token);
      continue;
    }
    const std::uint32_t start = token.begin + word.find('"') + 1;
    std::string inside(text.substr(start, token.end - 1 - start));
    for (std::size_t at = 0; (at = inside.find('\\', at)) != std::string::npos;)
      inside.replace(at, 2, inside[at + 1] == 'n' ? " \n" : "  ");
    for (const Range own : tokensOf(inside))
      counted.push_back({start + own.begin, start + own.end});
  }
  return counted;
}

} // namespace cureduce
