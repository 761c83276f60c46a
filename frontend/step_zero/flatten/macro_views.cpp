#include "frontend/step_zero/flatten/macro_views.h"

namespace cureduce::frontend {
namespace {

constexpr llvm::StringLiteral usersPrefix = "__cureduce_users_";

bool mentions(const clang::MacroInfo& macro, llvm::StringRef name) {
  return llvm::any_of(macro.tokens(), [&](const clang::Token& token) {
    return token.is(clang::tok::identifier) && token.getIdentifierInfo()->getName() == name;
  });
}

} // namespace

std::vector<std::string> MacroViews::flags(const Predefined& predefined) {
  std::vector<std::string> flags;
  for (const auto& [name, body] : predefined.macros)
    if (!body.empty())
      flags.push_back(("-D" + usersPrefix + name + "=" + body).str());
  return flags;
}

void MacroViews::defined(const clang::IdentifierInfo& name, clang::MacroInfo& macro,
                         bool byToolkit) {
  // As with CUDA_VERSION, which the user sees only from the real <cuda.h>.
  if (byToolkit)
    hidden_.erase(preprocessor_.getIdentifierInfo(name.getName()));
  // With NDEBUG, `assert` must vanish now, as that flag is used up.
  const bool isBuiltIntoNvrtc = name.isStr("NULL") || name.isStr("offsetof") ||
                                (name.isStr("assert") && mentions(macro, "__assert_fail"));
  if (isBuiltIntoNvrtc || (byToolkit && !isConstant(macro)))
    unexpanded_.push_back(&macro);
  else
    constants_.insert(&macro);
}

/// Such as CUDART_VERSION, which conditionals need the value of.
bool MacroViews::isConstant(const clang::MacroInfo& macro) const {
  return !macro.tokens_empty() && llvm::all_of(macro.tokens(), [&](const clang::Token& token) {
    const clang::IdentifierInfo* name = token.getIdentifierInfo();
    return !name || macro.getParameterNum(name) >= 0 ||
           constants_.contains(preprocessor_.getMacroInfo(name));
  });
}

void MacroViews::showUsersView() {
  if (hidden_.empty()) {
    if (predefined_.knowsHost)
      hideClangsSwitches();
    for (const std::string& name : llvm::make_first_range(predefined_.macros))
      hidden_[preprocessor_.getIdentifierInfo(name)] =
          preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(usersPrefix.str() + name));
  }
  show(true);
}

/// Such as `__STRICT_ANSI__`. The user's code sees those of the host compiler.
void MacroViews::hideClangsSwitches() {
  for (const clang::IdentifierInfo* name : llvm::make_first_range(preprocessor_.macros()))
    if (const clang::MacroInfo* macro = preprocessor_.getMacroInfo(name);
        macro && macro->getNumTokens() == 1 &&
        preprocessor_.getSourceManager().isWrittenInBuiltinFile(macro->getDefinitionLoc()) &&
        preprocessor_.getSpelling(macro->tokens().front()) == "1")
      hidden_[preprocessor_.getIdentifierInfo(name->getName())] = nullptr;
}

void MacroViews::showLibrariesView() { show(false); }

void MacroViews::show(bool toUser) {
  if (std::exchange(showsUsersView_, toUser) == toUser)
    return;
  for (clang::MacroInfo* macro : unexpanded_) {
    if (toUser && macro->isEnabled())
      macro->DisableMacro();
    else if (!toUser && !macro->isEnabled())
      macro->EnableMacro();
  }
  for (auto& [name, other] : hidden_) {
    clang::MacroInfo* const shown = std::exchange(other, preprocessor_.getMacroInfo(name));
    if (shown)
      preprocessor_.appendDefMacroDirective(name, shown);
    else
      name->setHasMacroDefinition(false);
  }
}

} // namespace cureduce::frontend
