#include "reducer/ticket/rewrite.h"

#include "output/output_folder.h"
#include "reducer/result/stored_case.h"
#include "reducer/ticket/anonymize.h"

namespace cureduce {
namespace {

Goal goalFor(const Case& result, const Rig& rig, const std::optional<Past>& past) {
  const bool unverified = past && past->run.verdict == nameOf(Verdict::Unverified);
  return {.kind = result.oracle.kind,
          .checked = !unverified && result.oracle.kind != Oracle::Kind::CompilerCrash,
          .device = rig.device};
}

/// Only a script's own command knows its failure.
bool showsFailure(const Conclusion& conclusion, const Goal& goal) {
  const Assessment& assessment = conclusion.assessment;
  return assessment.failure || assessment.verdict == Verdict::CompilerCrash ||
         assessment.verdict == Verdict::Undefined || goal.kind == Oracle::Kind::Script;
}

/// The toolkit that reduced comes first, where it is among them.
std::vector<Toolkit> toolkitsOf(const Workshop& workshop, const RewriteOptions& options,
                                const std::optional<Past>& past) {
  std::vector<Toolkit> toolkits = options.otherToolkits;
  toolkits.insert(toolkits.begin(), workshop.toolkit());
  if (past && fs::exists(past->run.toolkit)) {
    const auto reduced = [&](const Toolkit& toolkit) {
      return fs::equivalent(toolkit.nvrtcLibrary, past->run.toolkit);
    };
    if (const Toolkit usual = findToolkit(); reduced(usual))
      toolkits.push_back(usual);
    if (const auto own = std::ranges::find_if(toolkits, reduced); own != toolkits.end())
      std::rotate(toolkits.begin(), own, std::next(own));
  }
  return toolkits;
}

/// Leaves the first toolkit that shows the failure in `rig`.
Conclusion confirm(Rig& rig, const Goal& goal, const Case& result,
                   const std::vector<Toolkit>& toolkits) {
  for (const Toolkit& toolkit : toolkits) {
    rig.toolkit = toolkit;
    if (Conclusion conclusion = conclude(rig, goal, result); showsFailure(conclusion, goal))
      return conclusion;
  }
  fail(ExitStatus::Negative, "the result does not fail here, so its ticket stays as it is{}",
       rig.device == Device::Emulator ? "; a bug of ptxas shows only on a GPU" : "");
}

} // namespace

Rewritten rewriteTicket(Workshop& workshop, History& history, const RewriteOptions& options) {
  const std::string original = OutputFolder::originalOf(options.folder);
  OutputFolder folder(options.folder, original);
  for (const char* name : {"ticket.md", "ticket.zip", "report.html"})
    folder.requireReplaceable(name);
  Files files = folder.published();
  if (options.anonymize)
    folder.setAnonymized(*options.anonymize);
  options.announce("judging the result again");
  LoadedCase loaded =
      loadCase(workshop, folder.path(),
               {.device = options.choices.device, .maxSteps = options.choices.maxSteps});
  std::optional<Past> past = findPast(history, folder.path(), original, files["kernel.cu"]);

  Rewritten rewritten{past ? restoreCase(workshop, past->result) : loaded.kernelCase};
  const Goal goal = goalFor(rewritten.result, loaded.rig, past);
  const std::vector<Toolkit> toolkits = toolkitsOf(workshop, options, past);
  rewritten.conclusion = confirm(loaded.rig, goal, rewritten.result, toolkits);
  Files fresh = rewritten.conclusion.files;
  rewritten.anonymized = folder.isAnonymized();
  if (rewritten.anonymized)
    anonymize(rewritten.result, rewritten.conclusion, workshop, loaded.rig, goal);
  if (rewritten.anonymized && !options.anonymize)
    loaded.notes.emplace_back(staysAnonymized);

  const auto loadOriginal = [&] {
    return options.loadOriginal(past->run.casePath, rewritten.result.compile.arch);
  };
  rewritten.ticket =
      makeTicket({workshop, loaded.rig, options.jobs, options.announce},
                 {rewritten.result, rewritten.conclusion, loaded.gpu, toolkits, past, loadOriginal,
                  rewritten.anonymized, files.contains("workaround.patch")});
  if (!past)
    loaded.notes.emplace_back(
        "the history does not hold this run, so the report lacks the original "
        "and the steps; --db names another history");
  std::vector<std::string>& notes = rewritten.ticket.notes;
  notes.insert(notes.begin(), loaded.notes.begin(), loaded.notes.end());

  fresh.insert(rewritten.ticket.files.begin(), rewritten.ticket.files.end());
  fresh.merge(files);
  folder.publish(fresh);
  return rewritten;
}

} // namespace cureduce
