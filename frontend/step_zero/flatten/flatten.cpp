#include "frontend/step_zero/flatten/flatten.h"

#include "frontend/parse/diagnostics.h"
#include "frontend/parse/file_system.h"
#include "frontend/parse/input.h"
#include "frontend/parse/invocation.h"
#include "frontend/step_zero/flatten/device_headers.h"
#include "frontend/step_zero/flatten/expansion.h"
#include "frontend/step_zero/flatten/macro_views.h"
#include "frontend/step_zero/flatten/nesting.h"
#include "frontend/step_zero/flatten/recorder.h"
#include "support/error.h"
#include "support/limits.h"

#include <clang/Frontend/FrontendAction.h>

namespace cureduce::frontend {
namespace {

/// Headers that come with the host's compiler, and hold nothing for device code.
bool isHostCompilersHeader(llvm::StringRef name) {
  return name.ends_with("intrin.h") ||
         llvm::is_contained({"arm_neon.h", "cpuid.h", "mm_malloc.h", "omp.h", "openacc.h",
                             "quadmath.h", "unwind.h"},
                            name);
}

/// Follows the preprocessor between the user's files and the libraries' headers.
class Tracker : public clang::PPCallbacks {
public:
  Tracker(clang::Preprocessor& preprocessor, const Toolkit& toolkit, const Compile& compile,
          const Predefined& predefined, Recorder& recorder)
      : preprocessor_(preprocessor), toolkit_(toolkit), compile_(compile), recorder_(recorder),
        views_(preprocessor, predefined) {}

  bool inLibrary() const { return libraryDepth_ > 0; }

  bool FileNotFound(llvm::StringRef name) override {
    return inLibrary() || isHostCompilersHeader(name);
  }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef name,
                          bool, clang::CharSourceRange, clang::OptionalFileEntryRef,
                          llvm::StringRef, llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    if (!inLibrary())
      inclusion_ = name.starts_with(builtInFolder) ? std::nullopt
                                                   : std::optional<Inclusion>({name.str(), hash});
  }

  void FileSkipped(const clang::FileEntryRef& file, const clang::Token&,
                   clang::SrcMgr::CharacteristicKind) override {
    if (!inLibrary() && inclusion_ && isDeviceHeader(inclusion_->header) &&
        file.getName().starts_with(toolkit_.includeFolder()))
      recorder_.addInclusion(inclusion_->header, inclusion_->location);
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override {
    if (reason == LexedFileChangeReason::ExitFile) {
      if (inLibrary() && --libraryDepth_ == 0)
        leaveLibrary();
    } else if (inLibrary()) {
      ++libraryDepth_;
    } else if (isLibrary(file)) {
      libraryDepth_ = 1;
      views_.showLibrariesView();
    }
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    if (inLibrary())
      views_.defined(*name.getIdentifierInfo(),
                     *preprocessor_.getMacroInfo(name.getIdentifierInfo()),
                     isInToolkit(name.getLocation()));
    else if (isUsersDefinition(name))
      usersMacros_.insert(directive->getMacroInfo());
  }

  void Defined(const clang::Token& name, const clang::MacroDefinition& macro,
               clang::SourceRange) override {
    tested(name, macro);
  }
  void Ifdef(clang::SourceLocation, const clang::Token& name,
             const clang::MacroDefinition& macro) override {
    tested(name, macro);
  }
  void Ifndef(clang::SourceLocation, const clang::Token& name,
              const clang::MacroDefinition& macro) override {
    tested(name, macro);
  }

private:
  struct Inclusion {
    std::string header;
    clang::SourceLocation location;
  };

  const clang::SourceManager& sources() const { return preprocessor_.getSourceManager(); }

  /// Clang's driver has `-D` flags of its own.
  bool isUsersDefinition(const clang::Token& name) const {
    if (sources().getFileEntryRefForID(sources().getFileID(name.getLocation())))
      return true;
    const std::string definition = "-D" + name.getIdentifierInfo()->getName().str();
    return llvm::any_of(compile_.flags,
                        [&](llvm::StringRef flag) { return flag.split('=').first == definition; });
  }

  bool isInToolkit(clang::SourceLocation location) const {
    return sources().getFilename(location).starts_with(toolkit_.includeFolder());
  }

  bool isLibrary(clang::FileID file) const {
    const clang::SourceLocation start = sources().getLocForStartOfFile(file);
    return sources().getFilename(start).starts_with(builtInFolder) || isInToolkit(start) ||
           (sources().getFileEntryRefForID(file) && sources().isInSystemHeader(start));
  }

  /// A macro of the user's that configures a toolkit header, such as __CUDA_NO_HALF_OPERATORS__.
  void tested(const clang::Token& name, const clang::MacroDefinition& definition) {
    const clang::MacroInfo* macro = definition.getMacroInfo();
    if (!inclusion_ || !macro || !macro->isObjectLike() || !isInToolkit(name.getLocation()) ||
        !usersMacros_.erase(macro))
      return;
    const std::string line = fmt::format("#define {} {}", name.getIdentifierInfo()->getName().str(),
                                         recorder_.join(macro->tokens()));
    recorder_.addDirective(Word::Kind::Define, llvm::StringRef(line).rtrim().str(),
                           inclusion_->location);
  }

  void leaveLibrary() {
    if (inclusion_)
      recorder_.addInclusion(inclusion_->header, inclusion_->location);
    views_.showUsersView();
  }

  clang::Preprocessor& preprocessor_;
  const Toolkit& toolkit_;
  const Compile& compile_;
  Recorder& recorder_;
  MacroViews views_;
  /// The last `#include` of the user's; none while the prelude is read.
  std::optional<Inclusion> inclusion_;
  unsigned libraryDepth_ = 0;
  llvm::DenseSet<const clang::MacroInfo*> usersMacros_;
};

/// Keeps the pragmas that act on device code, with their macros expanded, and drops the others.
class KeptPragma : public clang::PragmaHandler {
public:
  KeptPragma(llvm::StringRef name, const Tracker& tracker, Recorder& recorder)
      : PragmaHandler(name), tracker_(tracker), recorder_(recorder) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token& token) override {
    std::vector<clang::Token> line;
    for (; !token.isOneOf(clang::tok::eod, clang::tok::eof); preprocessor.Lex(token))
      line.push_back(token);
    if (!tracker_.inLibrary())
      recorder_.addDirective(Word::Kind::Pragma, "#pragma " + recorder_.join(line), introducer.Loc);
  }

private:
  const Tracker& tracker_;
  Recorder& recorder_;
};

/// Clang turns `-include PATH` into `#include "PATH"`, which a quote in the path would end.
void bracketPathsWithQuotes(clang::Preprocessor& preprocessor) {
  std::string lines;
  for (const llvm::StringRef line : llvm::split(preprocessor.getPredefines(), '\n')) {
    llvm::StringRef path = line;
    const bool hasQuote =
        path.consume_front("#include \"") && path.consume_back("\"") && path.contains('"');
    lines += hasQuote ? fmt::format("#include <{}>\n", path.str()) : line.str() + "\n";
  }
  preprocessor.setPredefines(std::move(lines));
}

class Flatten : public clang::PreprocessorFrontendAction {
public:
  Flatten(const Toolkit& toolkit, const Compile& compile, const Predefined& predefined,
          Program& program)
      : toolkit_(toolkit), compile_(compile), predefined_(predefined), program_(program) {}

private:
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    Recorder recorder(preprocessor, program_);
    auto owned = std::make_unique<Tracker>(preprocessor, toolkit_, compile_, predefined_, recorder);
    const Tracker& tracker = *owned;
    // The callbacks that are added last run first, and the tracker must.
    limitExpansion(preprocessor, [&] { return tracker.inLibrary(); });
    preprocessor.addPPCallbacks(std::move(owned));
    preprocessor.IgnorePragmas();
    for (const char* name : {"unroll", "nounroll", "pack", "nv_abi"})
      preprocessor.AddPragmaHandler(
          std::make_unique<KeptPragma>(name, tracker, recorder).release());

