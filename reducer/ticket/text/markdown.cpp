#include "reducer/ticket/text/markdown.h"

#include "oracle/explanation.h"
#include "reducer/ticket/diff.h"
#include "reducer/ticket/text/wording.h"
#include "support/version.h"

#include <fmt/ranges.h>

namespace cureduce {
namespace {

/// A forum's post has a limited length; the zip holds everything in full.
constexpr std::size_t mostProgramLines = 200;
constexpr std::size_t mostDiffLines = 60;

/// A code block that no backticks in `text` can close.
std::string fenced(std::string_view language, std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos)
    fence += '`';
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", fence, language,
                     llvm::StringRef(text).trim("\n").str());
}

std::string section(std::string_view heading, const std::string& body) {
  return body.empty() ? "" : fmt::format("## {}\n\n{}", heading, body);
}

std::string listOf(const std::vector<Fact>& facts) {
  std::string text;
  for (const auto& [label, value] : facts)
    text += fmt::format("- **{}:** {}\n", label, value);
  return text + "\n";
}

std::string tableOf(std::string_view heading, const std::vector<Fact>& rows) {
  std::string text = fmt::format("| {} | result |\n| --- | --- |\n", heading);
  for (const auto& [name, result] : rows)
    text += fmt::format("| `{}` | {} |\n", name, result);
  return rows.empty() ? "" : text + "\n";
}

std::string reproduction(const Dossier& dossier) {
  const std::string name = dossier.programName();
  const auto program = dossier.conclusion.files.find(name);
  // A fault that shows only on the reference has no program that could tell of it.
  const bool showsNothing = dossier.assessment().verdict == Verdict::Undefined &&
                            dossier.assessment().analysis.outcome.execution.end == End::Finished &&
                            !dossier.assessment().failure;
  if (program == dossier.conclusion.files.end() || showsNothing)
    return "";
  const llvm::StringRef command = llvm::StringRef(program->second).split('\n').first.ltrim("/ ");
  return fmt::format("{}`{}` needs no other file:\n\n{}", fenced("sh", command), name,
                     fenced("cpp", firstLines(program->second, mostProgramLines)));
}

std::string twinsOf(const Dossier& dossier) {
  if (dossier.measurements.twins.empty())
    return "No small change to the source was found with which it passes.\n\n";
  std::string text =
      fmt::format("{} Each is attached as a program like the one above.\n\n", whatTwinsAre);
  for (const Twin& twin : dossier.measurements.twins)
    text += fmt::format("It passes with {} (`{}`):\n\n{}", twin.change, dossier.programNameOf(twin),
                        fenced("diff", diffOf(twin, dossier.result)));
  return text;
}

std::string onlyIn(std::string_view build, const std::set<std::string>& opcodes) {
  return opcodes.empty() ? ""
                         : fmt::format(" Only {} has `{}`.", build, fmt::join(opcodes, "`, `"));
}

std::string differenceText(std::string_view language, const CodeDifference& difference,
                           const Twin& twin) {
  if (difference.failing.empty())
    return "";
  if (difference.diff.empty())
    return fmt::format("The {} of `{}` is the same.\n\n", language, twin.kind);
  const std::string only = onlyIn("the failing build", difference.onlyFailing) +
                           onlyIn("the twin", difference.onlyPassing);
  return fmt::format("The {0}, from the failing build (`-`) to `{1}` (`+`).{2}{3} `repro.{4}.txt` "
                     "and `{1}.{4}.txt` are attached in full.\n\n{5}",
                     language, twin.kind, only,
                     difference.ignoresNumbering
                         ? " Lines that differ only in the numbering of registers count as equal, "
                           "and have the failing build's numbers."
                         : "",
                     llvm::StringRef(language).lower(),
                     fenced("diff", firstLines(difference.diff, mostDiffLines)));
}

std::string boundariesOf(const Dossier& dossier) {
  const Measurements& measured = dossier.measurements;
  std::string text = section("Passing twins", twinsOf(dossier)) +
                     section("Flags", tableOf("with this flag", flagTableOf(measured)));
  if (measured.toolkits.size() > 1)
    text += section("Toolkits", tableOf("NVRTC", toolkitTableOf(measured)) +
                                    toolkitSummaryOf(measured) + "\n\n");
  if (!measured.twins.empty())
    text += section("Generated code",
                    differenceText("PTX", measured.ptx, measured.twins.front()) +
                        differenceText("SASS", measured.sass, measured.twins.front()));
  if (const std::vector<std::string> checks = checksPassedBy(dossier); !checks.empty())
    text += section("Checks that the kernel passed",
                    fmt::format("- {}\n\n", fmt::join(checks, "\n- ")));
  return text + section("Workaround", workaroundSummaryOf(dossier) + "\n\n");
}

std::string findingsOf(const Dossier& dossier) {
  std::string text;
  for (const Finding& finding : dossier.assessment().findings())
    text += fenced("text", explain(finding, dossier.result, Lines::Own));
  return text;
}

} // namespace

std::string ticketText(const Dossier& dossier) {
  const std::string caveat = caveatOf(dossier);
  std::string text = fmt::format("# {}\n\n{}", titleOf(dossier),
                                 caveat.empty() ? "" : fmt::format("> **{}**\n\n", caveat));
  text +=
      section("Kernel", fenced("cpp", firstLines(dossier.result.source.text, mostProgramLines)));
  text += listOf(symptomsOf(dossier));
  text += section("Findings", findingsOf(dossier));
  text += section("To reproduce", reproduction(dossier));
  if (dossier.blamesCompiler())
    text += boundariesOf(dossier);
  text += section("Environment", listOf(dossier.environment));
  return text + fmt::format("Reduced{} with cureduce {}.\n",
                            dossier.anonymized ? ", anonymised and judged again" : "",
                            releaseVersion);
}

} // namespace cureduce
