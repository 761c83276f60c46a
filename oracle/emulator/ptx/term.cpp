#include "oracle/emulator/ptx/term.h"

#include <bit>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/StringSwitch.h>

namespace cureduce::emulator::ptx {
namespace {

constexpr unsigned maxNesting = 200;

Term integer(std::uint64_t value) { return {.value = value}; }

Term readNumber(Lexer& lexer) {
  if (!lexer.at(Token::Kind::Number))
    lexer.refuse();
  llvm::StringRef text = lexer.peek().text;
  Term term;
  bool failed = false;
  if (text.starts_with_insensitive("0f") || text.starts_with_insensitive("0d")) {
    term.kind = text.starts_with_insensitive("0f") ? Term::Kind::Float : Term::Kind::Double;
    failed = text.drop_front(2).getAsInteger(16, term.value);
  } else if (text.rtrim("Uu").getAsInteger(0, term.value)) {
    double real = 0;
    failed = text.find_first_of(".eE") == llvm::StringRef::npos || text.getAsDouble(real);
    term = {.kind = Term::Kind::Double, .value = std::bit_cast<std::uint64_t>(real)};
  }
  if (failed)
    lexer.refuse();
  lexer.take();
  return term;
}

/// 0 for what is no binary operator.
int precedenceOf(const Token& token) {
  if (token.kind != Token::Kind::Symbol || token.text == "," || token.text == ";")
    return 0;
  return llvm::StringSwitch<int>(token.text)
      .Cases({"*", "/", "%"}, 10)
      .Cases({"+", "-"}, 9)
      .Cases({"<<", ">>"}, 8)
      .Cases({"<", ">", "<=", ">="}, 7)
      .Cases({"==", "!="}, 6)
      .Case("&", 5)
      .Case("^", 4)
      .Case("|", 3)
      .Case("&&", 2)
      .Case("||", 1)
      .Default(0);
}

std::uint64_t combine(std::string_view symbol, std::uint64_t a, std::uint64_t b) {
  const auto left = static_cast<std::int64_t>(a);
  const auto right = static_cast<std::int64_t>(b);
  if (symbol == "/" || symbol == "%") {
    if (b == 0)
      throw Unreadable("a PTX constant that divides by zero");
    return symbol == "%" ? a % b : static_cast<std::uint64_t>(__int128{left} / right);
  }
  return llvm::StringSwitch<std::uint64_t>(symbol)
      .Case("*", a * b)
      .Case("+", a + b)
      .Case("-", a - b)
      .Case("<<", a << (b & 63))
      .Case(">>", left >> (b & 63))
      .Case("<", left < right)
      .Case(">", left > right)
      .Case("<=", left <= right)
      .Case(">=", left >= right)
      .Case("==", a == b)
      .Case("!=", a != b)
      .Case("&", a & b)
      .Case("^", a ^ b)
      .Case("|", a | b)
      .Case("&&", a && b)
      .Default(a || b);
}

std::uint64_t integerOf(const Term& term) {
  if (term.kind != Term::Kind::Integer)
    throw Unreadable("a PTX constant expression that is not of integers");
  return term.value;
}

Term negate(Term term) {
  if (term.kind == Term::Kind::Name)
    term.negated = true;
  else if (term.kind == Term::Kind::Integer)
    term.value = -term.value;
  else
    term.value ^= std::uint64_t{1} << (term.kind == Term::Kind::Float ? 31 : 63);
  return term;
}

Term readBinary(Lexer& lexer, int weakest, unsigned depth);

Term readUnary(Lexer& lexer, unsigned depth) {
  if (depth > maxNesting)
    throw Unreadable("a PTX expression that is nested too deeply");
  if (lexer.accept("WARP_SZ"))
    return integer(32);
  if (lexer.at(Token::Kind::Word))
    return {.kind = Term::Kind::Name, .name = lexer.take()};
  if (lexer.at(Token::Kind::Text))
    return {.kind = Term::Kind::Text, .name = llvm::StringRef(lexer.take()).trim('"')};
  if (lexer.accept("(")) {
    const Term inner = readBinary(lexer, 1, depth + 1);
    lexer.expect(")");
    return inner;
  }
  if (lexer.accept("+"))
    return readUnary(lexer, depth + 1);
  if (lexer.accept("-"))
    return negate(readUnary(lexer, depth + 1));
  if (lexer.accept("~"))
    return integer(~integerOf(readUnary(lexer, depth + 1)));
  if (lexer.accept("!")) {
    Term term = readUnary(lexer, depth + 1);
    term.inverted = true;
    return term.kind == Term::Kind::Name ? term : integer(integerOf(term) == 0);
  }
  return readNumber(lexer);
}

Term readBinary(Lexer& lexer, int weakest, unsigned depth) {
  Term left = readUnary(lexer, depth);
  while (true) {
    const int precedence = precedenceOf(lexer.peek());
    const bool isName = left.kind == Term::Kind::Name;
    // After a name only an offset can follow: `p|q` is two operands.
    if (precedence < weakest || (isName && !lexer.at("+") && !lexer.at("-")))
      return left;
    const std::string_view symbol = lexer.take();
    const std::uint64_t right = integerOf(readBinary(lexer, precedence + 1, depth + 1));
    left.value = combine(symbol, isName ? left.value : integerOf(left), right);
  }
}

} // namespace

std::uint64_t Term::as(unsigned bits, bool floating) const {
  if (kind == Kind::Integer && bits == 1)
    return value != 0;
  if ((kind == Kind::Integer && !floating) || bits < 32 || (kind == Kind::Float && bits == 32))
    return value & lowBits(bits);
  double real = std::bit_cast<double>(value);
  if (kind == Kind::Integer)
    real = static_cast<double>(static_cast<std::int64_t>(value));
  else if (kind == Kind::Float)
    real = std::bit_cast<float>(static_cast<std::uint32_t>(value));
  return bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(real))
                    : std::bit_cast<std::uint64_t>(real);
}

Term readTerm(Lexer& lexer) { return readBinary(lexer, 1, 0); }

std::uint64_t readCount(Lexer& lexer) { return integerOf(readNumber(lexer)); }

} // namespace cureduce::emulator::ptx
