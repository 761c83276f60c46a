#include "oracle/explanation.h"

#include "oracle/witness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cureduce {
namespace {

/// Only PTX starts with a directive.
const char* ownNameOf(const Source& source) {
  return source.text.starts_with(".version") ? "kernel.ptx" : "kernel.cu";
}

Place placeOf(const Source& source, Location location, Lines lines) {
  return lines == Lines::Users ? source.placeOf(location) : Place{ownNameOf(source), location.line};
}

std::string lineOf(llvm::StringRef text, std::uint32_t number) {
  for (; number > 1 && !text.empty(); --number)
    text = text.split('\n').second;
  return text.split('\n').first.rtrim().str();
}

/// The line as the user wrote it. The caret is shown only where step zero left that line as it was.
std::string excerpt(const Source& source, Location location, Lines lines) {
  const Place place = placeOf(source, location, lines);
  if (place.line == 0)
    return "";
  const std::string own = lineOf(source.text, location.line);
  std::string shown = own;
  if (const auto file = llvm::MemoryBuffer::getFile(place.file); file && lines == Lines::Users)
    shown = lineOf((*file)->getBuffer(), place.line);

  std::string text = fmt::format("{:>5} | {}\n", place.line, shown);
  const llvm::StringRef code = llvm::StringRef(own).ltrim();
  const std::size_t indent = own.size() - code.size();
  if (const std::size_t start = shown.find(code);
      start != std::string::npos && location.column > indent) {
    std::string padding = shown.substr(0, start + location.column - 1 - indent);
    std::ranges::replace_if(padding, [](char character) { return character != '\t'; }, ' ');
    text += fmt::format("      | {}^\n", padding);
  }
  return text;
}

std::string prefix(const Place& place) {
  return place.line == 0 ? "" : fmt::format("{}:{}: ", place.file, place.line);
}

std::string_view culpritOf(std::optional<Stage> stage) {
  return stage == Stage::Nvvm    ? "NVVM, which turns CUDA C++ into PTX,"
         : stage == Stage::Ptxas ? "ptxas, which turns PTX into machine code,"
                                 : "NVIDIA's compiler";
}

/// A race is found from both its sides, and a fault of an asm statement at each of its operands.
bool repeats(const Finding& one, const Finding& other) {
  if (one.location.line == other.location.line && one.message == other.message)
    return true;
  const auto pointsTo = [](const Finding& from, const Finding& to) {
    return from.kind == FindingKind::Race && !from.related.empty() &&
           from.related.front().location == to.location;
  };
  return pointsTo(one, other) && pointsTo(other, one);
}

std::string explainAs(std::string_view label, const Finding& finding, const Source& source,
                      Lines lines) {
  std::string text =
      fmt::format("{}{}: {} [{}]\n{}", prefix(placeOf(source, finding.location, lines)), label,
                  finding.message, nameOf(finding.kind), excerpt(source, finding.location, lines));
  if (const Place written = source.writtenPlaceOf(source.offsetOf(finding.location));
      written.line != 0 && lines == Lines::Users)
    text += fmt::format("{}note: compiled from this line\n", prefix(written));
  for (const Location call : finding.callers)
    text += fmt::format("{}note: called from here\n{}", prefix(placeOf(source, call, lines)),
                        excerpt(source, call, lines));
  for (const auto& [location, message] : finding.related)
    text += fmt::format("{}note: {}\n{}", prefix(placeOf(source, location, lines)), message,
                        excerpt(source, location, lines));
  return text;
}

/// What the checks have shown of the kernel, as the start of a sentence.
std::string_view standingOf(const Assessment& assessment) {
  if (!assessment.findings().empty())
    return "the kernel has no fault but those that the case allows";
  return assessment.blindSpots().empty() ? "the kernel is well defined"
                                         : "the checks find no fault, though they have blind spots";
}

} // namespace

std::string explain(const Finding& finding, const Case& kernelCase, Lines lines) {
  return explainAs(isAllowed(finding, kernelCase.oracle) ? "allowed" : "error", finding,
                   kernelCase.source, lines) +
         fmt::format("hint: {}\n", hintFor(finding));
}

