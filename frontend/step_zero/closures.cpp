#include "frontend/step_zero/closures.h"

#include "frontend/kernels.h"
#include "frontend/symbols.h"
#include "frontend/tokens.h"
#include "support/error.h"

#include <clang/AST/Mangle.h>

namespace cureduce::frontend {
namespace {

using clang::CXXRecordDecl;

void addLambdasIn(llvm::ArrayRef<clang::TemplateArgument> arguments,
                  std::vector<const CXXRecordDecl*>& found);

void addLambdasIn(clang::QualType type, std::vector<const CXXRecordDecl*>& found) {
  const CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
  if (const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(record))
    addLambdasIn(instance->getTemplateArgs().asArray(), found);
  if (record == nullptr || !record->isLambda() || llvm::is_contained(found, record))
    return;
  for (const clang::FieldDecl* capture : record->fields())
    addLambdasIn(capture->getType(), found);
  found.push_back(record);
}

/// Those that others capture come first.
void addLambdasIn(llvm::ArrayRef<clang::TemplateArgument> arguments,
                  std::vector<const CXXRecordDecl*>& found) {
  for (const clang::TemplateArgument& argument : arguments)
    if (argument.getKind() == clang::TemplateArgument::Type)
      addLambdasIn(argument.getAsType(), found);
    else if (argument.getKind() == clang::TemplateArgument::Pack)
      addLambdasIn(argument.getPackAsArray(), found);
}

std::vector<const CXXRecordDecl*> lambdasOf(const clang::FunctionDecl& instance) {
  std::vector<const CXXRecordDecl*> found;
  addLambdasIn(instance.getTemplateSpecializationArgs()->asArray(), found);
  return found;
}

class ClosureWriter {
public:
  ClosureWriter(Program& program, const Survey& survey, std::vector<const CXXRecordDecl*> lambdas)
      : program_(program), survey_(survey), lambdas_(std::move(lambdas)),
        policy_(spellingPolicy(survey.ast())) {
    policy_.AnonymousTagLocations = true;
    policy_.PrintAsCanonical = true;
  }

  std::string run(const clang::FunctionDecl& kernel) {
    llvm::for_each(lambdas_, [&](const CXXRecordDecl* lambda) { write(*lambda); });
    llvm::append_range(program_.words, added_);
    return printed(
        [&](llvm::raw_ostream& out) { kernel.getNameForDiagnostic(out, policy_, true); });
  }

private:
  static std::vector<std::string> namespacesAround(const CXXRecordDecl& lambda) {
    std::vector<std::string> names;
    for (const clang::DeclContext* scope = lambda.getParent(); scope != nullptr;
         scope = scope->getParent())
      if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope);
          space && !space->isAnonymousNamespace())
        names.insert(names.begin(), space->getNameAsString());
    return names;
  }

  std::string nameOf(const CXXRecordDecl& lambda) const {
    const std::size_t index = llvm::find(lambdas_, &lambda) - lambdas_.begin();
    return index == 0 ? closureName : closureName + std::to_string(index + 1);
  }

