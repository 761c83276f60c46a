// Starts variables at zero: those that a finding points at, else all that have no first value.

#include "transforms/repairs/sites.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

bool lacksValue(const VarDecl& variable) {
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
  const bool isTrivial = construction && construction->getNumArgs() == 0 &&
                         construction->getConstructor()->isTrivial();
  return variable.isLocalVarDecl() && !variable.isCXXForRangeDecl() &&
         (!variable.hasInit() || isTrivial);
}

void initialize(const Subject& subject, const VarDecl& variable, Edit& edit) {
  const Syntax& syntax = subject.syntax;
  if (!variable.hasAttr<CUDASharedAttr>()) {
    edit.insert(syntax.rangeOf(variable).end,
                join(variable.getType()->isArithmeticType() ? " = 0" : " = {}"));
    return;
  }
  // Threads may all store the same value.
  const std::string name = variable.getNameAsString();
  const std::string size = variable.hasExternalStorage()
                               ? std::to_string(subject.kernelCase.launch.sharedBytes)
                               : "sizeof " + name;
  edit.insert(syntax.statementRange(*syntax.statementOf(variable)).end,
              join(fmt::format("memset((void*)&{}, 0, {}); __syncthreads();", name, size)));
}

bool isPointedAt(const Subject& subject, const VarDecl& variable, const Finding& finding) {
  const Syntax& syntax = subject.syntax;
  const Stmt* statement = statementAt(subject, finding.location);
  const std::uint32_t line =
      subject.kernelCase.source.locationOf(syntax.rangeOf(variable).end).line;
  return llvm::any_of(finding.related,
                      [&](const Related& place) { return place.location.line == line; }) ||
         llvm::any_of(syntax.usesOf(variable),
                      [&](const Expr* use) { return statementAround(syntax, *use) == statement; });
}

} // namespace

Edits repairUninitialized(const Subject& subject) {
  const std::vector<Finding> findings = findingsOf(subject, {FindingKind::Uninitialized});
  Edits edits;
  Edit all;
  for (const VarDecl* variable : subject.syntax.all<VarDecl>()) {
    if (findings.empty() || !lacksValue(*variable))
      continue;
    initialize(subject, *variable, all);
    if (llvm::any_of(findings, [&](const Finding& finding) {
          return isPointedAt(subject, *variable, finding);
        }))
      initialize(subject, *variable, edits.emplace_back());
  }
  addOnce(edits, all);
  return edits;
}

} // namespace cureduce::transforms::repairs
