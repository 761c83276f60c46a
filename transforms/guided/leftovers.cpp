#include "transforms/guided/leftovers.h"

#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/removal.h"

#include <clang/AST/DeclTemplate.h>

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

void erase(llvm::BitVector& left, const std::vector<Replacement>& replacements) {
  for (const Replacement& replacement : replacements)
    left.reset(replacement.range.begin, replacement.range.end);
}

/// Whether every use of it is one that `Syntax` lists.
bool isUsedOnlyByName(const Subject& subject, const NamedDecl& declaration) {
  const Syntax& syntax = subject.syntax;
  if (const auto* parameter = dyn_cast<ParmVarDecl>(&declaration))
    return isKernelParameter(syntax, *parameter) && !isPinned(subject, *parameter);
  if (declaration.getParentFunctionOrMethod() != nullptr || declaration.getDeclName().isEmpty() ||
      declaration.getCanonicalDecl() == syntax.kernel().getCanonicalDecl() ||
      llvm::StringRef(subject.kernelCase.kernel).contains(declaration.getNameAsString()))
    return false;
  // A library template may call a member that the source never names.
  if (declaration.isCXXClassMember() && !syntax.isReferenced(declaration))
    return false;
  if (const auto* method = dyn_cast<CXXMethodDecl>(&declaration))
    return !method->isVirtual() &&
           !isa<CXXConstructorDecl, CXXDestructorDecl, CXXConversionDecl>(method);
  return isa<FunctionDecl, CXXRecordDecl, TypedefNameDecl, VarDecl>(declaration);
}

bool isUnused(const Syntax& syntax, const Decl& declaration, const llvm::BitVector& left) {
  const Range own = syntax.rangeOf(declaration);
  const auto isGone = [&](Range use) { return own.contains(use) || !left[use.begin]; };
  return llvm::all_of(syntax.mentionsOf(declaration), isGone) &&
         llvm::all_of(syntax.usesOf(declaration),
                      [&](const Expr* use) { return isGone(syntax.rangeOf(*use)); });
}

} // namespace

llvm::BitVector tokensLeft(const Subject& subject, const Edit& edit) {
  llvm::BitVector left(subject.kernelCase.source.text.size() + 1);
  const auto restore = [&](std::span<const Range> tokens) {
    for (const Range token : tokens)
      left.set(token.begin);
  };
  restore(subject.syntax.tokens());
  std::multimap<std::uint32_t, const Replacement*, std::greater<>> outerFirst;
  for (const Replacement& replacement : edit.replacements)
    outerFirst.emplace(replacement.range.size(), &replacement);
  for (const auto& [size, replacement] : outerFirst) {
    const Range range = replacement->range;
    const bool vanishes = size != 0 && left.find_first_in(range.begin, range.end) < 0;
    left.reset(range.begin, range.end);
    for (const Piece& piece : replacement->pieces)
      if (const auto* copied = std::get_if<Range>(&piece); copied != nullptr && !vanishes)
        restore(subject.syntax.tokensIn(*copied));
  }
  return left;
}

void removeLeftovers(const Subject& subject, Edit& edit) {
  std::vector<const Decl*> used;
  for (const NamedDecl* declaration : subject.syntax.all<NamedDecl>())
    if (isUsedOnlyByName(subject, *declaration))
      used.push_back(declaration);

  llvm::BitVector left = tokensLeft(subject, edit);
  std::vector<const Decl*> unused;
  Edit removal;
  const auto moveIfUnused = [&](const Decl* declaration) {
    if (!isUnused(subject.syntax, *declaration, left))
      return false;
    unused.push_back(declaration);
    return true;
  };
  while (std::erase_if(used, moveIfUnused) != 0) {
    removal = removeDeclarations(subject.syntax, unused);
    erase(left, removal.replacements);
  }
  llvm::append_range(edit.replacements, removal.replacements);
  for (const Decl* declaration : unused)
    if (const auto* parameter = dyn_cast<ParmVarDecl>(declaration))
      dropArgument(subject, *parameter, edit);
}

} // namespace cureduce::transforms::guided
