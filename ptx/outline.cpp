#include "ptx/outline.h"

#include <llvm/Support/MathExtras.h>

namespace cureduce::ptx {
namespace {

std::vector<Declaration> readParameters(Lexer& lexer) {
  std::vector<Declaration> parameters;
  if (!lexer.accept("(") || lexer.accept(")"))
    return parameters;
  do
    parameters.push_back(readParameter(lexer));
  while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

/// A directive between a function's parameters and its body, such as `.maxntid 256, 1, 1`.
void readTuning(Lexer& lexer, FunctionOutline& function) {
  const std::string_view directive = lexer.take();
  if (directive == ".pragma") {
    lexer.skipStatement();
    return;
  }
  std::vector<std::uint64_t> numbers;
  std::uint64_t product = 1;
  while (lexer.at(Token::Kind::Number) || lexer.at(Token::Kind::Text)) {
    if (lexer.at(Token::Kind::Text))
      lexer.take();
    else
      product = llvm::SaturatingMultiply(product, numbers.emplace_back(readCount(lexer)));
    lexer.accept(",");
  }
  if (directive == ".maxntid" || directive == ".reqntid")
    function.maxThreads = product;
  if (directive == ".reqnctapercluster")
    function.cluster = std::move(numbers);
}

void readFunction(Lexer& lexer, Outline& outline) {
  if (lexer.accept(".attribute"))
    lexer.skipParentheses();
  FunctionOutline function{.results = readParameters(lexer)};
  const std::string_view name = lexer.expect(Token::Kind::Word);
  function.parameters = readParameters(lexer);
  while (lexer.at(Token::Kind::Directive))
    readTuning(lexer, function);
  if (!lexer.accept(";"))
    function.body = lexer.skipBraces();
  if (FunctionOutline& known = outline.functions[name]; known.body.empty())
    known = std::move(function);
}

void readVariables(Lexer& lexer, bool external, Outline& outline) {
  std::vector<Declaration> variables;
  readDeclarations(lexer, variables);
  for (Declaration& variable : variables) {
    variable.external = external;
    if (!external || !outline.variables.contains(variable.name))
      outline.variables[variable.name] = variable;
  }
}

void readFile(Lexer& lexer, Outline& outline) {
  const std::uint64_t number = readCount(lexer);
  const llvm::StringRef rest = lexer.skipLine();
  if (rest.contains("\"kernel.cu\"") || rest.contains("/kernel.cu\""))
    outline.mainFiles.push_back(number);
}

void readAlias(Lexer& lexer, Outline& outline) {
  const std::string_view alias = lexer.expect(Token::Kind::Word);
  lexer.expect(",");
  outline.functions[alias] = outline.functions.lookup(lexer.expect(Token::Kind::Word));
  lexer.expect(";");
}

void readItem(Lexer& lexer, Outline& outline) {
  const bool external = lexer.accept(".extern");
  if (lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common"))
    return;
  if (lexer.accept(".entry") || lexer.accept(".func")) {
    readFunction(lexer, outline);
  } else if (atDeclaration(lexer)) {
    readVariables(lexer, external, outline);
  } else if (lexer.accept(".file")) {
    readFile(lexer, outline);
  } else if (lexer.accept(".alias")) {
    readAlias(lexer, outline);
  } else if (lexer.accept(".section")) {
    lexer.take();
    lexer.skipBraces();
  } else if (lexer.accept(".address_size")) {
    if (readCount(lexer) != 64)
      throw Unreadable("PTX whose addresses do not have 64 bits");
  } else if (lexer.at(".version") || lexer.at(".target")) {
    lexer.skipLine();
  } else {
    lexer.expect(".pragma");
    lexer.skipStatement();
  }
}

} // namespace

Outline readOutline(std::string_view text) {
  Outline outline;
  for (Lexer lexer(text); !lexer.at(Token::Kind::End);)
    readItem(lexer, outline);
  return outline;
}

} // namespace cureduce::ptx
