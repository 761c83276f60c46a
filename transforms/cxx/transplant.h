// Rewrites a function's text so that it can stand where the function is called.
#pragma once

#include "transforms/rewrite/fresh_names.h"
#include "transforms/rewrite/substitution.h"

namespace cureduce::transforms::cxx {

/// The function as it is written, if the source defines it; else null.
const clang::FunctionDecl* writtenDefinition(const Syntax& syntax,
                                             const clang::FunctionDecl& function);

/// Whether it has private or protected members, which its methods cannot use from elsewhere.
bool hidesMembers(const clang::CXXRecordDecl& record);

class Transplant {
public:
  /// `callee` has a `writtenDefinition`.
  Transplant(const Syntax& syntax, const clang::FunctionDecl& callee, const clang::Stmt& site,
             FreshNames& names);

  /// Gives parameters their arguments, and locals their new names. False where the text would not
  /// compile at the site.
  bool bind(llvm::ArrayRef<const clang::Expr*> arguments);
  /// Makes members those of an object. Call it after `bind`, as parameters and locals hide members.
  void bindObject(const clang::Expr& object);
  void bindObject(const Code& object);
  /// `bind` does this too.
  void qualifyStaticMembers();

  /// Declarations of the parameters whose arguments could not take their place.
  const Pieces& declarations() const { return declarations_; }
  Substitution& changes() { return changes_; }

private:
  bool bindTemplateArguments();
  void bindParameter(const clang::ParmVarDecl& parameter, const clang::Expr& argument);
  void renameLocals(const clang::Stmt& node);
  std::string nameAtSite(const std::string& name);
  std::size_t countOf(std::string_view name) const;
  bool canRepeat(const clang::Expr& value, std::size_t uses) const;

  const Syntax& syntax_;
  TokenView tokens_;
  const clang::FunctionDecl& callee_;
  const clang::FunctionDecl& written_;
  const clang::Stmt& site_;
  FreshNames& names_;
  /// After the parameter list: a constructor's initialisers, and the body.
  Range text_;
  Substitution changes_;
  Pieces declarations_;
};

} // namespace cureduce::transforms::cxx
