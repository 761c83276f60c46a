#include "frontend/parse/diagnostics.h"

#include "support/error.h"
#include "support/limits.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>

namespace cureduce::frontend {
namespace {

constexpr std::size_t errorsShown = 5;

std::optional<std::uint32_t> mainFileOffset(const clang::FullSourceLoc& location) {
  if (location.isInvalid() || location.getFileID() != location.getManager().getMainFileID())
    return std::nullopt;
  return location.getFileOffset();
}

/// The limits that Clang enforces by itself.
const Limit* limitBehind(const clang::Diagnostic& diagnostic) {
  switch (diagnostic.getID()) {
  case clang::diag::err_pp_include_too_deep:
    return &limits::includeDepth;
  case clang::diag::err_template_recursion_depth_exceeded:
    return &limits::templateDepth;
  case clang::diag::note_constexpr_step_limit_exceeded:
    return &limits::constantSteps;
  case clang::diag::note_constexpr_depth_limit_exceeded:
    return &limits::constantDepth;
  default:
    return nullptr;
  }
}

std::string messageOf(const clang::Diagnostic& diagnostic) {
  if (const Limit* limit = limitBehind(diagnostic))
    return limit->passed();
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  if (diagnostic.getID() == clang::diag::err_pp_file_not_found)
    message += "; name its folder with --flag=-IDIR, or under `flags` in the case file";
  return message.str().str();
}

std::string describe(const Diagnostics::Error& error, const Source& source) {
  std::string text;
  if (error.offset && *error.offset <= source.text.size()) {
    const Place place = source.placeOf(*error.offset);
    text = fmt::format("{}:{}: ", place.file, place.line);
  }
  if (error.elsewhere)
    text += fmt::format("{}:{}: ", error.elsewhere->file, error.elsewhere->line);
  return text + "error: " + error.message;
}

} // namespace

void Diagnostics::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                   const clang::Diagnostic& diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  clang::FullSourceLoc location;
  if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid())
    location = clang::FullSourceLoc(diagnostic.getLocation(), diagnostic.getSourceManager())
                   .getExpansionLoc();
  const auto offset = mainFileOffset(location);

  if (level == clang::DiagnosticsEngine::Note) {
    if (notesBelongToError_ && !errors_.back().offset)
      errors_.back().offset = offset;
    if (notesBelongToError_ && limitBehind(diagnostic))
      errors_.back().message += ": " + messageOf(diagnostic);
    return;
  }
  notesBelongToError_ = level >= clang::DiagnosticsEngine::Error;
  if (notesBelongToError_) {
    errors_.push_back({offset, std::nullopt, messageOf(diagnostic),
                       location.isValid() && location.isInSystemHeader(),
                       diagnostic.getID() == clang::diag::err_ref_bad_target});
    // The lines that Clang writes for its flags are no place that a user can look at.
    if (!offset && location.isValid() && !location.getManager().isInPredefinedFile(location))
      errors_.back().elsewhere = {location.getPresumedLoc().getFilename(),
                                  location.getLineNumber()};
  } else if (level == clang::DiagnosticsEngine::Warning && offset) {
    auto& names = *diagnostic.getDiags()->getDiagnosticIDs();
    warnings_.push_back({names.getWarningOptionForDiag(diagnostic.getID()).str(),
                         {location.getLineNumber(), location.getColumnNumber()},
                         messageOf(diagnostic)});
  }
}

void failToCompile(const std::vector<Diagnostics::Error>& errors, const Source& source) {
  std::string text = "the source does not compile:";
  for (const Diagnostics::Error& error : errors | std::views::take(errorsShown))
    text += "\n" + describe(error, source);
  fail(ExitStatus::BadInput, "{}", text);
}

} // namespace cureduce::frontend
