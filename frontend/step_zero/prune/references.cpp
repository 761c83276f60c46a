#include "frontend/step_zero/prune/references.h"

#include "frontend/step_zero/prune/survey.h"

#include <clang/AST/ASTConcept.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cureduce::frontend {
namespace {

class Collector : public clang::ConstDynamicRecursiveASTVisitor {
public:
  Collector(const clang::Decl& root, Mentions& mentions, SkipsBody skipsBody)
      : root_(root), mentions_(mentions), skipsBody_(skipsBody) {
    ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(const clang::Decl* declaration) override {
    const auto* named = llvm::dyn_cast_or_null<clang::NamedDecl>(declaration);
    if (named && isMemberOfRoot(*named)) {
      if (named->isImplicit() && !llvm::isa<clang::FieldDecl>(named))
        return true;
      mentions_.members.push_back(named);
      if (isOptional(*named))
        return true;
    }
    const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration);
    if (function == nullptr || !skipsBody_(*function))
      return DynamicRecursiveASTVisitorBase::TraverseDecl(declaration);
    const llvm::SaveAndRestore unread(unread_, mentions_.unreadBodies.emplace_back(function));
    return DynamicRecursiveASTVisitorBase::TraverseDecl(declaration);
  }

  bool TraverseStmt(const clang::Stmt* statement) override {
    return (unread_ != nullptr && statement == unread_->getBody()) ||
           DynamicRecursiveASTVisitorBase::TraverseStmt(statement);
  }
  bool TraverseConstructorInitializer(const clang::CXXCtorInitializer* initializer) override {
    return unread_ != nullptr ||
           DynamicRecursiveASTVisitorBase::TraverseConstructorInitializer(initializer);
  }

  bool VisitExpr(const clang::Expr* expression) override {
    if (!expression->getType().isNull())
      VisitType(expression->getType().getTypePtr());
    return true;
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr* use) override {
    return add(use->getDecl(), use->getLocation());
  }
  bool VisitMemberExpr(const clang::MemberExpr* use) override { return add(use->getMemberDecl()); }
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr* use) override {
    return add(use->getConstructor());
  }
  bool VisitCXXNewExpr(const clang::CXXNewExpr* use) override { return add(use->getOperatorNew()); }
  bool VisitCXXDeleteExpr(const clang::CXXDeleteExpr* use) override {
    return add(use->getOperatorDelete());
  }

  /// A call in a template must still find its candidates. For an operator those are all that there
  /// are, so only the instantiations count.
  bool VisitOverloadExpr(const clang::OverloadExpr* use) override {
    if (use->getName().getCXXOverloadedOperator() != clang::OO_None)
      return true;
    // Those for the host and those of namespace std count only where there are no others.
    const auto isLastResort = [](const clang::NamedDecl* candidate) {
      return isForHost(*candidate) || candidate->getUnderlyingDecl()->isInStdNamespace();
    };
    const bool hasNoOthers = llvm::all_of(use->decls(), isLastResort);
    for (const clang::NamedDecl* candidate : use->decls())
      if (hasNoOthers || !isLastResort(candidate))
        add(candidate->getUnderlyingDecl(), use->getNameLoc());
    return true;
  }
  bool VisitCXXDependentScopeMemberExpr(const clang::CXXDependentScopeMemberExpr* use) override {
    return addDependent(use->getMember());
  }
  bool VisitDependentScopeDeclRefExpr(const clang::DependentScopeDeclRefExpr* use) override {
    return addDependent(use->getDeclName());
  }
  bool VisitUnresolvedUsingValueDecl(const clang::UnresolvedUsingValueDecl* use) override {
    return addDependent(use->getDeclName());
  }

  bool VisitAttributedStmt(const clang::AttributedStmt* statement) override {
    for (const clang::Attr* attribute : statement->getAttrs())
      TraverseAttr(attribute);
    return true;
  }

