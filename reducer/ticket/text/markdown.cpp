#include "oracle/explanation.h"
#include "reducer/patch/diff.h"
#include "reducer/ticket/text/texts.h"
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

std::string reproduction(const TicketData& data) {
  const std::string name = data.programName();
  const auto program = data.reproducer.files.find(name);
  // A fault that shows only on the reference has no program that could tell of it.
  const bool showsNothing = data.assessment().verdict == Verdict::Undefined &&
                            data.assessment().analysis.outcome.execution.end == End::Finished &&
                            !data.assessment().failure;
  if (program == data.reproducer.files.end() || showsNothing)
    return "";
  const llvm::StringRef command = llvm::StringRef(program->second).split('\n').first.ltrim("/ ");
  return fmt::format("{}`{}` needs no other file:\n\n{}", fenced("sh", command), name,
                     fenced("cpp", firstLines(program->second, mostProgramLines)));
}

std::string twinsOf(const TicketData& data) {
  if (data.measurements.twins.empty())
    return "No small change to the source was found with which it passes.\n\n";
  std::string text =
      fmt::format("{} Each is attached as a program like the one above.\n\n", whatTwinsAre);
  for (const Twin& twin : data.measurements.twins)
    text += fmt::format("It passes with {} (`{}`):\n\n{}", twin.change, data.programNameOf(twin),
                        fenced("diff", diffOf(twin, data.result)));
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

std::string boundariesOf(const TicketData& data) {
  const Measurements& measured = data.measurements;
  std::string text = section("Passing twins", data.isPtx() ? "" : twinsOf(data)) +
                     section("Flags", tableOf("with this flag", flagTableOf(measured)));
  if (measured.toolkits.size() > 1)
    text +=
        section("Toolkits", tableOf(data.isPtx() ? "ptxas" : "NVRTC", toolkitTableOf(measured)) +
                                toolkitSummaryOf(measured) + "\n\n");
  if (!measured.twins.empty())
    text += section("Generated code",
                    differenceText("PTX", measured.ptx, measured.twins.front()) +
                        differenceText("SASS", measured.sass, measured.twins.front()));
  if (!measured.reducedPtx.empty())
    text += section("Reduced PTX",
                    "This PTX was reduced from the kernel's, and ptxas gets it wrong too. It is "
                    "attached as `reduced.ptx`, and with its launch as `repro_ptx.cu`.\n\n" +
                        fenced("text", firstLines(measured.reducedPtx, mostProgramLines)));
  if (const std::vector<std::string> checks = checksPassedBy(data); !checks.empty())
    text += section("Checks that the kernel passed",
                    fmt::format("- {}\n\n", fmt::join(checks, "\n- ")));
  return text + section("Workaround", workaroundSummaryOf(data) + "\n\n");
}

std::string findingsOf(const TicketData& data) {
  std::string text;
  for (const Finding& finding : data.assessment().findings())
    text += fenced("text", explain(finding, data.result, Lines::Own));
  return text;
}

} // namespace

std::string ticketText(const TicketData& data) {
  const std::string caveat = caveatOf(data);
  std::string text = fmt::format("# {}\n\n{}", titleOf(data),
                                 caveat.empty() ? "" : fmt::format("> **{}**\n\n", caveat));
  text += section("Kernel", fenced(data.isPtx() ? "text" : "cpp",
                                   firstLines(data.result.source.text, mostProgramLines)));
  text += listOf(symptomsOf(data));
  text += section("Findings", findingsOf(data));
  text += section("To reproduce", reproduction(data));
  if (data.blamesCompiler())
    text += boundariesOf(data);
  text += section("Environment", listOf(data.environment));
  return text + fmt::format("Reduced{} with cureduce {}.\n",
                            data.anonymized ? ", anonymised and judged again" : "", releaseVersion);
}

} // namespace cureduce
