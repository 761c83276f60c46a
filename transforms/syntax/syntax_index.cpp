#include "transforms/syntax/syntax_index.h"

#include "frontend/tokens.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cureduce::transforms {
namespace {

using namespace clang;

bool isImplicit(const Stmt& node) {
  if (const auto* self = dyn_cast<CXXThisExpr>(&node))
    return self->isImplicit();
  if (const auto* member = dyn_cast<MemberExpr>(&node)) {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    return member->getMemberLoc().isInvalid() || (field && field->isAnonymousStructOrUnion());
  }
  if (const auto* call = dyn_cast<CXXMemberCallExpr>(&node))
    return isImplicit(*call->getCallee());
  if (isa<CXXConstructExpr>(node))
    return !isa<CXXTemporaryObjectExpr>(node);
  return isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr,
             CXXDefaultArgExpr, CXXDefaultInitExpr, ImplicitValueInitExpr, OpaqueValueExpr,
             CXXStdInitializerListExpr, ParenListExpr, CXXParenListInitExpr, AttributedStmt>(node);
}

bool wrapsOneNode(const Stmt& node) {
  return isImplicit(node) && llvm::hasSingleElement(node.children());
}

bool holdsAsStatement(const Stmt& parent, const Stmt* child) {
  if (const auto* branch = dyn_cast<IfStmt>(&parent))
    return child == branch->getThen() || child == branch->getElse();
  if (const auto* loop = dyn_cast<DoStmt>(&parent))
    return child == loop->getBody();
  if (isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, SwitchCase, LabelStmt>(parent)) {
    const Stmt* last = nullptr;
    for (const Stmt* each : parent.children())
      last = each;
    return child == last;
  }
  return isa<CompoundStmt>(parent);
}

/// Lists the written nodes.
class Lister : public DynamicRecursiveASTVisitor {
public:
  explicit Lister(SyntaxIndex& index) : index_(index) {}