  bool VisitType(const clang::Type* type) override {
    if (const auto* alias = llvm::dyn_cast<clang::TypedefType>(type))
      add(alias->getDecl());
    return add(type->getAsTagDecl());
  }
  bool VisitTagTypeLoc(clang::TagTypeLoc type) override {
    return add(type.getDecl(), type.getNameLoc());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc type) override {
    return add(type.getDecl(), type.getNameLoc());
  }
  bool VisitUsingTypeLoc(clang::UsingTypeLoc type) override {
    return add(type.getDecl()->getTargetDecl(), type.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(clang::TemplateSpecializationTypeLoc type) override {
    return add(type.getTypePtr()->getTemplateName().getAsTemplateDecl(), type.getTemplateNameLoc());
  }
  bool VisitDeducedTemplateSpecializationTypeLoc(
      clang::DeducedTemplateSpecializationTypeLoc type) override {
    return add(type.getTypePtr()->getTemplateName().getAsTemplateDecl(), type.getTemplateNameLoc());
  }
  bool TraverseTemplateName(clang::TemplateName name) override {
    add(name.getAsTemplateDecl());
    return DynamicRecursiveASTVisitorBase::TraverseTemplateName(name);
  }
  bool VisitConceptReference(const clang::ConceptReference* use) override {
    return add(use->getNamedConcept(), use->getConceptNameLoc());
  }

  bool TraverseNestedNameSpecifierLoc(clang::NestedNameSpecifierLoc qualifier) override {
    if (const auto space = qualifier.getAsNamespaceAndPrefix();
        llvm::isa_and_present<clang::NamespaceAliasDecl>(space.Namespace))
      add(space.Namespace, qualifier.getLocalBeginLoc());
    return DynamicRecursiveASTVisitorBase::TraverseNestedNameSpecifierLoc(qualifier);
  }
  bool VisitUsingDirectiveDecl(const clang::UsingDirectiveDecl* directive) override {
    return add(directive->getNominatedNamespaceAsWritten(), directive->getIdentLocation());
  }
  bool VisitNamespaceAliasDecl(const clang::NamespaceAliasDecl* alias) override {
    return add(alias->getAliasedNamespace(), alias->getTargetNameLoc());
  }
  bool VisitUsingDecl(const clang::UsingDecl* declaration) override {
    for (const clang::UsingShadowDecl* shadow : declaration->shadows())
      if (!isForHost(*shadow))
        add(shadow->getTargetDecl(), declaration->getLocation());
    return true;
  }

private:
  bool isMemberOfRoot(const clang::NamedDecl& declaration) const {
    const auto* record = llvm::dyn_cast<clang::RecordDecl>(declaration.getLexicalDeclContext());
    return record && !record->isLambda() && !declaration.isTemplateParameter() &&
           &declaration != &root_ && declaration.getDescribedTemplate() != &root_;
  }

  bool addDependent(clang::DeclarationName name) {
    mentions_.dependentNames.push_back(name);
    return true;
  }

  bool add(const clang::NamedDecl* target, clang::SourceLocation location = {}) {
    if (target && !target->isTemplateParameter() && !target->getParentFunctionOrMethod())
      mentions_.references.push_back({target, location});
    // The call operator of a generic lambda is local, and still has instantiations to be read.
    else if (llvm::isa_and_present<clang::CXXMethodDecl>(target))
      mentions_.references.push_back({target, {}});
    return true;
  }

  const clang::Decl& root_;
  Mentions& mentions_;
  SkipsBody skipsBody_;
  const clang::FunctionDecl* unread_ = nullptr;
};

} // namespace

bool isForHost(const clang::Decl& declaration) {
  const auto* named = llvm::dyn_cast<clang::NamedDecl>(&declaration);
  const clang::Decl& target = named ? *named->getUnderlyingDecl() : declaration;
  if (const clang::FunctionDecl* function = target.getAsFunction())
    return isHostOnly(*function);
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(&target);
  return variable && variable->isStaticDataMember() && !variable->getType().isConstQualified();
}

bool isOptional(const clang::Decl& member) {
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(member.getAsFunction());
  return isForHost(member) || (method && method->getIdentifier() && !method->isVirtual() &&
                               !method->getParent()->hasAnyDependentBases());
}

Mentions mentionsIn(const clang::Decl& declaration, SkipsBody skipsBody) {
  Mentions mentions;
  Collector(declaration, mentions, skipsBody).TraverseDecl(&declaration);
  return mentions;
}

} // namespace cureduce::frontend
