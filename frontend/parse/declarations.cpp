#include "frontend/parse/declarations.h"

namespace cureduce::frontend {
namespace {

void collect(const clang::DeclContext& scope, std::vector<const clang::Decl*>& found) {
  for (const clang::Decl* declaration : scope.noload_decls()) {
    if (!isOwn(*declaration))
      continue;
    found.push_back(declaration);
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      collect(*llvm::cast<clang::DeclContext>(declaration), found);
  }
}

} // namespace

bool isOwn(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.isWrittenInMainFile(sources.getExpansionLoc(declaration.getLocation()));
}

std::vector<const clang::Decl*> ownDeclarations(const clang::ASTContext& ast) {
  std::vector<const clang::Decl*> found;
  collect(*ast.getTranslationUnitDecl(), found);
  return found;
}

std::vector<const clang::VarDecl*> globalsIn(const clang::ASTContext& ast) {
  std::vector<const clang::VarDecl*> globals;
  for (const clang::Decl* declaration : ownDeclarations(ast))
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        variable && variable->isThisDeclarationADefinition() && !variable->isTemplated() &&
        (hasWritten<clang::CUDADeviceAttr>(*variable) ||
         hasWritten<clang::CUDAConstantAttr>(*variable)) &&
        !variable->hasAttr<clang::CUDASharedAttr>())
      globals.push_back(variable);
  return globals;
}

} // namespace cureduce::frontend