    bracketPathsWithQuotes(preprocessor);
    preprocessor.EnterMainSourceFile();
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token))
      if (!tracker.inLibrary() && !token.isAnnotation())
        recorder.addToken(token);
  }

  const Toolkit& toolkit_;
  const Compile& compile_;
  const Predefined& predefined_;
  Program& program_;
};

void checkFile(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error)
    fail(ExitStatus::BadInput, "cannot read {}: {}", path.string(), error.message());
  limits::sourceFile.enforce(size, path.string());
  const std::string name = fs::absolute(path);
  if (name.find_first_of("\r\n") != name.npos ||
      (name.find('"') != name.npos && name.find('>') != name.npos))
    fail(ExitStatus::BadInput,
         "{:?} cannot be compiled, as its path holds a line break, or both \" and >", name);
}

/// What a library's header dislikes matters only if the kernel needs it, and then shows later.
void checkErrors(const Diagnostics& diagnostics) {
  std::vector<Diagnostics::Error> errors;
  for (const Diagnostics::Error& error : diagnostics.errors())
    if (!error.inLibrary) {
      errors.push_back({.elsewhere = error.elsewhere, .message = error.message});
      if (auto& place = errors.back().elsewhere; place && fs::path(place->file).is_absolute())
        place->file = displayPath(place->file);
    }
  if (!errors.empty())
    failToCompile(errors, {});
}

} // namespace

Program flatten(const Toolkit& toolkit, const Compile& compile, const fs::path& path,
                const std::string& ending) {
  checkFile(path);
  std::vector<std::string> command =
      commandLine(toolkit, compile, hasHostLibrary(toolkit) ? Library::Host : Library::Light);
  const Predefined predefined = predefinedBy(toolkit, compile);
  llvm::append_range(command, MacroViews::flags(predefined));
  // The folders of the user's machine must not get into the result, and from there into a ticket.
  command.insert(command.end(), {"-D__FILE__=__FILE_NAME__",
                                 fmt::format("-D__BASE_FILE__={:?}", path.filename().string())});
  command.insert(command.end(), {"-ferror-limit=0", "-w", "-include", fs::absolute(path)});

  Program program{.files = {displayPath(path)}};
  Input input(invocationOf(command), ending);
  Diagnostics diagnostics;
  const auto compiler = input.makeCompiler(diagnostics);
  Flatten action(toolkit, compile, predefined, program);
  compiler->ExecuteAction(action);
  checkErrors(diagnostics);
  checkNesting(program);
  return program;
}

} // namespace cureduce::frontend
