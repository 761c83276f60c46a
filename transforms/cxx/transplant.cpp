#include "transforms/cxx/transplant.h"

#include "transforms/cxx/templates.h"
#include "transforms/rewrite/conversions.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

/// An argument of up to this many tokens is repeated rather than given a name.
constexpr std::size_t maxRepeatedTokens = 4;

bool mayChange(const Stmt& node, const VarDecl& variable, bool onlyRead = false) {
  if (const auto* name = dyn_cast<DeclRefExpr>(&node))
    return name->getDecl() == &variable && !onlyRead && !name->getType().isConstQualified();
  const auto* cast = dyn_cast<ImplicitCastExpr>(&node);
  const bool reads =
      cast ? cast->getCastKind() == CK_LValueToRValue || cast->getType().isConstQualified()
           : onlyRead && isa<ParenExpr, MemberExpr, ConditionalOperator>(node);
  return llvm::any_of(node.children(), [&](const Stmt* child) {
    return child && mayChange(*child, variable, reads);
  });
}

bool holdsLambda(const Stmt& node) {
  return isa<LambdaExpr>(node) || llvm::any_of(node.children(), [](const Stmt* child) {
           return child && holdsLambda(*child);
         });
}

void collectMembers(const CXXRecordDecl& record, std::vector<const NamedDecl*>& members) {
  for (const Decl* declaration : record.decls()) {
    const auto* member = dyn_cast<NamedDecl>(declaration);
    if (member && member->getIdentifier() && !isa<CXXRecordDecl>(member))
      members.push_back(member);
    if (const auto* enumeration = dyn_cast<EnumDecl>(declaration);
        enumeration && !enumeration->isScoped())
      llvm::append_range(members, enumeration->enumerators());
  }
  for (const CXXBaseSpecifier& base : record.bases())
    if (const CXXRecordDecl* inherited = base.getType()->getAsCXXRecordDecl())
      collectMembers(*inherited, members);
}

enum class Belonging { Object, Class };

/// Those that a method can name with no qualifier. A lambda's captures are not among them.
std::vector<const NamedDecl*> membersSeenBy(const FunctionDecl& function, Belonging belonging) {
  std::vector<const NamedDecl*> members;
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function))
    collectMembers(*method->getParent(), members);
  std::erase_if(members, [&](const NamedDecl* member) {
    return member->isCXXInstanceMember() != (belonging == Belonging::Object);
  });
  return members;
}

} // namespace

const FunctionDecl* writtenDefinition(const Syntax& syntax, const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  const FunctionDecl* definition = (pattern ? pattern : &function)->getDefinition();
  const bool isWritten = definition && !definition->isDefaulted() && function.hasBody() &&
                         isa<CompoundStmt>(function.getBody()) &&
                         syntax.rangeOf(function.getBody()->getSourceRange());
  return isWritten ? definition : nullptr;
}

bool hidesMembers(const CXXRecordDecl& record) {
  return llvm::any_of(record.decls(), [](const Decl* member) {
    return !member->isImplicit() && !isa<AccessSpecDecl>(member) &&
           (member->getAccess() == AS_private || member->getAccess() == AS_protected);
  });
}

Transplant::Transplant(const Syntax& syntax, const FunctionDecl& callee, const Stmt& site,
                       FreshNames& names)
    : syntax_(syntax), tokens_(syntax), callee_(*callee.getDefinition()),
      written_(*writtenDefinition(syntax, callee)), site_(site), names_(names),
      text_(*syntax.rangeOf(callee.getBody()->getSourceRange())), changes_(syntax) {
  if (isa<CXXConstructorDecl>(callee))
    text_.begin = tokens_.range(tokens_.endOfCall(tokens_.at(written_.getLocation()))).end;
}

bool Transplant::bind(llvm::ArrayRef<const Expr*> arguments) {
  const FunctionDecl* caller = syntax_.functionOf(site_);
  const DeclContext* home = written_.getEnclosingNamespaceContext();
  const bool seesSameNames = home->isTranslationUnit() || (caller && home->Encloses(caller));
  if (!seesSameNames || text_.contains(syntax_.rangeOf(site_)) ||
      arguments.size() != written_.getNumParams() || !bindTemplateArguments())
    return false;
  for (const auto [parameter, argument] : llvm::zip(callee_.parameters(), arguments)) {
    const auto* byDefault = dyn_cast<CXXDefaultArgExpr>(argument);
    bindParameter(*parameter, byDefault ? *byDefault->getExpr() : *argument);
  }
  renameLocals(*callee_.getBody());
  qualifyStaticMembers();
  return true;
}

void Transplant::qualifyStaticMembers() {
  for (const NamedDecl* member : membersSeenBy(callee_, Belonging::Class)) {
    const QualType owner =
        syntax_.ast().getCanonicalTagType(cast<CXXMethodDecl>(callee_).getParent());
    if (canName(syntax_, owner, UINT32_MAX))
      changes_.rename(member->getName(), text_,
                      {join(spell(syntax_, owner), "::", member->getNameAsString())});
  }
}