  /// Clang prints a lambda's type by its place.
  std::string printed(llvm::function_ref<void(llvm::raw_ostream&)> print) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    print(out);
    for (const CXXRecordDecl* lambda : lambdas_) {
      const std::string own =
          clang::QualType(survey_.ast().getCanonicalTagType(lambda)).getAsString(policy_);
      std::string name;
      for (const std::string& space : namespacesAround(*lambda))
        name += space + "::";
      for (std::size_t at = 0; (at = text.find(own)) != std::string::npos;)
        text.replace(at, own.size(), name + nameOf(*lambda));
    }
    return text;
  }

  void addLine(const std::string& text, const Word& place, const std::string& indent = "  ") {
    const std::size_t first = added_.size();
    llvm::append_range(added_,
                       wordsOf(text, {.indent = indent, .file = place.file, .line = place.line}));
    added_[first].gap = Word::Gap::Line;
  }

  std::string declarationOf(clang::QualType type, llvm::StringRef name) const {
    return printed([&](llvm::raw_ostream& out) { type.print(out, policy_, name); });
  }

  /// What the body names in the functions and classes around it, and does not capture.
  std::vector<std::string> surroundingsOf(const CXXRecordDecl& lambda,
                                          std::set<std::string> wanted) const {
    std::vector<std::string> lines;
    const auto addType = [&](const clang::NamedDecl& named, clang::QualType type) {
      if (wanted.erase(named.getNameAsString()) != 0)
        lines.push_back(fmt::format("typedef {};", declarationOf(type, named.getName())));
    };
    const auto addConstant = [&](const clang::NamedDecl& named, clang::QualType type,
                                 const std::string& value) {
      if (wanted.erase(named.getNameAsString()) != 0)
        lines.push_back(
            fmt::format("static constexpr {} = {};", declarationOf(type, named.getName()), value));
    };
    const auto addArguments = [&](const clang::TemplateDecl& pattern,
                                  const clang::TemplateArgumentList& arguments) {
      for (const auto& [parameter, argument] :
           llvm::zip(*pattern.getTemplateParameters(), arguments.asArray()))
        if (argument.getKind() == clang::TemplateArgument::Type)
          addType(*parameter, argument.getAsType());
        else if (argument.getKind() == clang::TemplateArgument::Integral)
          addConstant(*parameter, argument.getIntegralType(),
                      printed([&](llvm::raw_ostream& out) { argument.print(policy_, out, true); }));
    };
    for (const clang::DeclContext* scope = lambda.getParent(); !scope->isFileContext();
         scope = scope->getParent()) {
      const auto members = llvm::to_vector(scope->decls());
      for (const clang::Decl* member : llvm::reverse(members))
        if (const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(member))
          addType(*alias, alias->getUnderlyingType());
        else if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(member);
                 variable && wanted.contains(variable->getNameAsString()) &&
                 variable->getType().isConstQualified() &&
                 variable->getType()->isArithmeticType() && variable->hasInit() &&
                 !llvm::isa<clang::ParmVarDecl>(variable) && variable->evaluateValue() != nullptr)
          addConstant(*variable, variable->getType().getUnqualifiedType(), literalOf(*variable));
      if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(scope);
          function && function->getPrimaryTemplate())
        addArguments(*function->getPrimaryTemplate(), *function->getTemplateSpecializationArgs());
      if (const auto* record = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(scope))
        addArguments(*record->getSpecializedTemplate(), record->getTemplateArgs());
    }
    return lines;
  }

  std::string literalOf(const clang::VarDecl& constant) const {
    const clang::APValue& value = *constant.evaluateValue();
    return value.isFloat() ? fmt::format("{:a}", value.getFloat().convertToDouble())
                           : fmt::format("({}){}", declarationOf(constant.getType(), ""),
                                         llvm::toString(value.getInt(), 10));
  }

  void write(const CXXRecordDecl& lambda) {
    const clang::CXXMethodDecl& call = *lambda.getLambdaCallOperator();
    const std::optional<std::size_t> start = survey_.wordAt(lambda.getLocation());
    if (!start || !call.hasBody() || lambda.isGenericLambda() ||
        llvm::any_of(lambda.captures(), [](const clang::LambdaCapture& capture) {
          return capture.getCaptureKind() != clang::LCK_ByCopy;
        }))
      fail(ExitStatus::BadInput,
           "the kernel takes a lambda that is generic, lies in the toolkit, or captures "
           "`this` or a reference, which cureduce cannot turn into a struct");
    const Word place = program_.words[*start];
    const std::size_t opening = *survey_.wordAt(call.getBody()->getBeginLoc());
    const std::size_t closing = *survey_.wordAt(call.getBody()->getEndLoc());
    std::set<std::string> named;
    for (std::size_t index = opening; index < closing; ++index)
      named.insert(program_.words[index].text);

    const std::vector<std::string> spaces = namespacesAround(lambda);
    for (const std::string& space : spaces)
      addLine(fmt::format("namespace {} {{", space), place, "");
    addLine(fmt::format("struct {} {{", nameOf(lambda)), place, "");
    for (const auto [capture, field] : llvm::zip(lambda.captures(), lambda.fields())) {
      named.erase(capture.getCapturedVar()->getNameAsString());
      addLine(declarationOf(field->getType().getUnqualifiedType(),
                            capture.getCapturedVar()->getName()) +
                  ";",
              place);
    }
    // For the host, nvcc keeps a pointer to a copy after the captures. `[]` needs no copy.
    if (const auto* host = call.getAttr<clang::CUDAHostAttr>();
        host && !host->isImplicit() && !lambda.isCapturelessLambda())
      addLine("unsigned long forHost;", place);
    for (const std::string& line : surroundingsOf(lambda, named))
      addLine(line, place);
    std::vector<std::string> parameters;
    for (const clang::ParmVarDecl* parameter : call.parameters())
      parameters.push_back(declarationOf(parameter->getType(), parameter->getName()));
    addLine(fmt::format("__device__ {} operator()({}){}", declarationOf(call.getReturnType(), ""),
                        fmt::join(parameters, ", "), call.isConst() ? " const" : ""),
            place);
    added_.insert(added_.end(), program_.words.begin() + opening,
                  program_.words.begin() + closing + 1);
    addLine("};" + std::string(spaces.size(), '}'), program_.words[closing], "");
  }

  Program& program_;
  const Survey& survey_;
  const std::vector<const CXXRecordDecl*> lambdas_;
  clang::PrintingPolicy policy_;
  std::vector<Word> added_;
};

} // namespace

const clang::FunctionDecl* instanceWithLambda(const Survey& survey, const std::string& name) {
  const std::unique_ptr<clang::MangleContext> mangler(survey.ast().createMangleContext());
  const std::vector<const clang::FunctionDecl*> kernels = kernelsIn(survey.ast());
  std::vector<const clang::FunctionDecl*> found;
  for (const clang::FunctionDecl* kernel : kernels) {
    const clang::FunctionTemplateDecl* pattern = kernel->getDescribedFunctionTemplate();
    if (pattern == nullptr)
      continue;
    for (const clang::FunctionDecl* instance : pattern->specializations()) {
      if (lambdasOf(*instance).empty())
        continue;
      std::string symbol;
      llvm::raw_string_ostream out(symbol);
      mangler->mangleName({instance, clang::KernelReferenceKind::Kernel}, out);
      if (name.empty() ? kernels.size() == 1
                       : name == nameExpression(*kernel) || kernelNameOf(symbol) == name)
        found.push_back(instance);
    }
  }
  // To guess would be to judge another kernel.
  if (found.size() > 1)
    fail(ExitStatus::BadInput,
         "`{}` is launched with {} lambdas; name one launch by its symbol, as `cureduce capture` "
         "does",
         found.front()->getNameAsString(), found.size());
  return found.empty() ? nullptr : found.front();
}

std::string addClosures(Program& program, const Survey& survey, const clang::FunctionDecl& kernel) {
  return ClosureWriter(program, survey, lambdasOf(kernel)).run(kernel);
}

} // namespace cureduce::frontend