std::string headlineOf(const Assessment& assessment, const Source& source, Lines lines) {
  switch (assessment.verdict) {
  case Verdict::Agrees:
    return fmt::format("{}, and the {} gives the reference's result", standingOf(assessment),
                       assessment.device == Device::Gpu ? "GPU" : "emulator");
  case Verdict::AgreesInPart:
    return "nothing is wrong in what was judged, but " + assessment.reason;
  case Verdict::Miscompile:
    return fmt::format("{}, and {} gets it wrong", standingOf(assessment),
                       culpritOf(assessment.stage));
  case Verdict::CompilerCrash:
    return fmt::format("{} fails on valid code: {}", culpritOf(assessment.stage),
                       assessment.compilation.crash);
  case Verdict::Undefined:
    return "the kernel has a fault of its own, so this is no case for the vendor";
  case Verdict::Rounding:
    return assessment.reason.empty()
               ? "results differ, but only by rounding that CUDA allows"
               : "results differ as CUDA allows, and grossly: " + assessment.reason;
  case Verdict::OrderDependent:
    return "results differ, but only by the order of threads, by addresses or by clocks";
  case Verdict::Unsupported:
    return prefix(placeOf(source, assessment.location, lines)) + assessment.reason;
  case Verdict::Unexplained:
    return "results differ by more than rounding or the order of threads accounts for, and no "
           "witness shows whose fault that is";
  case Verdict::WrongAnswer:
    return fmt::format("{}, and computes what its source says, but that is not the expected answer",
                       standingOf(assessment));
  case Verdict::Unverified:
    if (assessment.analysis.outcome.steps != 0)
      return fmt::format("{}, but only a GPU can show whether ptxas gets it right",
                         standingOf(assessment));
    break;
  }
  return "the reference was not asked, so the fault may be the kernel's own";
}

std::vector<std::string> notesOf(const Assessment& assessment) {
  std::vector<std::string> notes = assessment.notes;
  if (assessment.witness)
    notes.push_back(
        (assessment.isPartial()
             ? "only a sample of the blocks was judged, so the verdict rests on a witness that was "
               "judged whole: "
             : "order or rounding has a part in that, so the verdict rests on a witness in "
               "which they explain nothing: ") +
        describe(*assessment.witness));
  if (assessment.verdict == Verdict::Unexplained)
    notes.emplace_back("`reduce` goes on looking for a witness");
  if (assessment.verdict == Verdict::Agrees && assessment.analysis.inputs.buffers.empty() &&
      assessment.analysis.outcome.printing.calls.empty())
    notes.emplace_back("the kernel has no output to compare: it has no buffer and no __device__ "
                       "variable, and prints nothing");
  if (assessment.build.compile.compiler == Compiler::Nvcc)
    notes.emplace_back("compiled with nvcc");
  if (assessment.device == Device::Emulator && assessment.verdict != Verdict::Undefined &&
      assessment.verdict != Verdict::CompilerCrash && !assessment.build.compile.isPtx())
    notes.emplace_back(
        "no GPU was used: NVIDIA's PTX ran on the emulator, which cannot see bugs of ptxas");
  return notes;
}

std::vector<Warning> warningsOf(const Assessment& assessment) {
  std::vector<Warning> warnings;
  for (const Warning& warning : assessment.analysis.warnings) {
    // A template or an inlined function gives the same one many times.
    const auto isSame = [&](const Warning& other) {
      return other.location == warning.location && other.message == warning.message;
    };
    if (llvm::is_contained({"under-aligned", "unset-shuffle", "movable-asm"}, warning.name) &&
        llvm::none_of(warnings, isSame))
      warnings.push_back(warning);
  }
  for (const Finding& missing : assessment.analysis.outcome.missingFences)
    warnings.push_back({"missing-fence", missing.location, missing.message});
  return warnings;
}

std::string explain(const Assessment& assessment, const Case& kernelCase, Lines lines,
                    std::string_view moreGrounds) {
  std::string text;
  for (const auto& [name, location, message] : warningsOf(assessment))
    text +=
        fmt::format("{}warning: {} [{}]\n{}\n", prefix(placeOf(kernelCase.source, location, lines)),
                    message, name, excerpt(kernelCase.source, location, lines));
  const std::span<const Finding> findings = assessment.findings();
  for (const auto [index, finding] : llvm::enumerate(findings))
    if (llvm::none_of(findings.first(index), std::bind_front(repeats, std::cref(finding))))
      text += explain(finding, kernelCase, lines) + "\n";
  for (const Finding& spot : assessment.blindSpots())
    text += explainAs("blind spot", spot, kernelCase.source, lines) + "\n";
  text += fmt::format("{}: {}\n", nameOf(assessment.verdict),
                      headlineOf(assessment, kernelCase.source, lines));
  const std::string_view device = assessment.device == Device::Gpu ? "GPU" : "emulator";
  if (assessment.wrongAnswer)
    text += fmt::format("  {}\n", describe(*assessment.wrongAnswer));
  else if (assessment.failure || assessment.excused)
    text += fmt::format("  on the {}, {}\n", device,
                        assessment.failure ? describe(*assessment.failure)
                                           : describe(*assessment.excused));
  text += moreGrounds;
  for (const std::string& note : notesOf(assessment))
    text += fmt::format("note: {}\n", note);
  return text;
}

} // namespace cureduce
