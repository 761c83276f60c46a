#include "frontend/step_zero/flatten/expansion.h"

#include "frontend/parse/budget.h"
#include "frontend/step_zero/flatten/recorder.h"

namespace cureduce::frontend {
namespace {

class Meter : public clang::PPCallbacks {
public:
  Meter(const clang::SourceManager& sources, std::function<bool()> inLibrary)
      : sources_(sources), inLibrary_(std::move(inLibrary)) {}

  void addToken(const clang::Token& token) {
    add(1, token.isAnnotation() ? 0 : token.getLength(), token.getLocation());
  }

  /// A macro that expands to nothing yields no token, and still takes time.
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    addToken(name);
  }

  /// Before the file is read.
  void InclusionDirective(clang::SourceLocation, const clang::Token&, llvm::StringRef, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef,
                          llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind kind) override {
    if (file && kind == clang::SrcMgr::C_User &&
        std::cmp_greater(file->getSize(), limits::sourceFile.most))
      endPastLimit(limits::sourceFile, displayPath(file->getName().str()));
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile)
      add(0, sources_.getFileIDSize(file), sources_.getIncludeLoc(file));
  }

private:
  void add(std::uint64_t tokens, std::uint64_t bytes, clang::SourceLocation location) {
    if (inLibrary_())
      return;
    tokens_ += tokens;
    bytes_ += bytes;
    if (tokens_ > limits::tokens.most)
      endPastLimit(limits::tokens, describe(location));
    if (bytes_ > limits::sourceText.most)
      endPastLimit(limits::sourceText, describe(location));
  }

  std::string describe(clang::SourceLocation location) const {
    const clang::PresumedLoc place = sources_.getPresumedLoc(location);
    return place.isValid() ? fmt::format("{}:{}", displayPath(place.getFilename()), place.getLine())
                           : "the source";
  }

  const clang::SourceManager& sources_;
  const std::function<bool()> inLibrary_;
  std::uint64_t tokens_ = 0;
  std::uint64_t bytes_ = 0;
};

} // namespace

void limitExpansion(clang::Preprocessor& preprocessor, std::function<bool()> inLibrary) {
  auto meter = std::make_unique<Meter>(preprocessor.getSourceManager(), std::move(inLibrary));
  // Also the tokens of directives, and of the arguments of macros.
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher(std::bind_front(&Meter::addToken, meter.get()));
  preprocessor.addPPCallbacks(std::move(meter));
}

} // namespace cureduce::frontend
