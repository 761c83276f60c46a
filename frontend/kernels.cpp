#include "frontend/kernels.h"

#include "frontend/parse/declarations.h"
#include "support/error.h"
#include "support/spelling.h"

namespace cureduce::frontend {
namespace {

const clang::FunctionDecl* probedFunction(clang::ASTContext& ast) {
  const clang::VarDecl* probe = probeIn(ast);
  if (!probe || probe->isInvalidDecl() || !probe->hasInit() || probe->getInit()->containsErrors())
    return nullptr;
  const clang::Expr* name = probe->getInit()->IgnoreParenCasts();
  if (const auto* address = llvm::dyn_cast<clang::UnaryOperator>(name))
    name = address->getSubExpr()->IgnoreParenCasts();
  const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(name);
  return use ? llvm::dyn_cast<clang::FunctionDecl>(use->getDecl()) : nullptr;
}

/// For a template, with its parameters: `blur<T, N>`.
std::string withPlaceholders(const clang::FunctionDecl& kernel) {
  const auto* pattern = kernel.getDescribedFunctionTemplate();
  if (!pattern)
    return nameExpression(kernel);
  std::vector<std::string> parameters;
  for (const clang::NamedDecl* parameter : *pattern->getTemplateParameters())
    parameters.push_back(parameter->getIdentifier() ? parameter->getNameAsString() : "_");
  return fmt::format("{}<{}>", nameExpression(kernel), fmt::join(parameters, ", "));
}

/// A template stands for the instances that the source makes of it, where there are any.
std::string choicesAmong(const std::vector<const clang::FunctionDecl*>& kernels) {
  std::vector<std::string> names;
  for (const clang::FunctionDecl* kernel : kernels) {
    const auto* pattern = kernel->getDescribedFunctionTemplate();
    if (pattern && !pattern->specializations().empty())
      for (const clang::FunctionDecl* instance : pattern->specializations())
        names.push_back(nameExpression(*instance));
    else
      names.push_back(withPlaceholders(*kernel));
  }
  return fmt::format("`{}`", fmt::join(names, "`, `"));
}

std::vector<const clang::FunctionDecl*> someKernels(const clang::ASTContext& ast) {
  auto kernels = kernelsIn(ast);
  if (kernels.empty())
    fail(ExitStatus::BadInput, "the source defines no kernel (a `__global__` function)");
  return kernels;
}

const clang::FunctionDecl& onlyKernel(const std::vector<const clang::FunctionDecl*>& kernels) {
  if (kernels.size() > 1)
    fail(ExitStatus::BadInput,
         "the source has {} kernels; name one with `kernel` in the case file, or with --kernel for "
         "`init`: {}",
         kernels.size(), choicesAmong(kernels));
  const auto* pattern = kernels.front()->getDescribedFunctionTemplate();
  if (!pattern)
    return *kernels.front();
  if (!llvm::hasSingleElement(pattern->specializations()) || !pattern->spec_begin()->isDefined())
    fail(ExitStatus::BadInput, "the kernel is a template; name it with `kernel`, as in {}",
         choicesAmong(kernels));
  return *pattern->spec_begin()->getDefinition();
}

} // namespace

std::vector<const clang::FunctionDecl*> kernelsIn(const clang::ASTContext& ast) {
  std::vector<const clang::FunctionDecl*> kernels;
  for (const clang::Decl* declaration : ownDeclarations(ast))
    if (const clang::FunctionDecl* function = declaration->getAsFunction();
        function && function->hasAttr<clang::CUDAGlobalAttr>() &&
        function->isThisDeclarationADefinition() && !function->getPrimaryTemplate())
      kernels.push_back(function);
  return kernels;
}

clang::PrintingPolicy spellingPolicy(const clang::ASTContext& ast) {
  clang::PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.SuppressTagKeyword = true;
  policy.FullyQualifiedName = true;
  policy.AnonymousTagLocations = false;
  return policy;
}

std::string nameExpression(const clang::NamedDecl& declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration.getNameForDiagnostic(stream, spellingPolicy(declaration.getASTContext()), true);
  return name;
}

std::string unambiguousName(const clang::FunctionDecl& kernel) {
  if (kernel.getDeclContext()->getRedeclContext()->lookup(kernel.getDeclName()).isSingleResult())
    return nameExpression(kernel);
  const clang::ASTContext& ast = kernel.getASTContext();
  const clang::QualType pointer = ast.getPointerType(kernel.getType()).getCanonicalType();
  return fmt::format("({}){}", pointer.getAsString(spellingPolicy(ast)), nameExpression(kernel));
}

const clang::VarDecl* probeIn(clang::ASTContext& ast) {
  return ast.getTranslationUnitDecl()
      ->lookup(&ast.Idents.get(probeVariable))
      .find_first<clang::VarDecl>();
}

std::string probeInclusion() { return fmt::format("\n\n#include \"{}\"\n", probeFileName); }

std::string kernelProbe(const std::string& name) {
  return name.empty() ? "" : fmt::format("static auto* const {} = {};\n", probeVariable, name);
}

void failToFindKernel(const clang::ASTContext& ast, const std::string& name) {
  const llvm::StringRef stem = llvm::StringRef(name).split('<').first.trim();
  const auto distance = [&](const clang::FunctionDecl* kernel) {
    return std::min(stem.edit_distance(nameExpression(*kernel)),
                    stem.edit_distance(kernel->getNameAsString()) + 1);
  };
  const auto kernels = someKernels(ast);
  const clang::FunctionDecl& nearest = *std::ranges::min(kernels, {}, distance);
  if (!nearestName(stem, {nameExpression(nearest), nearest.getNameAsString()}))
    fail(ExitStatus::BadInput, "the source has no kernel `{}`, only {}", name,
         choicesAmong(kernels));
  if (stem != nameExpression(nearest))
    fail(ExitStatus::BadInput, "the source has no kernel `{}`; did you mean `{}`?", name,
         nearest.getDescribedFunctionTemplate() && name.find('<') != std::string::npos
             ? nameExpression(nearest) + name.substr(name.find('<'))
             : withPlaceholders(nearest));
  if (nearest.getDescribedFunctionTemplate())
    fail(ExitStatus::BadInput, "the kernel `{}` needs template arguments that fit `{}`", name,
         withPlaceholders(nearest));
  if (stem != name)
    fail(ExitStatus::BadInput, "the kernel `{}` is not a template", stem.str());
  fail(ExitStatus::BadInput, "several kernels are named `{}`: choose one as in `{}`", name,
       unambiguousName(nearest));
}

const clang::FunctionDecl& findKernel(clang::ASTContext& ast, const std::string& name) {
  if (name.empty())
    return onlyKernel(someKernels(ast));
  const clang::FunctionDecl* function = probedFunction(ast);
  if (!function || !function->hasAttr<clang::CUDAGlobalAttr>())
    failToFindKernel(ast, name);
  // An instantiation that has errors has no body either, and the errors say more.
  if (!function->isDefined() && !function->getTemplateInstantiationPattern())
    fail(ExitStatus::BadInput, "the kernel `{}` is declared, but not defined in this source", name);
  return function->isDefined() ? *function->getDefinition() : *function;
}

} // namespace cureduce::frontend
