// The user's code must see nvcc's macros, and the headers of the toolkit and the system must see
// Clang's. So macros are switched whenever the preprocessor passes from one to the other.
#pragma once

#include "frontend/step_zero/flatten/predefined.h"

#include <clang/Lex/Preprocessor.h>

namespace cureduce::frontend {

class MacroViews {
public:
  /// Driver flags that define what only the user's code sees.
  static std::vector<std::string> flags(const Predefined& predefined);

  MacroViews(clang::Preprocessor& preprocessor, const Predefined& predefined)
      : preprocessor_(preprocessor), predefined_(predefined) {}

  /// Call for each macro that a header of the toolkit, or else of the system, defines.
  void defined(const clang::IdentifierInfo& name, clang::MacroInfo& macro, bool byToolkit);

  void showUsersView();
  void showLibrariesView();

private:
  void show(bool toUser);
  void hideClangsSwitches();
  bool isConstant(const clang::MacroInfo& macro) const;

  clang::Preprocessor& preprocessor_;
  const Predefined& predefined_;
  /// Those that stay as they are written, as each compiler has its own expansion.
  std::vector<clang::MacroInfo*> unexpanded_;
  llvm::DenseSet<const clang::MacroInfo*> constants_;
  /// For each name that the two sides see differently, what the other side sees.
  std::map<clang::IdentifierInfo*, clang::MacroInfo*> hidden_;
  bool showsUsersView_ = false;
};

} // namespace cureduce::frontend
