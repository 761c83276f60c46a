#include "frontend/step_zero/prune/survey.h"

#include "frontend/dialect/leniency.h"
#include "frontend/parse/declarations.h"
#include "frontend/parse/preambles.h"
#include "frontend/parse/source_flags.h"
#include "frontend/step_zero/flatten/device_headers.h"

#include <clang/AST/ASTLambda.h>

namespace cureduce::frontend {
namespace {

class SkipHostBodies : public clang::ASTConsumer {
public:
  SkipHostBodies(Survey::HostCode hostCode, llvm::DenseSet<const clang::Decl*>& instantiated)
      : hostCode_(hostCode), instantiated_(instantiated) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (const clang::Decl* declaration : group)
      if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration))
        instantiated_.insert(function->getTemplateInstantiationPattern());
    return true;
  }

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::FunctionDecl* function = declaration->getAsFunction();
    return function && isHostOnly(*function) &&
           (hostCode_ == Survey::HostCode::Skip || !isOwn(*function));
  }

private:
  Survey::HostCode hostCode_;
  llvm::DenseSet<const clang::Decl*>& instantiated_;
};

} // namespace

class Survey::Listener : public clang::PPCallbacks {
public:
  explicit Listener(Survey& survey, const clang::SourceManager& sources)
      : survey_(survey), sources_(sources) {}

  bool FileNotFound(llvm::StringRef) override { return true; }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro,
                    clang::SourceRange, const clang::MacroArgs*) override {
    const auto [file, offset] = sources_.getDecomposedSpellingLoc(name.getLocation());
    if (file == sources_.getMainFileID())
      survey_.macroUses_.push_back(
          {survey_.wordAt(offset), macro.getMacroInfo()->getDefinitionLoc()});
  }

private:
  Survey& survey_;
  const clang::SourceManager& sources_;
};

bool isHostOnly(const clang::FunctionDecl& function) {
  return !function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAGlobalAttr>() &&
         !function.isConstexpr() && !function.isDefaulted() && !function.isDeleted() &&
         !function.isImplicit() && !llvm::isa<clang::CXXDeductionGuideDecl>(function);
}

Survey::Survey(Frontend& frontend, const Compile& compile, const Program& program,
               HostCode hostCode)
    : printed_(print(program.words, program.files)) {
  const Toolkit& toolkit = frontend.toolkit();
  const Compile plain = afterPreprocessing(compile);
  const std::string& text = source().text;
  const Library library = libraryFor(text, plain);
  // The case's own parses will then want the same preamble.
  if (library == Library::Light ||
      llvm::all_of(llvm::make_first_range(program.inclusions), isDeviceHeader)) {
    run([&] { return frontend.preambles().inputOf(commandLine(toolkit, plain, library), text); },
        hostCode);
    // An error may only mean that the source relies on a header which nvcc includes by itself.
    if (errors().empty() || library != Library::Light || !hasHostLibrary(toolkit))
      return;
  }
  const auto command = commandLine(toolkit, plain, std::max(library, Library::Host));
  run([&] { return Input(invocationOf(command), text); }, hostCode);
}

void Survey::run(const std::function<Input()>& makeInput, HostCode hostCode) {
  parse(makeInput(), hostCode);
  if (!mayCallHost(errors()))
    return;
  Input lenient = makeInput();
  acceptHostCalls(lenient);
  parse(std::move(lenient), hostCode);
}

void Survey::parse(Input input, HostCode hostCode) {
  input.invocation().getFrontendOpts().SkipFunctionBodies = true;
  input.invocation().getDiagnosticOpts().ErrorLimit = 0;
  macroUses_.clear();
  instantiated_.clear();
  parse_.emplace(std::move(input), [&](clang::CompilerInstance& compiler) {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<Listener>(*this, compiler.getSourceManager()));
    return std::make_unique<SkipHostBodies>(hostCode, instantiated_);
  });
}

bool Survey::hasIdleBody(const clang::FunctionDecl& function) const {
  return function.doesThisDeclarationHaveABody() && function.isDependentContext() &&
         isOwn(function) && !instantiated_.contains(&function) && !function.isDefaulted() &&
         !function.getQualifier() && !function.getParentFunctionOrMethod() &&
         function.getFriendObjectKind() == clang::Decl::FOK_None &&
         !clang::isLambdaCallOperator(&function) && !function.hasAttr<clang::CUDAGlobalAttr>();
}

std::optional<std::size_t> Survey::wordAt(clang::SourceLocation location) const {
  const clang::SourceManager& sources = ast().getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  return file == sources.getMainFileID() ? std::optional(wordAt(offset)) : std::nullopt;
}

} // namespace cureduce::frontend
