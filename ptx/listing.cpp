#include "ptx/listing.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce::ptx {
namespace {

const char* nextIn(const Lexer& lexer) { return lexer.peek().text.data(); }

/// Up to the lexer's next token.
std::string_view textFrom(const char* start, const Lexer& lexer) {
  return llvm::StringRef(start, nextIn(lexer) - start).rtrim();
}

void splitOperands(Lexer& lexer, Line& line) {
  const char* start = nextIn(lexer);
  for (int depth = 0; !lexer.at(Token::Kind::End); lexer.take()) {
    depth += lexer.at("(") || lexer.at("[") || lexer.at("{");
    depth -= lexer.at(")") || lexer.at("]") || lexer.at("}");
    if (!lexer.at(";") && (depth != 0 || !lexer.at(",")))
      continue;
    if (const llvm::StringRef operand = textFrom(start, lexer); !operand.trim().empty())
      line.operands.push_back(operand.ltrim());
    start = nextIn(lexer) + 1;
  }
}

void splitLine(Line& line) {
  Lexer lexer(line.text);
  if (lexer.accept("@")) {
    readTerm(lexer);
    line.guard = textFrom(line.text.begin(), lexer);
  }
  const char* start = lexer.take().data();
  while (line.isInstruction() && lexer.at(Token::Kind::Directive))
    lexer.take();
  line.name = textFrom(start, lexer);
  if (line.isInstruction() || (lexer.accept(":") && lexer.accept(".branchtargets")))
    splitOperands(lexer, line);
}

Line readLine(Lexer& lexer) {
  const char* start = nextIn(lexer);
  const bool hasName = lexer.at(Token::Kind::Word) || lexer.at("@");
  Statement statement;
  readStatement(lexer, statement);
  Line line{.kind = statement.kind,
            .text = textFrom(start, lexer),
            .declarations = std::move(statement.declarations),
            .positions = std::move(statement.positions)};
  if (hasName)
    splitLine(line);
  return line;
}

void readParameterList(Lexer& lexer, Item& item) {
  const char* start = nextIn(lexer);
  if (lexer.accept("(")) {
    while (!lexer.accept(")")) {
      const char* first = nextIn(lexer);
      const Declaration declaration = readParameter(lexer);
      item.parameters.push_back({textFrom(first, lexer), declaration});
      lexer.accept(",");
    }
  }
  item.parameterList = textFrom(start, lexer);
}

void readFunctionItem(Lexer& lexer, Item& item) {
  if (lexer.accept(".attribute"))
    lexer.skipParentheses();
  if (lexer.at("("))
    lexer.skipParentheses();
  item.name = lexer.expect(Token::Kind::Word);
  readParameterList(lexer, item);
  while (lexer.at(Token::Kind::Directive)) {
    const std::string_view directive = lexer.take();
    if (directive == ".pragma")
      lexer.skipStatement();
    while (lexer.at(Token::Kind::Number) || lexer.at(Token::Kind::Text) || lexer.at(","))
      lexer.take();
    item.tunings.push_back(textFrom(directive.begin(), lexer));
  }
  if (lexer.accept(";"))
    return;
  if (!lexer.at("{"))
    lexer.refuse();
  int depth = 0;
  do {
    const Statement::Kind kind = item.body.emplace_back(readLine(lexer)).kind;
    depth += (kind == Statement::Kind::Open) - (kind == Statement::Kind::Close);
  } while (depth > 0);
}

Item::Kind readItemInto(Lexer& lexer, Item& item) {
  using enum Item::Kind;
  while (llvm::is_contained({".extern", ".visible", ".weak", ".common"}, lexer.peek().text))
    lexer.take();
  if (const bool isKernel = lexer.accept(".entry"); isKernel || lexer.accept(".func")) {
    readFunctionItem(lexer, item);
    return isKernel ? Kernel : Function;
  }
  if (atDeclaration(lexer)) {
    readDeclarations(lexer, item.variables);
    return Variables;
  }
  if (lexer.accept(".section")) {
    lexer.take();
    lexer.skipBraces();
    return Section;
  }
  if (lexer.at(".file")) {
    lexer.skipLine();
    return File;
  }
  if (lexer.accept(".version") || lexer.accept(".target") || lexer.accept(".address_size")) {
    do
      lexer.take();
    while (lexer.accept(","));
    return Header;
  }
  if (!lexer.at(".pragma") && !lexer.at(".alias"))
    lexer.refuse();
  lexer.skipStatement();
  return Other;
}

} // namespace

std::vector<Item> readListing(std::string_view text) {
  std::vector<Item> items;
  for (Lexer lexer(text); !lexer.at(Token::Kind::End);) {
    const char* start = nextIn(lexer);
    Item& item = items.emplace_back();
    item.kind = readItemInto(lexer, item);
    item.text = textFrom(start, lexer);
  }
  return items;
}

std::vector<Line> readLines(std::string_view text) {
  std::vector<Line> lines;
  for (Lexer lexer(text); !lexer.at(Token::Kind::End);)
    lines.push_back(readLine(lexer));
  return lines;
}

llvm::SmallVector<std::string_view, 4> wordsIn(std::string_view text) {
  llvm::SmallVector<std::string_view, 4> words;
  for (Lexer lexer(text); !lexer.at(Token::Kind::End); lexer.take())
    if (lexer.at(Token::Kind::Word))
      words.push_back(lexer.peek().text);
  return words;
}

std::string plainTextOf(std::string_view text) {
  std::string plain;
  const char* end = nullptr;
  for (Lexer lexer(text); !lexer.at(Token::Kind::End);) {
    const std::string_view token = lexer.take();
    if (end != nullptr && token.data() != end)
      plain += ' ';
    plain += token;
    end = token.data() + token.size();
  }
  return plain;
}

std::size_t instructionsIn(std::string_view text) {
  std::size_t count = 0;
  for (const Item& item : readListing(text))
    count += llvm::count_if(item.body, std::mem_fn(&Line::isInstruction));
  return count;
}

} // namespace cureduce::ptx
