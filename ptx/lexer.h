// Cuts PTX text into tokens.
#pragma once

#include <stdexcept>
#include <string_view>

namespace cureduce::ptx {

/// Text that is no PTX, or PTX that the emulator lacks. The message names it.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Token {
  /// A word may hold dots, as `ld.global.u32` and `%tid.x` do; a directive starts with one.
  enum class Kind { End, Word, Directive, Number, Text, Symbol };

  Kind kind = Kind::End;
  /// With the quotes, for a text.
  std::string_view text;
};

class Lexer {
public:
  explicit Lexer(std::string_view text);

  const Token& peek() const { return token_; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool at(std::string_view text) const { return token_.text == text; }
  std::string_view take();
  /// Takes the next token if it is this one.
  bool accept(std::string_view text) {
    if (!at(text))
      return false;
    take();
    return true;
  }
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind);
  [[noreturn]] void refuse() const;

  /// Each skips from the next token on, without cutting tokens, and gives the text that it passed.
  std::string_view skipLine();
  std::string_view skipStatement();
  std::string_view skipBraces() { return skipGroup('{', '}'); }
  std::string_view skipParentheses() { return skipGroup('(', ')'); }

private:
  std::string_view skipGroup(char open, char close);
  void skipBlanks();
  bool skipComment();
  void skipText();
  void skipWord();
  std::string_view resumeAt(const char* position);

  const char* next_;
  const char* end_;
  const char* tokenStart_ = nullptr;
  Token token_;
};

} // namespace cureduce::ptx
