// Makes an access of the wrong type or alignment through `memcpy` and a variable.

#include "transforms/repairs/sites.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/rewrite/statements.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

/// As a `char*`, since a compiler may take the alignment from a pointer's type.
Pieces addressOf(const Syntax& syntax, const Expr& access) {
  const auto* operation = dyn_cast<UnaryOperator>(&access);
  if (operation && operation->getOpcode() == UO_Deref)
    return join("(char*)", asOperand(codeOf(syntax, *operation->getSubExpr()->IgnoreParenCasts()),
                                     Precedence::Unary));
  return join("(char*)&", asOperand(codeOf(syntax, access), Precedence::Unary));
}

std::optional<Edit> throughMemcpy(const Syntax& syntax, const Expr& access, FreshNames& names) {
  const Stmt* statement = statementAround(syntax, access);
  const Access kind = accessOf(syntax, access);
  if (!statement || kind == Access::Address || access.getType()->isArrayType() ||
      access.refersToBitField())
    return std::nullopt;
  const std::string name = names.take("bits");
  const Pieces address = addressOf(syntax, access);
  Pieces before = join(spell(syntax, access.getType().getUnqualifiedType(), name), ";");
  if (kind != Access::Write)
    before = join(before, "memcpy(&", name, ", ", address, ", sizeof ", name, ");");
  const Pieces after = kind == Access::Read
                           ? Pieces()
                           : join("memcpy(", address, ", &", name, ", sizeof ", name, ");");
  const Range whole = syntax.statementRange(*statement);
  const Range place = syntax.rangeOf(access);
  return editOf(replaceStatement(
      syntax, *statement,
      join(before, Range{whole.begin, place.begin}, name, Range{place.end, whole.end}, after)));
}

} // namespace

Edits repairPuns(const Subject& subject) {
  FreshNames names(subject.syntax);
  llvm::SetVector<const Expr*> accesses;
  for (const Finding& finding :
       findingsOf(subject, {FindingKind::Aliasing, FindingKind::Misaligned})) {
    accesses.insert_range(accessesAt(subject, finding.location));
    for (const Related& other : finding.related)
      accesses.insert_range(accessesAt(subject, other.location));
  }
  Edits edits;
  for (const Expr* access : accesses)
    if (auto edit = throughMemcpy(subject.syntax, *access, names))
      edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::repairs
