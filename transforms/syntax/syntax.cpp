#include "transforms/syntax/syntax.h"

#include "transforms/syntax/syntax_index.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/StmtCXX.h>

namespace cureduce::transforms {
namespace {

using namespace clang;

/// Widens a range that begins or ends in a macro to the whole macro.
Range expandedRange(const Syntax& syntax, SourceRange tokens) {
  if (const std::optional<Range> range = syntax.rangeOf(tokens))
    return *range;
  return syntax.rangeOf(syntax.ast().getSourceManager().getExpansionRange(tokens).getAsRange())
      .value_or(Range{});
}

const Range* directiveHolding(const Syntax& syntax, Range token) {
  const auto found = std::ranges::find_if(
      syntax.directives(), [&](Range directive) { return directive.contains(token.begin); });
  return found == syntax.directives().end() || token.empty() ? nullptr : &*found;
}

/// Clang leaves some attributes and specifiers out of a declaration's range.
std::uint32_t startOfDeclaration(const Syntax& syntax, std::uint32_t begin) {
  for (;;) {
    const Range token = syntax.tokenBefore(begin);
    const std::string_view text = syntax.text(token);
    if (token.empty() || text == ";" || text == "{" || text == "}" || text == ":" ||
        directiveHolding(syntax, token))
      return begin;
    begin = token.begin;
  }
}

bool endsWithBlock(const Stmt& statement) {
  if (isa<CompoundStmt>(statement))
    return true;
  if (!isa<IfStmt, ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, SwitchCase, LabelStmt,
           AttributedStmt>(statement))
    return false;
  const Stmt* last = nullptr;
  for (const Stmt* child : statement.children())
    last = child;
  return endsWithBlock(*last);
}

} // namespace

Syntax::Syntax(const Unit& unit, const Source& source)
    : index_(std::make_unique<SyntaxIndex>(unit, source)) {}

Syntax::~Syntax() = default;

const Unit& Syntax::unit() const { return index_->unit; }

const FunctionDecl& Syntax::kernel() const {
  const auto& pattern = cast<FunctionDecl>(patternOf(unit().kernel()));
  return pattern.getDefinition() ? *pattern.getDefinition() : pattern;
}

const std::vector<const Stmt*>& Syntax::statements() const { return index_->statements; }
const std::vector<const Expr*>& Syntax::expressions() const { return index_->expressions; }
const std::vector<const Decl*>& Syntax::declarations() const { return index_->declarations; }
const std::vector<TypeLoc>& Syntax::types() const { return index_->types; }
const std::vector<Range>& Syntax::tokens() const { return index_->tokens; }
const std::vector<Range>& Syntax::directives() const { return index_->directives; }

std::optional<Range> Syntax::rangeOf(SourceRange tokens) const { return index_->rangeOf(tokens); }

Range Syntax::rangeOf(const Stmt& node) const {
  return written(&node) ? index_->nodeOf(node).range : expandedRange(*this, node.getSourceRange());
}

Range Syntax::rangeOf(const Decl& declaration) const {
  Range range = expandedRange(*this, declaration.getSourceRange());
  for (const Attr* attribute : declaration.attrs()) {
    const Range written = expandedRange(*this, attribute->getRange());
    if (!attribute->isInherited() && !attribute->isImplicit() && !written.empty())
      range.begin = std::min(range.begin, written.begin);
  }
  const auto* tag = dyn_cast<TagDecl>(&declaration);
  const bool standsAlone = !declaration.getLexicalDeclContext()->isFunctionOrMethod() &&
                           !declaration.isTemplateParameter() &&
                           !isa<ParmVarDecl, EnumConstantDecl, BindingDecl>(declaration) &&
                           !(tag && tag->isEmbeddedInDeclarator());
  if (standsAlone)
    range.begin = startOfDeclaration(*this, range.begin);
  return range;
}

Range Syntax::nameRangeOf(const Decl& declaration) const {
  return expandedRange(*this, declaration.getLocation());
}

Range Syntax::statementRange(const Stmt& statement) const {
  Range range = rangeOf(statement);
  const Range next = tokenAfter(range.end);
  if (text(next) == ";" && text(tokenBefore(range.end)) != ";" && !endsWithBlock(statement))
    range.end = next.end;

  if (const auto* attributed = dyn_cast_or_null<AttributedStmt>(index_->nodeOf(statement).wrapper))
    if (const Range attributes = expandedRange(*this, attributed->getAttrLoc());
        !attributes.empty())
      range.begin = std::min(range.begin, attributes.begin);
  // A copy of the range must still have its pragma at the start of a line.
  for (Range token = tokenAfter(range.begin);; token = tokenBefore(range.begin)) {
    if (const Range* pragma = directiveHolding(*this, token))
      range.begin = text({0, pragma->begin}).rfind('\n');
    else if (token.begin < range.begin || token.empty())
      return range;
  }
}

std::string_view Syntax::text(Range range) const { return index_->source.slice(range); }

std::span<const Range> Syntax::tokensIn(Range range) const {
  const auto first = std::ranges::lower_bound(tokens(), range.begin, {}, &Range::begin);
  return {first, std::ranges::lower_bound(first, tokens().end(), range.end, {}, &Range::begin)};
}

Range Syntax::tokenAfter(std::uint32_t offset) const {
  const auto found = std::ranges::lower_bound(tokens(), offset, {}, &Range::begin);
  return found == tokens().end() ? Range{offset, offset} : *found;
}

Range Syntax::tokenBefore(std::uint32_t offset) const {
  const auto found = std::ranges::upper_bound(tokens(), offset, {}, &Range::end);
  return found == tokens().begin() ? Range{offset, offset} : *std::prev(found);
}

const Stmt* Syntax::written(const Stmt* node) const { return index_->written(node); }

const Expr* Syntax::written(const Expr* node) const {
  return cast_or_null<Expr>(index_->written(node));
}

const Expr& Syntax::converted(const Expr& expression) const {
  const auto* wrapper = dyn_cast_or_null<Expr>(index_->nodeOf(expression).wrapper);
  // The parentheses of `T t(a)` in a template have no type.
  return wrapper && !isa<ParenListExpr>(wrapper) ? *wrapper : expression;
}

bool Syntax::isStatement(const Stmt& node) const { return index_->nodeOf(node).isStatement; }

const Stmt* Syntax::parentOf(const Stmt& node) const { return index_->nodeOf(node).parent; }

const std::vector<const Stmt*>& Syntax::childrenOf(const Stmt& node) const {
  return index_->nodeOf(node).children;
}

const FunctionDecl* Syntax::functionOf(const Stmt& node) const {
  return index_->nodeOf(node).function;
}

const Decl* Syntax::ownerOf(const Stmt& node) const { return index_->nodeOf(node).owner; }

const DeclStmt* Syntax::statementOf(const Decl& declaration) const {
  return index_->declaringStatements.lookup(&declaration);
}

const std::vector<const Expr*>& Syntax::usesOf(const Decl& declaration) const {
  return index_->nameOf(declaration).uses;
}

bool Syntax::isReferenced(const Decl& declaration) const {
  return index_->nameOf(declaration).referenced;
}

const std::set<Range>& Syntax::mentionsOf(const Decl& declaration) const {
  return index_->nameOf(declaration).mentions;
}

} // namespace cureduce::transforms
