#include "frontend/step_zero/prune/toolkit_headers.h"

#include "frontend/step_zero/flatten/device_headers.h"
#include "support/files.h"

namespace cureduce::frontend {
namespace {

/// The toolkit's headers on the way from a location out to the program, innermost first.
std::vector<std::string> headersAround(clang::SourceLocation location,
                                       const clang::SourceManager& sources,
                                       const Toolkit& toolkit) {
  std::vector<std::string> headers;
  for (location = sources.getExpansionLoc(location); location.isValid();
       location = sources.getIncludeLoc(sources.getFileID(location))) {
    const fs::path path = fs::path(sources.getFilename(location).str()).lexically_normal();
    if (path.filename() == mainFileName)
      return headers;
    if (llvm::StringRef name = path.native(); name.consume_front(toolkit.includeFolder() + "/")) {
      name.consume_front("cccl/");
      headers.push_back(name.str());
      // nvcc includes this one by itself, and NVRTC does not.
      if (headers.front() == "cuda_device_runtime_api.h")
        return headers;
    } else if (headers.empty()) {
      // The system's own declarations get stand-ins, even where the toolkit included them.
      break;
    }
  }
  // The way to what every source has built in does not end in the program.
  return {};
}

/// Headers include each other differently under NVRTC, so the nearest one is the safest.
std::string bestOf(const std::vector<std::string>& headers, const Program& program) {
  auto forDevice = headers | std::views::filter(isDeviceHeader);
  for (const std::string& header : forDevice)
    if (program.inclusions.contains(header))
      return header;
  return forDevice.empty() ? headers.back() : forDevice.front();
}

clang::SourceLocation homeOf(const clang::NamedDecl& declaration) {
  const auto* described = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration);
  // Another header may repeat a typedef, with its struct left incomplete.
  if (const auto* alias = llvm::dyn_cast<clang::TypedefDecl>(&declaration))
    return alias->getFirstDecl()->getLocation();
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

std::vector<clang::SourceLocation> neededPlaces(const Survey& survey, const Needs& needs,
                                                const Toolkit& toolkit) {
  std::vector<clang::SourceLocation> places;
  for (const Reference& use : needs.libraryUses)
    // A built-in function is declared wherever it is first used.
    if (!use.target->isImplicit() && !isImplied(use, needs) &&
        !asPlainTypedef(*use.target, toolkit))
      places.push_back(homeOf(*use.target));
  for (const Survey::MacroUse& use : survey.macroUses())
    if (needs.words[use.word])
      places.push_back(use.definition);
  llvm::sort(places);
  places.erase(llvm::unique(places), places.end());
  return places;
}

} // namespace

const clang::TypedefNameDecl* asPlainTypedef(const clang::NamedDecl& declaration,
                                             const Toolkit& toolkit) {
  const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(&declaration);
  if (!alias || !alias->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return nullptr;
  const clang::SourceManager& sources = alias->getASTContext().getSourceManager();
  const auto fileOf = [&](const clang::Decl& declared) {
    return sources.getFilename(sources.getExpansionLoc(declared.getLocation()));
  };
  const clang::QualType type = alias->getUnderlyingType();
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record ? !fileOf(*record).ends_with("/vector_types.h")
             : !type->isArithmeticType() || type->isEnumeralType())
    return nullptr;
  if (!fileOf(*alias).starts_with(toolkit.includeFolder()))
    return alias;
  const auto headers = headersAround(alias->getLocation(), sources, toolkit);
  return headers.empty() || isDeviceHeader(headers.front()) ? nullptr : alias;
}

std::set<std::string> toolkitHeadersFor(const Program& program, const Survey& survey,
                                        const Needs& needs, const Toolkit& toolkit) {
  std::set<std::string> chosen;
  for (const clang::SourceLocation place : neededPlaces(survey, needs, toolkit))
    if (const auto headers = headersAround(place, survey.ast().getSourceManager(), toolkit);
        !headers.empty())
      chosen.insert(bestOf(headers, program));
  return chosen;
}

} // namespace cureduce::frontend