  bool TraverseDecl(Decl* declaration) override {
    if (!declaration || declaration->isImplicit())
      return true;
    llvm::SaveAndRestore saved(place_);
    place_.owner = declaration;
    place_.wrapper = nullptr;
    if (const auto* function = dyn_cast<FunctionDecl>(declaration))
      place_ = {.owner = function, .function = function};
    const SourceManager& sources = index_.unit.ast().getSourceManager();
    if (sources.isWrittenInMainFile(declaration->getLocation()) && seen_.insert(declaration).second)
      index_.declarations.push_back(declaration);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool TraverseStmt(Stmt* node) override {
    if (!node)
      return true;
    llvm::SaveAndRestore saved(place_);
    if (!place_.wrapper) {
      place_.wrapper = node;
      place_.isStatement = place_.parent && holdsAsStatement(*place_.parent, node);
    }
    if (list(*node))
      place_ = {.parent = node, .owner = place_.owner, .function = place_.function};
    else if (!wrapsOneNode(*node))
      place_.wrapper = nullptr;
    return traverseChildren(*node);
  }

  bool VisitTypeLoc(TypeLoc type) override {
    const std::optional<Range> range = index_.rangeOf(type.getSourceRange());
    // The declarators of `int a, b;` share one written type.
    if (range && typeRanges_.emplace(*range, type.getTypeLocClass()).second)
      index_.types.push_back(type);
    return true;
  }

  bool VisitDeclStmt(DeclStmt* statement) override {
    for (const Decl* declaration : statement->decls())
      index_.declaringStatements[declaration] = statement;
    return true;
  }

private:
  bool traverseChildren(Stmt& node) {
    // The callee of an operator is no written expression.
    if (auto* call = dyn_cast<CXXOperatorCallExpr>(&node))
      return llvm::all_of(call->arguments(), [&](Expr* each) { return TraverseStmt(each); });
    if (auto* lambda = dyn_cast<LambdaExpr>(&node))
      place_.function = lambda->getCallOperator();
    return DynamicRecursiveASTVisitor::TraverseStmt(&node);
  }

  bool list(const Stmt& node) {
    // The message of a `static_assert` is no value, and has no type.
    if (isImplicit(node) || (isa<Expr>(node) && cast<Expr>(node).getType().isNull()))
      return false;
    // A macro stands for its outermost node, and its arguments count once.
    const std::optional<Range> range = index_.rangeOf(node.getSourceRange());
    if (!range || !nodeRanges_.insert(*range).second)
      return false;

    SyntaxIndex::Node& listed = index_.nodes[&node] = place_;
    listed.range = *range;
    if (place_.parent)
      index_.nodes[place_.parent].children.push_back(&node);
    for (const Stmt* outer = place_.wrapper; outer != &node; outer = *outer->child_begin())
      index_.wrapped[outer] = &node;
    if (place_.isStatement)
      index_.statements.push_back(&node);
    if (const auto* expression = dyn_cast<Expr>(&node))
      index_.expressions.push_back(expression);
    return true;
  }

  SyntaxIndex& index_;
  /// What the next written node will be listed with.
  SyntaxIndex::Node place_;
  std::set<Range> nodeRanges_;
  std::set<std::pair<Range, TypeLoc::TypeLocClass>> typeRanges_;
  llvm::DenseSet<const Decl*> seen_;
};

std::vector<Range> directivesIn(std::string_view text, const std::vector<Range>& tokens) {
  std::vector<Range> directives;
  for (const Range token : tokens) {
    if (text[token.begin] != '#' || (!directives.empty() && directives.back().contains(token)))
      continue;
    const std::size_t end = std::min(text.find('\n', token.begin), text.size());
    directives.push_back({token.begin, static_cast<std::uint32_t>(end)});
  }
  return directives;
}

/// Leaves the declarations of the preamble unread, which is most of the time of a walk.
std::vector<Decl*> rootsOf(const ASTContext& ast) {
  const SourceManager& sources = ast.getSourceManager();
  std::vector<Decl*> roots;
  for (Decl* declaration : ast.getTranslationUnitDecl()->noload_decls())
    if (sources.isWrittenInMainFile(sources.getExpansionLoc(declaration->getLocation())))
      roots.push_back(declaration);
  return roots;
}

} // namespace

SyntaxIndex::SyntaxIndex(const Unit& unit, const Source& source)
    : unit(unit), source(source), tokens(tokensOf(source.text)),
      directives(directivesIn(source.text, tokens)) {
  const std::vector<Decl*> roots = rootsOf(unit.ast());
  Lister lister(*this);
  for (Decl* root : roots)
    lister.TraverseDecl(root);
  indexNames(*this, roots);
}

const Stmt* SyntaxIndex::written(const Stmt* node) const {
  if (!node || nodes.contains(node))
    return node;
  if (const Stmt* inner = wrapped.lookup(node))
    return inner;
  // A braced list has a second form, with conversions that the walk did not see.
  if (const auto* list = dyn_cast<InitListExpr>(node)) {
    const Stmt* other = list->isSemanticForm() ? list->getSyntacticForm() : list->getSemanticForm();
    return nodes.contains(other) ? other : nullptr;
  }
  return wrapsOneNode(*node) ? written(*node->child_begin()) : nullptr;
}

const SyntaxIndex::Node& SyntaxIndex::nodeOf(const Stmt& node) const {
  static const Node none;
  const auto found = nodes.find(written(&node));
  return found == nodes.end() ? none : found->second;
}

const SyntaxIndex::Name& SyntaxIndex::nameOf(const Decl& declaration) const {
  static const Name none;
  const auto found = names.find(nameKeyOf(declaration));
  return found == names.end() ? none : found->second;
}

std::optional<Range> SyntaxIndex::rangeOf(SourceRange tokens) const {
  const SourceManager& sources = unit.ast().getSourceManager();
  const CharSourceRange bytes = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens),
                                                         sources, unit.ast().getLangOpts());
  if (bytes.isInvalid() || !sources.isWrittenInMainFile(bytes.getBegin()))
    return std::nullopt;
  return Range{sources.getFileOffset(bytes.getBegin()), sources.getFileOffset(bytes.getEnd())};
}

} // namespace cureduce::transforms
