// Finds what each name in the source refers to, also by way of instantiations.
#include "transforms/syntax/syntax_index.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace cureduce::transforms {
namespace {

using namespace clang;

class NameFinder : public DynamicRecursiveASTVisitor {
public:
  explicit NameFinder(SyntaxIndex& index) : index_(index) {
    ShouldVisitTemplateInstantiations = true;
    for (const Expr* expression : index.expressions)
      byRange_[index.nodeOf(*expression).range] = expression;
  }

  bool VisitDeclRefExpr(DeclRefExpr* name) override {
    note(name->getFoundDecl(), name->getLocation());
    return use(name->getDecl(), *name, name->getLocation());
  }
  bool VisitMemberExpr(MemberExpr* member) override {
    return use(member->getMemberDecl(), *member, member->getMemberLoc());
  }
  bool VisitOverloadExpr(OverloadExpr* name) override {
    for (const NamedDecl* candidate : name->decls())
      use(candidate->getUnderlyingDecl(), *name, name->getNameLoc());
    return true;
  }
  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr* call) override {
    return use(call->getCalleeDecl(), *call, {});
  }
  bool VisitCXXConstructExpr(CXXConstructExpr* construction) override {
    return note(construction->getConstructor(), {});
  }
  bool VisitCXXForRangeStmt(CXXForRangeStmt* loop) override {
    for (Stmt* implicit : std::initializer_list<Stmt*>{loop->getBeginStmt(), loop->getEndStmt(),
                                                       loop->getCond(), loop->getInc()})
      traverseImplicit(implicit);
    return TraverseStmt(loop->getLoopVariable()->getInit());
  }
  bool VisitSizeOfPackExpr(SizeOfPackExpr* size) override {
    return note(size->getPack(), size->getPackLoc());
  }
  bool VisitGotoStmt(GotoStmt* jump) override {
    return note(jump->getLabel(), jump->getLabelLoc());
  }
  bool VisitDesignatedInitExpr(DesignatedInitExpr* initializer) override {
    for (const DesignatedInitExpr::Designator& designator : initializer->designators())
      if (designator.isFieldDesignator())
        note(designator.getFieldDecl(), designator.getFieldLoc());
    return true;
  }
  bool TraverseConstructorInitializer(CXXCtorInitializer* initializer) override {
    if (initializer->isWritten())
      note(initializer->getAnyMember(), initializer->getMemberLocation());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(initializer);
  }

  bool VisitTagTypeLoc(TagTypeLoc type) override {
    return type.isDefinition() || note(type.getDecl(), type.getNameLoc());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override {
    return note(type.getDecl(), type.getNameLoc());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc type) override {
    note(type.getDecl()->getTargetDecl(), type.getNameLoc());
    return note(type.getDecl(), type.getNameLoc());
  }
  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc type) override {
    return note(type.getDecl(), type.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    return note(type.getTypePtr()->getTemplateName().getAsTemplateDecl(),
                type.getTemplateNameLoc());
  }
  bool TraverseTemplateName(TemplateName name) override {
    note(name.getAsTemplateDecl(), {});
    return DynamicRecursiveASTVisitor::TraverseTemplateName(name);
  }
  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc qualifier) override {
    if (qualifier &&
        qualifier.getNestedNameSpecifier().getKind() == NestedNameSpecifier::Kind::Namespace)
      note(qualifier.castAsNamespaceAndPrefix().Namespace, qualifier.getLocalBeginLoc());
    return DynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(qualifier);
  }

  bool VisitClassTemplateSpecializationDecl(ClassTemplateSpecializationDecl* special) override {
    return !special->isExplicitSpecialization() ||
           note(special->getSpecializedTemplate(), special->getLocation());
  }
  bool VisitUsingDirectiveDecl(UsingDirectiveDecl* directive) override {
    return note(directive->getNominatedNamespaceAsWritten(), directive->getIdentLocation());
  }
  bool VisitNamespaceAliasDecl(NamespaceAliasDecl* alias) override {
    return note(alias->getAliasedNamespace(), alias->getTargetNameLoc());
  }
  bool VisitUsingDecl(UsingDecl* declaration) override {
    for (const UsingShadowDecl* shadow : declaration->shadows())
      note(shadow->getTargetDecl(), declaration->getLocation());
    return true;
  }

private:
  void traverseImplicit(Stmt* node) {
    if (auto* statement = dyn_cast_or_null<DeclStmt>(node))
      node = cast<VarDecl>(statement->getSingleDecl())->getInit();
    TraverseStmt(node);
  }

  bool note(const Decl* declaration, SourceLocation token) {
    if (!declaration)
      return true;
    SyntaxIndex::Name& name = index_.names[nameKeyOf(*declaration)];
    name.referenced = true;
    const auto* named = dyn_cast<NamedDecl>(declaration);
    const std::optional<Range> range = index_.rangeOf(token);
    if (range && named && named->getIdentifier() &&
        index_.source.slice(*range) == std::string_view(named->getName()))
      name.mentions.insert(*range);
    return true;
  }

  bool use(const Decl* declaration, const Expr& expression, SourceLocation token) {
    note(declaration, token);
    const std::optional<Range> range = index_.rangeOf(expression.getSourceRange());
    if (!declaration || !range || !byRange_.contains(*range))
      return true;
    // An implicit conversion, or the way into an anonymous union, has the range of its operand.
    if (isa<CXXConversionDecl>(declaration) && token.isInvalid())
      return true;
    const SourceLocation key = nameKeyOf(*declaration);
    if (recorded_.emplace(key, *range).second)
      index_.names[key].uses.push_back(byRange_.at(*range));
    return true;
  }

  SyntaxIndex& index_;
  std::map<Range, const Expr*> byRange_;
  std::set<std::pair<SourceLocation, Range>> recorded_;
};

} // namespace

const Decl& patternOf(const Decl& declaration) {
  const Decl* pattern = nullptr;
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration))
    pattern = function->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  else if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration))
    pattern = record->getTemplateInstantiationPattern();
  else if (const auto* variable = dyn_cast<VarDecl>(&declaration))
    pattern = variable->getTemplateInstantiationPattern();
  return pattern ? *pattern : declaration;
}

SourceLocation nameKeyOf(const Decl& declaration) {
  return patternOf(declaration).getCanonicalDecl()->getLocation();
}

void indexNames(SyntaxIndex& index, const std::vector<Decl*>& roots) {
  NameFinder finder(index);
  for (Decl* root : roots)
    finder.TraverseDecl(root);
  for (auto& [key, name] : index.names)
    std::ranges::sort(name.uses, {}, [&](const Expr* use) { return index.nodeOf(*use).range; });
}

} // namespace cureduce::transforms
