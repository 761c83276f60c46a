#include "ptx/statement.h"

namespace cureduce::ptx {
namespace {

using Kind = Statement::Kind;

void readTerms(Lexer& lexer, Operand& operand, Operand::Shape shape, std::string_view close) {
  operand.shape = shape;
  if (lexer.accept(close))
    return;
  do {
    // As in `[map, {x, y}]`.
    if (shape == Operand::Shape::Address && lexer.accept("{"))
      readTerms(lexer, operand, Operand::Shape::Group, "}");
    else
      operand.terms.push_back(readTerm(lexer));
  } while (lexer.accept(","));
  operand.shape = shape;
  lexer.expect(close);
}

void readOperand(Lexer& lexer, Operand& operand, bool inCall) {
  if (lexer.accept("[")) {
    readTerms(lexer, operand, Operand::Shape::Address, "]");
  } else if (lexer.accept("{")) {
    readTerms(lexer, operand, Operand::Shape::Group, "}");
  } else if (inCall && lexer.accept("(")) {
    readTerms(lexer, operand, Operand::Shape::List, ")");
  } else {
    operand.terms.push_back(readTerm(lexer));
  }
  if (lexer.accept("|")) {
    operand.shape = Operand::Shape::Group;
    operand.terms.push_back(readTerm(lexer));
  }
}

void readOperands(Lexer& lexer, Statement& statement) {
  const bool inCall = statement.name.starts_with("call");
  if (!lexer.at(";")) {
    do
      readOperand(lexer, statement.operands.emplace_back(), inCall);
    while (lexer.accept(","));
  }
  lexer.expect(";");
}

SourcePosition readPosition(Lexer& lexer) {
  return {readCount(lexer), static_cast<std::uint32_t>(readCount(lexer)),
          static_cast<std::uint32_t>(readCount(lexer))};
}

Kind readDirective(Lexer& lexer, Statement& statement) {
  if (lexer.accept(".loc")) {
    statement.positions = {readPosition(lexer)};
    while (lexer.accept(",")) {
      if (lexer.take() == "inlined_at")
        statement.positions.push_back(readPosition(lexer));
      else
        readTerm(lexer);
    }
    return Kind::Position;
  }
  if (lexer.accept(".pragma")) {
    lexer.skipStatement();
    return Kind::Other;
  }
  statement.declarations.clear();
  readDeclarations(lexer, statement.declarations);
  return Kind::Declarations;
}

Kind readLabelled(Lexer& lexer, Statement& statement) {
  if (lexer.accept(".branchtargets")) {
    readOperands(lexer, statement);
    return Kind::BranchTargets;
  }
  if (lexer.at(".callprototype") || lexer.at(".calltargets")) {
    lexer.skipStatement();
    return Kind::Other;
  }
  return Kind::Label;
}

Kind readAny(Lexer& lexer, Statement& statement) {
  if (lexer.at(Token::Kind::Directive))
    return readDirective(lexer, statement);
  if (lexer.accept("{"))
    return Kind::Open;
  if (lexer.accept("}"))
    return Kind::Close;
  if (lexer.accept(";"))
    return Kind::Other;
  if (lexer.accept("@"))
    statement.guard = readTerm(lexer);
  statement.name = lexer.expect(Token::Kind::Word);
  if (lexer.accept(":"))
    return readLabelled(lexer, statement);
  while (lexer.at(Token::Kind::Directive))
    statement.name += lexer.take();
  try {
    readOperands(lexer, statement);
  } catch (const Unreadable&) {
    statement.unreadable = true;
    lexer.skipStatement();
  }
  return Kind::Instruction;
}

} // namespace

void readStatement(Lexer& lexer, Statement& statement) {
  statement.unreadable = false;
  statement.guard.reset();
  statement.operands.clear();
  statement.kind = readAny(lexer, statement);
}

} // namespace cureduce::ptx
