#include "ptx/declaration.h"

#include <bit>
#include <fmt/format.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MathExtras.h>

namespace cureduce::ptx {
namespace {

constexpr std::uint64_t maxAlignment = 1 << 16;

std::optional<StateSpace> stateSpaceNamed(std::string_view directive) {
  return llvm::StringSwitch<std::optional<StateSpace>>(directive)
      .Case(".reg", StateSpace::Register)
      .Case(".param", StateSpace::Parameter)
      .Case(".local", StateSpace::Local)
      .Case(".shared", StateSpace::Shared)
      .Case(".global", StateSpace::Global)
      .Case(".const", StateSpace::Constant)
      .Default(std::nullopt);
}

std::uint64_t readAlignment(Lexer& lexer) {
  const std::uint64_t alignment = readCount(lexer);
  if (!std::has_single_bit(alignment) || alignment > maxAlignment)
    throw Unreadable(fmt::format("an alignment of {}", alignment));
  return alignment;
}

/// All that comes before the first name. A type that the emulator lacks leaves `type.bits` 0.
Declaration readSpecifiers(Lexer& lexer) {
  const std::optional<StateSpace> space = stateSpaceNamed(lexer.peek().text);
  if (!space)
    lexer.refuse();
  lexer.take();
  Declaration declaration{.space = *space};
  std::uint64_t elements = 1;
  bool describesPointee = false;
  while (lexer.at(Token::Kind::Directive)) {
    const std::string_view name = lexer.take().substr(1);
    if (name == "align") {
      const std::uint64_t alignment = readAlignment(lexer);
      declaration.alignment = describesPointee ? declaration.alignment : alignment;
    } else if (name == "attribute") {
      lexer.skipParentheses();
    } else if (name == "v2" || name == "v4") {
      elements = name[1] - '0';
    } else if (const std::optional<ScalarType> type = scalarTypeNamed(name)) {
      declaration.type = *type;
    }
    describesPointee |= name == "ptr";
    declaration.isWide |= name == "b128";
  }
  declaration.size = declaration.type.size() * elements;
  declaration.alignment = std::max(declaration.alignment, declaration.size);
  return declaration;
}

Declaration readDeclarator(Lexer& lexer, Declaration declaration) {
  declaration.name = lexer.expect(Token::Kind::Word);
  if (lexer.accept("<")) {
    declaration.series = std::min<std::uint64_t>(readCount(lexer), UINT32_MAX);
    lexer.expect(">");
  }
  while (lexer.accept("[")) {
    const std::uint64_t count = lexer.at("]") ? 0 : readTerm(lexer).value;
    declaration.size = llvm::SaturatingMultiply(declaration.size, count);
    lexer.expect("]");
  }
  return declaration;
}

Initial readInitial(Lexer& lexer) {
  Initial initial{.term = readTerm(lexer)};
  if (initial.term.kind == Term::Kind::Integer && lexer.accept("(")) {
    initial.byte = std::countr_zero(initial.term.value) / 8 % 8;
    initial.term = readTerm(lexer);
  }
  if (initial.term.name == "generic" && lexer.accept("(")) {
    initial.generic = true;
    initial.term = readTerm(lexer);
    lexer.expect(")");
    if (lexer.at("+") || lexer.at("-"))
      initial.term.value += readTerm(lexer).value;
  }
  if (initial.byte)
    lexer.expect(")");
  return initial;
}

} // namespace

std::optional<ScalarType> scalarTypeNamed(std::string_view name) {
  using enum ScalarType::Kind;
  return llvm::StringSwitch<std::optional<ScalarType>>(name)
      .Case("pred", ScalarType{Bits, 1})
      .Cases({"b8", "u8"}, ScalarType{Bits, 8})
      .Cases({"b16", "u16"}, ScalarType{Bits, 16})
      .Cases({"b32", "u32"}, ScalarType{Bits, 32})
      .Cases({"b64", "u64"}, ScalarType{Bits, 64})
      .Case("s8", ScalarType{Signed, 8})
      .Case("s16", ScalarType{Signed, 16})
      .Case("s32", ScalarType{Signed, 32})
      .Case("s64", ScalarType{Signed, 64})
      .Case("f16", ScalarType{Half, 16})
      .Case("f16x2", ScalarType{Half, 32, true})
      .Case("bf16", ScalarType{BFloat16, 16})
      .Case("bf16x2", ScalarType{BFloat16, 32, true})
      .Case("f32", ScalarType{Float, 32})
      .Case("f64", ScalarType{Float, 64})
      .Default(std::nullopt);
}

bool atDeclaration(const Lexer& lexer) { return stateSpaceNamed(lexer.peek().text).has_value(); }

Declaration readParameter(Lexer& lexer) { return readDeclarator(lexer, readSpecifiers(lexer)); }

void readDeclarations(Lexer& lexer, std::vector<Declaration>& declarations) {
  const Declaration specifiers = readSpecifiers(lexer);
  do
    declarations.push_back(readDeclarator(lexer, specifiers));
  while (lexer.accept(","));
  if (lexer.accept("="))
    declarations.back().initialiser = lexer.skipStatement();
  else
    lexer.expect(";");
}

std::vector<Initial> readInitialiser(std::string_view text) {
  std::vector<Initial> elements;
  for (Lexer lexer(text); !lexer.at(Token::Kind::End);)
    if (!lexer.accept("{") && !lexer.accept("}") && !lexer.accept(","))
      elements.push_back(readInitial(lexer));
  return elements;
}

} // namespace cureduce::ptx
