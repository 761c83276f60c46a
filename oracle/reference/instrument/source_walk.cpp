#include "oracle/reference/instrument/source_walk.h"

#include "oracle/reference/locations.h"

namespace cureduce::checks {
namespace {

using Children = llvm::SmallVector<const clang::Stmt*, 4>;

std::optional<bool> constantTruth(const clang::ASTContext& ast, const clang::Expr* condition) {
  bool truth = false;
  if (condition == nullptr || !condition->EvaluateAsBooleanCondition(truth, ast))
    return std::nullopt;
  return truth;
}

const clang::Stmt* armRuledOut(const clang::ASTContext& ast, const clang::Stmt& node) {
  if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(&node))
    if (const auto truth = constantTruth(ast, branch->getCond()))
      return *truth ? branch->getElse() : branch->getThen();
  if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&node))
    if (const auto truth = constantTruth(ast, choice->getCond()))
      return *truth ? choice->getFalseExpr() : choice->getTrueExpr();
  if (const auto* logic = llvm::dyn_cast<clang::BinaryOperator>(&node))
    if (logic->isLogicalOp() &&
        constantTruth(ast, logic->getLHS()) == (logic->getOpcode() == clang::BO_LOr))
      return logic->getRHS();
  return nullptr;
}

Children evaluatedChildren(const clang::ASTContext& ast, const clang::Stmt& node) {
  if (llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(node))
    return {};
  if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(&node))
    return Children(lambda->capture_inits());
  Children children(node.children());
  llvm::erase(children, armRuledOut(ast, node));
  return children;
}

void walk(const clang::ASTContext& ast, std::vector<const clang::Stmt*>& path,
          llvm::function_ref<void(Path)> visit) {
  for (const clang::Stmt* child : evaluatedChildren(ast, *path.back()))
    if (child != nullptr) {
      path.push_back(child);
      walk(ast, path, visit);
      path.pop_back();
    }
  visit(path);
}

} // namespace

void forEachEvaluated(const clang::ASTContext& ast, const clang::Stmt& root,
                      llvm::function_ref<void(Path)> visit) {
  std::vector path = {&root};
  walk(ast, path, visit);
}

void forEachEvaluated(const clang::FunctionDecl& function, llvm::function_ref<void(Path)> visit) {
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function))
    for (const clang::CXXCtorInitializer* initializer : constructor->inits())
      forEachEvaluated(function.getASTContext(), *initializer->getInit(), visit);
  if (const clang::Stmt* body = function.getBody())
    forEachEvaluated(function.getASTContext(), *body, visit);
}

Location locationOf(const clang::ASTContext& ast, clang::SourceLocation location) {
  const clang::SourceManager& sources = ast.getSourceManager();
  if (!sources.isWrittenInMainFile(sources.getExpansionLoc(location)))
    return {};
  return {sources.getExpansionLineNumber(location), sources.getExpansionColumnNumber(location)};
}

std::vector<llvm::Instruction*> instructionsOf(const clang::ASTContext& ast,
                                               clang::SourceRange range, llvm::Function& function) {
  const Location first = locationOf(ast, range.getBegin());
  const Location last = locationOf(ast, range.getEnd());
  std::vector<llvm::Instruction*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const llvm::DebugLoc& debug = instruction.getDebugLoc();
    if (!debug || debug.getLine() == 0 || llvm::isa<llvm::PHINode>(instruction))
      continue;
    if (const Location at{debug.getLine(), debug.getCol()}; first <= at && at <= last)
      found.push_back(&instruction);
  }
  return found;
}

llvm::Instruction& placeOf(const clang::ASTContext& ast, Path path, llvm::Function& function) {
  for (const clang::Stmt* node : llvm::reverse(path))
    if (const auto found = instructionsOf(ast, node->getSourceRange(), function); !found.empty())
      return *found.front();
  return entryOf(function);
}

llvm::Instruction& entryOf(llvm::Function& function) {
  return *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

} // namespace cureduce::checks
