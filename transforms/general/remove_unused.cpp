// Removes, in one edit, every declaration that nothing needs, those that only they needed, and the
// stores to locals that nothing reads.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/culprit.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

class Sweep {
public:
  explicit Sweep(const Subject& subject) : subject_(subject), syntax_(subject.syntax) {}

  Edit run() && {
    // Uses follow declarations, so going backwards finds most of them in the first round.
    for (std::size_t before = -1; std::exchange(before, unused_.size()) != unused_.size();)
      for (const Decl* declaration : llvm::reverse(syntax_.declarations()))
        if (!llvm::is_contained(unused_, declaration) && mayGo(*declaration))
          sweep(*declaration);

    Edit edit = removeDeclarations(syntax_, unused_);
    for (const Stmt* store : deadStores_)
      edit.replacements.push_back(removeStatement(syntax_, *store));
    dropCovered(edit.replacements);
    for (const Decl* declaration : unused_)
      if (isKernelParameter(syntax_, *declaration))
        dropArgument(subject_, cast<ParmVarDecl>(*declaration), edit);
    return edit;
  }

private:
  bool mayGo(const Decl& declaration) const {
    if (const auto* parameter = dyn_cast<ParmVarDecl>(&declaration))
      return isKernelParameter(syntax_, *parameter) && !isPinned(subject_, *parameter);
    const auto* method = dyn_cast<CXXMethodDecl>(&declaration);
    const bool servesUnnamed =
        (method && method->isVirtual()) ||
        isa<CXXConstructorDecl, CXXDestructorDecl, ClassTemplateSpecializationDecl, UsingDecl,
            UsingDirectiveDecl>(declaration);
    if (servesUnnamed ||
        (syntax_.isReferenced(declaration) && syntax_.mentionsOf(declaration).empty() &&
         syntax_.usesOf(declaration).empty()))
      return false;
    const auto* variable = dyn_cast<VarDecl>(&declaration);
    if (variable && variable->hasInit() && hasSideEffects(syntax_, *variable->getInit()))
      return false;
    return isOptional(subject_, declaration);
  }

  void sweep(const Decl& declaration) {
    std::vector<Range> going;
    for (const Decl* each : declaration.redecls())
      going.push_back(ownRangeOf(*each));
    std::vector<const Stmt*> stores;
    for (const Expr* use : syntax_.usesOf(declaration))
      if (const Stmt* store = deadStoreAt(*use)) {
        stores.push_back(store);
        going.push_back(syntax_.rangeOf(*store));
      }
    const auto isGone = [&](Range range) {
      const auto holds = [&](Range outer) { return outer.contains(range); };
      return std::ranges::any_of(going, holds) || std::ranges::any_of(gone_, holds);
    };
    const auto isGoneUse = [&](const Expr* use) { return isGone(syntax_.rangeOf(*use)); };
    if (!std::ranges::all_of(syntax_.mentionsOf(declaration), isGone) ||
        !std::ranges::all_of(syntax_.usesOf(declaration), isGoneUse))
      return;
    unused_.push_back(&declaration);
    llvm::append_range(deadStores_, stores);
    llvm::append_range(gone_, going);
  }

  /// The type of `T a, b;` stays as long as one of them does.
  Range ownRangeOf(const Decl& declaration) const {
    Range range = syntax_.rangeOf(declaration);
    const auto staysBeside = [&](const Decl* other) {
      return other != &declaration && !llvm::is_contained(unused_, other);
    };
    if (std::ranges::any_of(groupOf(syntax_, declaration), staysBeside))
      range.begin = syntax_.nameRangeOf(declaration).begin;
    return range;
  }

  /// The statement that does nothing but store to the local that `use` names; else null.
  const Stmt* deadStoreAt(const Expr& use) const {
    const VarDecl* variable = variableNamedBy(use);
    const Expr& target = wholeAccess(syntax_, use);
    if (!variable || !variable->isLocalVarDecl() || variable->getType()->isReferenceType() ||
        (variable->getType()->isPointerType() && &target != &use))
      return nullptr;
    const Access access = accessOf(syntax_, target);
    const Stmt* store = syntax_.parentOf(target);
    if ((access != Access::Write && access != Access::Update) || isa<AsmStmt>(store) ||
        !syntax_.isStatement(*store) || holdsCulprit(subject_, *store))
      return nullptr;
    const auto hasEffects = [&](const Stmt* part) { return hasSideEffects(syntax_, *part); };
    return std::ranges::any_of(syntax_.childrenOf(*store), hasEffects) ? nullptr : store;
  }

  const Subject& subject_;
  const Syntax& syntax_;
  std::vector<const Decl*> unused_;
  std::vector<const Stmt*> deadStores_;
  std::vector<Range> gone_;
};

} // namespace

Edits removeUnused(const Subject& subject) { return unlessEmpty(Sweep(subject).run()); }

} // namespace cureduce::transforms::general
