#include "ptx/lexer.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce::ptx {
namespace {

constexpr auto nameCharacters = [] {
  std::array<bool, 256> table{};
  for (unsigned c = 0; c < table.size(); ++c)
    table[c] = ((c | 32) >= 'a' && (c | 32) <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
               c == '$' || c >= 128;
  return table;
}();

bool isNameCharacter(char c) { return nameCharacters[static_cast<unsigned char>(c)]; }

/// Whether a sign after this start of a number belongs to its exponent.
bool awaitsExponent(std::string_view number) {
  return llvm::toLower(number.back()) == 'e' &&
         number.find_first_of("xXfFdD") == std::string_view::npos;
}

bool isPairedSymbol(std::string_view two) {
  return two == "<<" || two == ">>" || two == "<=" || two == ">=" || two == "==" || two == "!=" ||
         two == "&&" || two == "||";
}

} // namespace

Lexer::Lexer(std::string_view text) : next_(text.data()), end_(text.data() + text.size()) {
  take();
}

std::string_view Lexer::take() {
  const std::string_view taken = token_.text;
  skipBlanks();
  const char* start = next_;
  const bool nameFollows = end_ - start > 1 && isNameCharacter(start[1]);
  Token::Kind kind = Token::Kind::Symbol;
  if (start == end_) {
    kind = Token::Kind::End;
  } else if (llvm::isDigit(*start)) {
    kind = Token::Kind::Number;
    skipWord();
    if (next_ != end_ && (*next_ == '+' || *next_ == '-') && awaitsExponent({start, next_}))
      skipWord();
  } else if (isNameCharacter(*start) || (*start == '%' && nameFollows)) {
    kind = Token::Kind::Word;
    skipWord();
  } else if (*start == '.' && nameFollows) {
    kind = Token::Kind::Directive;
    next_ = std::find_if_not(start + 1, end_, isNameCharacter);
  } else if (*start == '"') {
    kind = Token::Kind::Text;
    skipText();
  } else {
    next_ += end_ - start > 1 && isPairedSymbol({start, 2}) ? 2 : 1;
  }
  tokenStart_ = start;
  token_ = {kind, {start, next_}};
  return taken;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text))
    refuse();
}

std::string_view Lexer::expect(Token::Kind kind) {
  if (!at(kind))
    refuse();
  return take();
}

void Lexer::refuse() const {
  throw Unreadable(at(Token::Kind::End) ? "PTX that ends too early"
                                        : fmt::format("PTX with an unexpected `{}`", token_.text));
}

std::string_view Lexer::skipLine() { return resumeAt(std::find(tokenStart_, end_, '\n')); }

std::string_view Lexer::skipStatement() {
  for (next_ = tokenStart_; next_ != end_ && *next_ != ';';)
    if (*next_ == '"')
      skipText();
    else if (!skipComment())
      ++next_;
  const std::string_view passed = resumeAt(next_);
  take();
  return passed;
}

std::string_view Lexer::skipGroup(char open, char close) {
  if (!at(std::string_view(&open, 1)))
    refuse();
  for (unsigned depth = 1; depth > 0;) {
    if (next_ == end_)
      throw Unreadable(fmt::format("PTX with a `{}` that is never closed", open));
    if (*next_ == '"') {
      skipText();
    } else if (!skipComment()) {
      depth += (*next_ == open) - (*next_ == close);
      ++next_;
    }
  }
  return resumeAt(next_);
}

std::string_view Lexer::resumeAt(const char* position) {
  const std::string_view passed(tokenStart_, position);
  next_ = position;
  take();
  return passed;
}

void Lexer::skipBlanks() {
  do {
    while (next_ != end_ && static_cast<unsigned char>(*next_) <= ' ')
      ++next_;
  } while (next_ != end_ && skipComment());
}

bool Lexer::skipComment() {
  if (*next_ != '/' || end_ - next_ < 2 || (next_[1] != '/' && next_[1] != '*'))
    return false;
  const std::string_view rest(next_ + 2, end_);
  const std::size_t close = next_[1] == '/' ? rest.find('\n') : rest.find("*/");
  next_ = close == std::string_view::npos ? end_ : rest.data() + close + (next_[1] == '/' ? 1 : 2);
  return true;
}

void Lexer::skipText() {
  for (++next_; next_ != end_ && *next_ != '\n';) {
    const char c = *next_++;
    if (c == '"')
      return;
    if (c == '\\' && next_ != end_)
      ++next_;
  }
}

void Lexer::skipWord() {
  for (++next_; next_ != end_; ++next_) {
    if (*next_ == ':' && end_ - next_ > 1 && next_[1] == ':')
      ++next_;
    else if (!isNameCharacter(*next_) && *next_ != '.')
      return;
  }
}

} // namespace cureduce::ptx
