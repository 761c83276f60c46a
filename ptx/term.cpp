#include "ptx/term.h"

#include <bit>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/StringSwitch.h>

namespace cureduce::ptx {
namespace {

constexpr unsigned maxNesting = 200;

/// A term within an expression. An integer has 64 bits, and is signed or not, much as in C.
struct Typed {
  Term term;
  bool isUnsigned = false;
};

Typed integer(std::uint64_t value, bool isUnsigned = false) {
  return {{.value = value}, isUnsigned};
}

Typed readNumber(Lexer& lexer) {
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
  return {term, text.ends_with_insensitive("u") || term.value > INT64_MAX};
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

std::uint64_t integerOf(const Typed& operand) {
  if (operand.term.kind != Term::Kind::Integer)
    throw Unreadable("a PTX constant expression that is not of integers");
  return operand.term.value;
}

/// So wide that no signed division or comparison overflows.
__int128 widen(std::uint64_t value, bool isUnsigned) {
  return isUnsigned ? __int128{value} : __int128{static_cast<std::int64_t>(value)};
}

Typed combine(std::string_view symbol, const Typed& first, const Typed& second) {
  const bool isUnsigned = first.isUnsigned || second.isUnsigned;
  const std::uint64_t a = integerOf(first);
  const std::uint64_t b = integerOf(second);
  const __int128 left = widen(a, isUnsigned);
  const __int128 right = widen(b, isUnsigned);
  if (symbol == "/" || symbol == "%") {
    if (b == 0)
      throw Unreadable("a PTX constant that divides by zero");
    // Unlike C's, PTX's remainder is always unsigned.
    return symbol == "%" ? integer(a % b, true) : integer(left / right, isUnsigned);
  }
  return llvm::StringSwitch<Typed>(symbol)
      .Case("*", integer(a * b, isUnsigned))
      .Case("+", integer(a + b, isUnsigned))
      .Case("-", integer(a - b, isUnsigned))
      .Case("<<", integer(a << (b & 63), first.isUnsigned))
      .Case(">>", integer(widen(a, first.isUnsigned) >> (b & 63), first.isUnsigned))
      .Case("<", integer(left < right))
      .Case(">", integer(left > right))
      .Case("<=", integer(left <= right))
      .Case(">=", integer(left >= right))
      .Case("==", integer(a == b))
      .Case("!=", integer(a != b))
      .Case("&", integer(a & b, isUnsigned))
      .Case("^", integer(a ^ b, isUnsigned))
      .Case("|", integer(a | b, isUnsigned))
      .Case("&&", integer(a && b))
      .Default(integer(a || b));
}

Typed negate(Typed operand) {
  Term& term = operand.term;
  if (term.kind == Term::Kind::Name)
    term.negated = true;
  else if (term.kind == Term::Kind::Integer)
    term.value = -term.value;
  else
    term.value ^= std::uint64_t{1} << (term.kind == Term::Kind::Float ? 31 : 63);
  return operand;
}

Typed invert(Typed operand) {
  if (operand.term.kind != Term::Kind::Name)
    return integer(integerOf(operand) == 0);
  operand.term.inverted = !operand.term.inverted;
  return operand;
}

Typed readUnary(Lexer& lexer, unsigned depth);
Typed readConditional(Lexer& lexer, unsigned depth);

/// What follows an opening parenthesis: a cast, or an expression.
Typed readParenthesised(Lexer& lexer, unsigned depth) {
  if (lexer.at(".s64") || lexer.at(".u64")) {
    const bool isUnsigned = lexer.take() == ".u64";
    lexer.expect(")");
    return integer(integerOf(readUnary(lexer, depth)), isUnsigned);
  }
  const Typed inner = readConditional(lexer, depth);
  lexer.expect(")");
  return inner;
}

Typed readUnary(Lexer& lexer, unsigned depth) {
  if (depth > maxNesting)
    throw Unreadable("a PTX expression that is nested too deeply");
  if (lexer.accept("WARP_SZ"))
    return integer(32);
  if (lexer.at(Token::Kind::Word))
    return {{.kind = Term::Kind::Name, .name = lexer.take()}};
  if (lexer.at(Token::Kind::Text))
    return {{.kind = Term::Kind::Text, .name = llvm::StringRef(lexer.take()).trim('"')}};
  if (lexer.accept("("))
    return readParenthesised(lexer, depth + 1);
  if (lexer.accept("+"))
    return readUnary(lexer, depth + 1);
  if (lexer.accept("-"))
    return negate(readUnary(lexer, depth + 1));
  if (lexer.accept("~"))
    return integer(~integerOf(readUnary(lexer, depth + 1)), true);
  if (lexer.accept("!"))
    return invert(readUnary(lexer, depth + 1));
  return readNumber(lexer);
}

Typed readBinary(Lexer& lexer, int weakest, unsigned depth) {
  Typed left = readUnary(lexer, depth);
  while (true) {
    const int precedence = precedenceOf(lexer.peek());
    const bool isName = left.term.kind == Term::Kind::Name;
    // After a name only an offset can follow: `p|q` is two operands.
    if (precedence < weakest || (isName && !lexer.at("+") && !lexer.at("-")))
      return left;
    const std::string_view symbol = lexer.take();
    const Typed right = readBinary(lexer, precedence + 1, depth + 1);
    if (isName)
      left.term.value = combine(symbol, integer(left.term.value), right).term.value;
    else
      left = combine(symbol, left, right);
  }
}

Typed readConditional(Lexer& lexer, unsigned depth) {
  const Typed condition = readBinary(lexer, 1, depth);
  if (!lexer.accept("?"))
    return condition;
  const Typed first = readConditional(lexer, depth + 1);
  lexer.expect(":");
  const Typed second = readConditional(lexer, depth + 1);
  return integerOf(condition) != 0 ? first : second;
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

Term readTerm(Lexer& lexer) { return readConditional(lexer, 0).term; }

std::uint64_t readCount(Lexer& lexer) { return integerOf(readNumber(lexer)); }

} // namespace cureduce::ptx
