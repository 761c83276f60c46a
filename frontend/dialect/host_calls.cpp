#include "frontend/dialect/host_calls.h"

#include "frontend/parse/declarations.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>

namespace cureduce::frontend {
namespace {

template <class Attribute>
bool isDeclaredWith(const clang::FunctionDecl& function) {
  return llvm::any_of(function.redecls(),
                      [](const clang::Decl* each) { return hasWritten<Attribute>(*each); });
}

bool isInHostsStd(const clang::FunctionDecl& function) {
  const clang::DeclContext* scope = function.getDeclContext();
  while (!scope->isTranslationUnit() && !scope->isStdNamespace())
    scope = scope->getParent();
  return scope->isStdNamespace();
}

/// nvcc has its own of these for the device.
bool isBuiltIntoNvcc(const clang::FunctionDecl& function) {
  const clang::SourceManager& sources = function.getASTContext().getSourceManager();
  const llvm::StringRef file = sources.getFilename(sources.getExpansionLoc(function.getLocation()));
  return llvm::any_of(std::array{"cmath", "cmath.h", "std_abs.h", "declares.h", "initializer_list"},
                      [&](const char* name) { return file.ends_with(name); }) ||
         llvm::is_contained({"move", "forward"}, function.getNameAsString());
}

bool isHostFunction(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (function.isImplicit() || function.isDefaulted() || function.isConsteval() ||
      function.hasAttr<clang::CUDAGlobalAttr>() || (method && method->getParent()->isLambda()))
    return false;
  if (isOwn(function))
    return !isDeclaredWith<clang::CUDADeviceAttr>(function);
  if (!function.hasAttr<clang::CUDADeviceAttr>())
    return true;
  // Clang's own headers mark std::min and std::max for the device.
  return isInHostsStd(function) && !isBuiltIntoNvcc(function) &&
         (!isDeclaredWith<clang::CUDADeviceAttr>(function) ||
          llvm::is_contained({"min", "max"}, function.getNameAsString()));
}

/// A lambda runs where the function around it does.
bool isForDeviceOnly(const clang::FunctionDecl& function) {
  if (function.hasAttr<clang::CUDAGlobalAttr>() || isDeclaredWith<clang::CUDADeviceAttr>(function))
    return !isDeclaredWith<clang::CUDAHostAttr>(function);
  const auto* outer =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(function.getParentFunctionOrMethod());
  return clang::isLambdaCallOperator(&function) && outer && isForDeviceOnly(*outer);
}

const clang::FunctionDecl* functionCalledBy(const clang::Stmt& node) {
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node))
    return call->getDirectCallee();
  const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&node);
  return construction ? construction->getConstructor() : nullptr;
}

class CallWalk {
public:
  CallWalk(const clang::FunctionDecl& kernel, bool allowsConstexpr)
      : ast_(kernel.getASTContext()), allowsConstexpr_(allowsConstexpr) {
    reach(kernel, {});
    while (!unread_.empty()) {
      current_ = unread_.pop_back_val();
      if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(current_.callee))
        for (const clang::CXXCtorInitializer* initializer : constructor->inits())
          walk(initializer->getInit());
      walk(current_.callee->getBody());
    }
  }

  std::vector<HostCall> calls;
  /// Whether one of them is an error to nvcc that --expt-relaxed-constexpr would mend.
  bool needsRelaxedConstexpr = false;

private:
  void reach(const clang::FunctionDecl& function, HostCall way) {
    if (function.hasBody(way.callee) && seen_.insert(way.callee).second)
      unread_.push_back(way);
  }

  /// Whether the current function is one whose lines the user wrote.
  bool inUsersCode() const {
    return isOwn(*current_.callee) && !current_.callee->isImplicit() &&
           !current_.callee->isDefaulted();
  }

  HostCall callOf(const clang::FunctionDecl& callee) const {
    if (!inUsersCode())
      return {current_.caller, current_.site, &callee};
    // A default argument or initialiser runs where it is used.
    const auto isDefault = [](const clang::Stmt* node) {
      return llvm::isa<clang::CXXDefaultArgExpr, clang::CXXDefaultInitExpr>(node);
    };
    auto site = llvm::find_if(path_, isDefault);
    if (site != path_.begin())
      --site;
    return {current_.callee, llvm::dyn_cast<clang::Expr>(*site), &callee};
  }

  bool isConstant() const {
    return llvm::any_of(llvm::reverse(path_), [&](const clang::Stmt* node) {
      const auto* expression = llvm::dyn_cast<clang::Expr>(node);
      return expression && !expression->isValueDependent() && expression->isEvaluatable(ast_);
    });
  }

  void visitCall(const clang::FunctionDecl& callee) {
    // What a library calls within itself differs between Clang and nvcc.
    if (!isHostFunction(callee) || (allowsConstexpr_ && callee.isConstexpr()) ||
        (!inUsersCode() && !isOwn(callee))) {
      reach(callee, callOf(callee));
    } else if (const HostCall call = callOf(callee); call.site && !isConstant()) {
      calls.push_back(call);
      needsRelaxedConstexpr |= callee.isConstexpr() && isForDeviceOnly(*current_.callee);
    }
  }

  void walk(const clang::Stmt* node) {
    if (node == nullptr ||
        llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::ConstantExpr>(
            node))
      return;
    path_.push_back(node);
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(node);
    if (const clang::FunctionDecl* callee = functionCalledBy(*node))
      visitCall(*callee);
    else if (const auto* named = name ? name->getDecl()->getAsFunction() : nullptr;
             named && !isHostFunction(*named))
      reach(*named, callOf(*named));

    if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(node))
      for (const clang::Expr* capture : lambda->capture_inits())
        walk(capture);
    else if (const auto* argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(node))
      walk(argument->getExpr());
    else if (const auto* initializer = llvm::dyn_cast<clang::CXXDefaultInitExpr>(node))
      walk(initializer->getExpr());
    else
      for (const clang::Stmt* child : node->children())
        walk(child);
    path_.pop_back();
  }

  const clang::ASTContext& ast_;
  const bool allowsConstexpr_;
  /// The function that is being read, as `callee`, and the user's last call on the way to it.
  HostCall current_;
  std::vector<const clang::Stmt*> path_;
  llvm::SmallVector<HostCall> unread_;
  llvm::DenseSet<const clang::FunctionDecl*> seen_;
};

} // namespace

std::vector<HostCall> hostCallsOf(const clang::FunctionDecl& kernel, const Compile& compile) {
  const auto has = [&](std::string_view flag) { return llvm::is_contained(compile.flags, flag); };
  // To NVRTC, a function without a mark is a device function.
  if (compile.compiler == Compiler::Nvrtc || has("--device-as-default-execution-space"))
    return {};
  CallWalk walk(kernel, has("--expt-relaxed-constexpr"));
  // nvcc refuses this source, so it was built with a flag that the case does not name.
  if (walk.needsRelaxedConstexpr && compile.compiler == Compiler::Auto)
    return CallWalk(kernel, true).calls;
  return std::move(walk.calls);
}

} // namespace cureduce::frontend
