#include "reducer/ticket/rewrite.h"

#include "output/output_folder.h"
#include "reducer/result/stored_case.h"
#include "reducer/ticket/anonymize.h"

namespace cureduce {
namespace {

Goal goalFor(const Case& result, const OracleContext& context,
             const std::optional<RecordedRun>& recorded) {
  const bool unverified = recorded && recorded->run.verdict == nameOf(Verdict::Unverified);
  return {.kind = result.oracle.kind,
          .checked = !unverified && result.oracle.kind != Oracle::Kind::CompilerCrash,
          .device = context.device};
}

/// Only a script's own command knows its failure.
bool showsFailure(const Reproducer& reproducer, const Goal& goal) {
  const Assessment& assessment = reproducer.assessment;
  return assessment.failure || assessment.verdict == Verdict::CompilerCrash ||
         assessment.verdict == Verdict::Undefined || goal.kind == Oracle::Kind::Script;
}

/// The toolkit that reduced comes first, where it is among them.
std::vector<Toolkit> toolkitsOf(const Workers& workers, const RewriteOptions& options,
                                const std::optional<RecordedRun>& recorded) {
  std::vector<Toolkit> toolkits = options.otherToolkits;
  toolkits.insert(toolkits.begin(), workers.toolkit());
  if (recorded && fs::exists(recorded->run.toolkit)) {
    const auto reduced = [&](const Toolkit& toolkit) {
      return fs::equivalent(toolkit.nvrtcLibrary, recorded->run.toolkit);
    };
    if (const Toolkit usual = findToolkit(); reduced(usual))
      toolkits.push_back(usual);
    if (const auto own = std::ranges::find_if(toolkits, reduced); own != toolkits.end())
      std::rotate(toolkits.begin(), own, std::next(own));
  }
  return toolkits;
}

/// Leaves the first toolkit that shows the failure in `context`.
Reproducer confirm(OracleContext& context, const Goal& goal, const Case& result,
                   const std::vector<Toolkit>& toolkits) {
  for (const Toolkit& toolkit : toolkits) {
    context.toolkit = toolkit;
    if (Reproducer reproducer = makeReproducer(context, goal, result);
        showsFailure(reproducer, goal))
      return reproducer;
  }
  fail(ExitStatus::Negative, "the result does not fail here, so its ticket stays as it is{}",
       context.device == Device::Emulator ? "; a bug of ptxas shows only on a GPU" : "");
}

} // namespace

Rewritten rewriteTicket(Workers& workers, History& history, const RewriteOptions& options) {
  const std::string original = OutputFolder::originalOf(options.folder);
  OutputFolder folder(options.folder, original);
  for (const char* name : {"ticket.md", "ticket.zip", "report.html"})
    folder.requireReplaceable(name);
  Files files = folder.published();
  if (options.anonymize)
    folder.setAnonymized(*options.anonymize);
  options.announce("judging the result again");
  LoadedCase loaded =
      loadCase(workers, folder.path(),
               {.device = options.choices.device, .maxSteps = options.choices.maxSteps});
  std::optional<RecordedRun> recorded = findRecordedRun(
      history, folder.path(), original, files[loaded.kernelCase.compile.sourceName()]);

  Rewritten rewritten{recorded ? restoreCase(workers, recorded->result) : loaded.kernelCase};
  const Goal goal = goalFor(rewritten.result, loaded.context, recorded);
  const std::vector<Toolkit> toolkits = toolkitsOf(workers, options, recorded);
  rewritten.reproducer = confirm(loaded.context, goal, rewritten.result, toolkits);
  Files fresh = rewritten.reproducer.files;
  rewritten.anonymized = folder.isAnonymized();
  if (rewritten.anonymized)
    anonymize(rewritten.result, rewritten.reproducer, workers, loaded.context, goal);
  if (rewritten.anonymized && !options.anonymize)
    loaded.notes.emplace_back(staysAnonymized);

  const auto loadOriginal = [&] {
    return options.loadOriginal(recorded->run.casePath, rewritten.result.compile.arch);
  };
  rewritten.ticket =
      makeTicket({workers, loaded.context, options.jobs, options.announce},
                 {rewritten.result, rewritten.reproducer, loaded.gpu, toolkits, recorded,
                  loadOriginal, rewritten.anonymized, files.contains("workaround.patch")});
  if (!recorded)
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