bool Transplant::bindTemplateArguments() {
  const std::uint32_t offset = syntax_.rangeOf(site_).begin;
  if (const FunctionTemplateDecl* generic = written_.getDescribedFunctionTemplate();
      generic && (!callee_.getTemplateSpecializationArgs() ||
                  !substituteArguments(syntax_, *generic->getTemplateParameters(),
                                       callee_.getTemplateSpecializationArgs()->asArray(), text_,
                                       offset, changes_)))
    return false;
  const auto* record = dyn_cast<ClassTemplateSpecializationDecl>(callee_.getDeclContext());
  const auto* parameters = cast<Decl>(written_.getDeclContext())->getDescribedTemplateParams();
  if (record && parameters &&
      !substituteArguments(syntax_, *parameters, record->getTemplateInstantiationArgs().asArray(),
                           text_, offset, changes_))
    return false;
  resolveConstexprIfs(syntax_, *callee_.getBody(), changes_);
  return true;
}

void Transplant::bindParameter(const ParmVarDecl& parameter, const Expr& argument) {
  const std::string name =
      written_.getParamDecl(parameter.getFunctionScopeIndex())->getNameAsString();
  const std::size_t uses = countOf(name);
  if (uses == 0)
    return;
  const Code value = convertedCode(syntax_, argument, parameter.getType(), Substitution(syntax_));
  const Expr& spelled = *argument.IgnoreUnlessSpelledInSource();
  const bool isAlias = parameter.getType()->isReferenceType() && spelled.isLValue();
  const VarDecl* named = variableNamedBy(spelled);
  const bool isCapturable = (named && named->hasLocalStorage()) || !holdsLambda(*callee_.getBody());
  if ((isAlias || !mayChange(*callee_.getBody(), parameter)) && isCapturable &&
      canRepeat(spelled, uses)) {
    changes_.rename(name, text_, value);
    return;
  }
  const QualType type = isAlias ? parameter.getType()
                                : parameter.getType().getNonReferenceType().getUnqualifiedType();
  llvm::append_range(declarations_, declarationOf(syntax_, type, nameAtSite(name), value));
}

void Transplant::bindObject(const Expr& object) {
  std::size_t uses = countOf("this");
  for (const NamedDecl* member : membersSeenBy(callee_, Belonging::Object))
    uses += countOf(member->getName());
  const Expr& spelled = *object.IgnoreUnlessSpelledInSource();
  const auto* self = dyn_cast<CXXThisExpr>(spelled.IgnoreParenImpCasts());
  if (uses == 0 || self)
    return;
  Code code = codeOf(syntax_, object);
  QualType type = spelled.getType();
  if (type->isPointerType()) {
    code = prefixed("*", code);
    type = type->getPointeeType();
  }
  const bool isTemporary = !spelled.isLValue() && !spelled.getType()->isPointerType();
  if (!canRepeat(spelled, uses) || (isTemporary && (uses > 1 || countOf("this") > 0))) {
    const std::string name = names_.take("self");
    type = isTemporary ? type : syntax_.ast().getLValueReferenceType(type);
    llvm::append_range(declarations_, declarationOf(syntax_, type, name, code));
    code = {join(name)};
  }
  bindObject(code);
}

void Transplant::bindObject(const Code& object) {
  const Pieces operand = asOperand(object, Precedence::Postfix);
  for (const NamedDecl* member : membersSeenBy(callee_, Belonging::Object))
    changes_.rename(member->getName(), text_, {join(operand, ".", member->getNameAsString())});
  for (const int self : tokens_.unqualified("this", text_)) {
    if (tokens_[self + 1] == "->")
      changes_.replace(tokens_.range(self, self + 1), join(operand, "."));
    else if (tokens_[self - 1] == "*")
      changes_.replace(tokens_.range(self - 1, self), operand);
    else
      changes_.replace(tokens_.range(self), join("(&", operand, ")"));
  }
}

void Transplant::renameLocals(const Stmt& node) {
  if (const auto* label = dyn_cast<LabelStmt>(&node))
    nameAtSite(label->getName());
  if (const auto* statement = dyn_cast<DeclStmt>(&node))
    for (const Decl* declaration : statement->decls())
      if (const auto* named = dyn_cast<NamedDecl>(declaration); named && named->getIdentifier())
        nameAtSite(named->getNameAsString());
  for (const Stmt* child : node.children())
    if (child)
      renameLocals(*child);
}

/// Keeps the user's name unless the caller has a use for it.
std::string Transplant::nameAtSite(const std::string& name) {
  const FunctionDecl* caller = syntax_.functionOf(site_);
  while (caller && caller->getParentFunctionOrMethod())
    caller = dyn_cast<FunctionDecl>(caller->getParentFunctionOrMethod());
  const Range scope = caller ? syntax_.rangeOf(*caller) : tokens_.everything();
  const std::size_t own = scope.contains(text_) ? countOf(name) : 0;
  const bool isFree = tokens_.unqualified(name, scope).size() == own && names_.reserve(name);
  const std::string chosen = isFree ? name : names_.take(name);
  changes_.rename(name, text_, {join(chosen)});
  return chosen;
}

std::size_t Transplant::countOf(std::string_view name) const {
  return tokens_.unqualified(name, text_).size();
}

bool Transplant::canRepeat(const Expr& value, std::size_t uses) const {
  const auto* body = cast<CompoundStmt>(callee_.getBody());
  if (uses == 1 && body->size() <= 1 &&
      (body->size() == 0 || isa<ReturnStmt, Expr>(body->body_front())))
    return true;
  const Range range = syntax_.rangeOf(value.getSourceRange()).value_or(Range{});
  return !hasSideEffects(syntax_, value) &&
         (uses == 1 || syntax_.tokensIn(range).size() <= maxRepeatedTokens);
}

} // namespace cureduce::transforms::cxx
