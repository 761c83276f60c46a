// Walks the code that a function evaluates, and finds the IR that a piece of it became.
#pragma once

#include "kernel/case/source.h"

#include <clang/AST/Decl.h>
#include <llvm/IR/Function.h>

namespace cureduce::checks {

/// A statement or expression, last, after all that hold it.
using Path = llvm::ArrayRef<const clang::Stmt*>;

/// Visits operands before their operator. Skips the bodies of lambdas, unevaluated operands, and
/// the arms that a constant condition rules out.
void forEachEvaluated(const clang::ASTContext& ast, const clang::Stmt& root,
                      llvm::function_ref<void(Path)> visit);
void forEachEvaluated(const clang::FunctionDecl& function, llvm::function_ref<void(Path)> visit);

/// Unknown outside the case's source.
Location locationOf(const clang::ASTContext& ast, clang::SourceLocation location);

/// In the order of the function's text.
std::vector<llvm::Instruction*> instructionsOf(const clang::ASTContext& ast,
                                               clang::SourceRange range, llvm::Function& function);

/// The first instruction of the innermost node that left any; else the function's first.
llvm::Instruction& placeOf(const clang::ASTContext& ast, Path path, llvm::Function& function);

/// The first instruction after the function's allocas.
llvm::Instruction& entryOf(llvm::Function& function);

/// A list, so that the caller can add instructions as it goes.
template <class Kind>
std::vector<Kind*> allOf(llvm::Function& function) {
  std::vector<Kind*> found;
  for (llvm::BasicBlock& block : function)
    for (llvm::Instruction& instruction : block)
      if (auto* match = llvm::dyn_cast<Kind>(&instruction))
        found.push_back(match);
  return found;
}

} // namespace cureduce::checks
