#include "frontend/parse/declarations.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SetVector.h>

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

bool isChangeable(const clang::VarDecl& variable) {
  clang::QualType type = variable.getType();
  return (variable.isStaticLocal() || hasWritten<clang::CUDADeviceAttr>(variable)) &&
         variable.isThisDeclarationADefinition() && !variable.isTemplated() &&
         !variable.hasAttr<clang::CUDASharedAttr>() &&
         !hasWritten<clang::CUDAConstantAttr>(variable) && !type->isReferenceType() &&
         !type.isConstantStorage(variable.getASTContext(), true, true);
}

void collectChangeable(const clang::Decl* declaration,
                       llvm::SetVector<const clang::VarDecl*>& found) {
  const auto collectAll = [&](const auto& declarations) {
    for (const clang::Decl* inner : declarations)
      collectChangeable(inner, found);
  };
  if (!isOwn(*declaration))
    return;
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
    if (isChangeable(*variable))
      found.insert(variable);
  } else if (const auto* functions = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration)) {
    collectAll(functions->specializations());
  } else if (const auto* classes = llvm::dyn_cast<clang::ClassTemplateDecl>(declaration)) {
    collectAll(classes->specializations());
  } else if (const auto* variables = llvm::dyn_cast<clang::VarTemplateDecl>(declaration)) {
    collectAll(variables->specializations());
  } else if (const auto* scope = llvm::dyn_cast<clang::DeclContext>(declaration)) {
    collectAll(scope->noload_decls());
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

std::vector<const clang::VarDecl*> changeableVariablesIn(const clang::ASTContext& ast) {
  llvm::SetVector<const clang::VarDecl*> found;
  for (const clang::Decl* declaration : ast.getTranslationUnitDecl()->noload_decls())
    collectChangeable(declaration, found);
  return {found.begin(), found.end()};
}

const clang::FunctionDecl* writtenFormOf(const clang::FunctionDecl& function) {
  if (function.getTemplateSpecializationKindForInstantiation() == clang::TSK_ExplicitSpecialization)
    return &function;
  // The body may have been skipped, so the pattern need not be a definition.
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern(false);
  return pattern != nullptr ? pattern : &function;
}

} // namespace cureduce::frontend
