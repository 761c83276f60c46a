// Starts variables at zero: one at a time, those that a finding points at first, and then all.
#include "transforms/repairs/layout.h"
#include "transforms/repairs/repairs.h"
#include "transforms/repairs/sites.h"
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

/// A statement with which the block, in the shape that the case launches, clears a shared variable.
std::string clearingOf(const Subject& subject, const VarDecl& variable) {
  const Launch& launch = subject.kernelCase.launch;
  const std::string name = variable.getNameAsString();
  const bool isRow = launch.block.y == 1 && launch.block.z == 1;
  const ArrayType* array = variable.getType()->getAsArrayTypeUnsafe();
  if (isRow && array && array->getElementType()->isArithmeticType() &&
      !variable.hasExternalStorage())
    return fmt::format("for (unsigned {1} = threadIdx.x; {1} < sizeof {0} / sizeof *{0}; {1} += "
                       "blockDim.x) {0}[{1}] = 0;",
                       name, name == "i" ? "j" : "i");
  const std::string size =
      variable.hasExternalStorage() ? std::to_string(launch.sharedBytes) : "sizeof " + name;
  return fmt::format("if ({} == 0) {};",
                     isRow ? "threadIdx.x" : "threadIdx.x + threadIdx.y + threadIdx.z",
                     variable.getType()->isArithmeticType()
                         ? name + " = 0"
                         : fmt::format("memset((void*)&{}, 0, {})", name, size));
}

void initialize(const Subject& subject, const VarDecl& variable, Edit& edit) {
  const Syntax& syntax = subject.syntax;
  if (variable.hasAttr<CUDASharedAttr>())
    addAfter(syntax, *syntax.statementOf(variable),
             clearingOf(subject, variable) + "\n__syncthreads();", edit);
  else
    edit.insert(syntax.rangeOf(variable).end,
                join(variable.getType()->isArithmeticType() ? " = 0" : " = {}"));
}

/// Lower is likelier. A scalar local is reported where it is read, so it is seldom a hidden cause.
int rankOf(const Subject& subject, const VarDecl& variable, const Finding& finding) {
  const Syntax& syntax = subject.syntax;
  const Stmt* statement = statementAt(subject, finding.location);
  const std::uint32_t line =
      subject.kernelCase.source.locationOf(syntax.rangeOf(variable).end).line;
  const bool isDeclaredThere = llvm::any_of(
      finding.related, [&](const Related& place) { return place.location.line == line; });
  const bool isUsedThere = llvm::any_of(syntax.usesOf(variable), [&](const Expr* use) {
    return statementAround(syntax, *use) == statement;
  });
  if (isDeclaredThere || isUsedThere)
    return isDeclaredThere && isUsedThere ? 0 : 1;
  return variable.getType()->isScalarType() && !variable.hasAttr<CUDASharedAttr>() ? 3 : 2;
}

} // namespace

Repairs repairUninitialized(const Subject& subject, const Finding& finding) {
  constexpr std::size_t mostSingles = 8;
  std::multimap<int, const VarDecl*> ranked;
  for (const VarDecl* variable : subject.syntax.all<VarDecl>())
    if (lacksValue(*variable))
      ranked.emplace(rankOf(subject, *variable, finding), variable);
  Repairs found;
  Repair all{"start all variables at zero", finding.location};
  for (const VarDecl* variable : llvm::make_second_range(ranked)) {
    initialize(subject, *variable, all.edit);
    if (found.size() == mostSingles)
      continue;
    found.push_back({fmt::format("start `{}` at zero", variable->getNameAsString()),
                     subject.kernelCase.source.locationOf(subject.syntax.rangeOf(*variable).end)});
    initialize(subject, *variable, found.back().edit);
  }
  found.push_back(std::move(all));
  return found;
}

} // namespace cureduce::transforms::repairs
