#include "frontend/step_zero/toolkit_headers.h"

#include "kernel/files.h"

#include <llvm/Support/Regex.h>

namespace cureduce::frontend {
namespace {

/// Whether it stands by itself, and has no host code that NVRTC would refuse.
bool isForDevice(llvm::StringRef header) {
  static const llvm::Regex pattern(
      "^(cuda_(fp|bf)[0-9]+|cuda_pipeline.*|cuda_awbarrier.*|cuComplex|curand_kernel|mma|"
      "math_constants|cooperative_groups(/[^/]+)?)\\.h$|"
      "^cub/((block|warp|thread|iterator)/[^/]+|util_(type|ptx|math|arch))\\.cuh$|"
      "^thrust/(complex|functional|limits|pair|swap|tuple)\\.h$|"
      "^(cuda|cuda/std|nv)/[a-z_]+$");
  return pattern.match(header);
}

struct Header {
  std::string name;
  clang::FileID file;
};

/// The outermost device header on the way to a location, or else the outermost of the toolkit's.
std::optional<Header> headerOf(clang::SourceLocation location, const clang::SourceManager& sources,
                               const Toolkit& toolkit) {
  std::optional<Header> found;
  for (location = sources.getExpansionLoc(location); location.isValid();
       location = sources.getIncludeLoc(sources.getFileID(location))) {
    const std::string path = fs::path(sources.getFilename(location).str()).lexically_normal();
    // The way to what every source has built in does not end in the main file.
    if (fs::path(path).filename() == mainFileName)
      return found;
    llvm::StringRef name = path;
    if (!name.consume_front(toolkit.includeFolder() + "/")) {
      // The system's own declarations get stand-ins, even where the toolkit included them.
      if (!found)
        return std::nullopt;
      continue;
    }
    name.consume_front("cccl/");
    if (!found || isForDevice(name) || !isForDevice(found->name))
      found = {name.str(), sources.getFileID(location)};
  }
  return std::nullopt;
}

clang::SourceLocation homeOf(const clang::NamedDecl& declaration) {
  const auto* described = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration);
  const auto* tag =
      described ? described->getTemplatedDecl() : llvm::dyn_cast<clang::TagDecl>(&declaration);
  return (tag && tag->getDefinition() ? *tag->getDefinition() : declaration).getLocation();
}

/// Many headers open a namespace, so it needs one of its own only where none of its members is
/// used.
bool isImplied(const Reference& use, const Needs& needs) {
  const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(use.target);
  return space && llvm::any_of(needs.libraryUses, [&](const Reference& other) {
           return space->Encloses(other.target->getDeclContext());
         });
}

std::vector<clang::SourceLocation> neededPlaces(const Survey& survey, const Needs& needs) {
  std::vector<clang::SourceLocation> places;
  for (const Reference& use : needs.libraryUses)
    if (!isImplied(use, needs))
      places.push_back(homeOf(*use.target));
  for (const Survey::MacroUse& use : survey.macroUses())
    if (needs.words[use.word])
      places.push_back(use.definition);
  llvm::sort(places);
  places.erase(llvm::unique(places), places.end());
  return places;
}

/// The user's own line for it, or else their first `#include`.
const Word& inclusionOf(const Header& header, const Program& program) {
  const std::string line = fmt::format("#include <{}>", header.name);
  const auto own = std::ranges::find(program.words, line, &Word::text);
  return own != program.words.end()
             ? *own
             : *std::ranges::find(program.words, Word::Kind::Include, &Word::kind);
}

} // namespace

std::vector<Word> toolkitHeadersFor(const Program& program, const Survey& survey,
                                    const Needs& needs, const Toolkit& toolkit) {
  const clang::SourceManager& sources = survey.ast().getSourceManager();
  std::vector<Header> headers;
  for (const clang::SourceLocation place : neededPlaces(survey, needs))
    if (auto header = headerOf(place, sources, toolkit);
        header && llvm::none_of(headers, [&](auto& known) { return known.name == header->name; }))
      headers.push_back(*header);
  // A header comes before one that includes it, so that step zero would choose both again.
  llvm::sort(headers, [&](const Header& first, const Header& second) {
    return sources.isBeforeInTranslationUnit(sources.getLocForEndOfFile(first.file),
                                             sources.getLocForEndOfFile(second.file));
  });
  if (headers.empty())
    return {};

  std::vector<Word> lines;
  const auto add = [&](const Word& origin, std::string text) {
    lines.push_back({std::move(text), origin.kind, Word::Gap::Line, "", origin.file, origin.line});
  };
  for (const Word& word : program.words)
    if (word.kind == Word::Kind::Define)
      add(word, word.text);
  for (const Header& header : headers)
    add(inclusionOf(header, program), fmt::format("#include <{}>", header.name));
  return lines;
}

} // namespace cureduce::frontend
