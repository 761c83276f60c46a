#include "reducer/ticket/reduced_ptx.h"

#include "db/database.h"
#include "reducer/search/search.h"
#include "workers/ptx_case.h"

namespace cureduce {
namespace {

Case searched(const TicketContext& context, const OracleContext& oracle, const Start& start) {
  const Goal goal = shortcutTo(start.goal).value_or(start.goal);
  // The steps of this search are not worth keeping.
  const TemporaryFolder folder;
  Database database(folder.path() / "history.db");
  History history(database);
  VerdictCache cache(history, history.beginRun({}));
  CandidatePool pool(oracle, goal, cache, context.jobs);
  JudgedCase best{start.original, judge(oracle, goal, start.original, {oracle.maxSteps})};
  std::set<TransformId> crashed;
  const Stopwatch clock;
  const auto improved = [&](const JudgedCase& judged, const Lineage&) {
    best = judged;
    return 0U;
  };
  const auto checkTime = [&](const Lineage&) {
    if (clock.seconds() > context.secondsPerSearch)
      fail(ExitStatus::Negative, "time ran out");
  };
  Search(context.workers, pool, start.goal, best, 0, crashed,
         {improved, checkTime, [](const Lineage&, const std::string&) {}})
      .run();
  return best.kernelCase;
}

} // namespace

void addReducedPtx(const TicketContext& context, const Assessment& assessment,
                   Measurements& measurements) try {
  OracleContext oracle = context.oracle;
  oracle.toolkit = assessment.build.toolkit;
  // The ticket's first program has been run already.
  oracle.toolkit.nvcc.clear();
  const Start start =
      measureOriginal(oracle,
                      ptxCaseOf(context.workers, assessment.compilation.module,
                                assessment.build.compile, assessment.analysis.inputs),
                      true);
  const Case reduced = searched(context, oracle, start);
  Reproducer reproducer = makeReproducer(oracle, start.goal, reduced);
  if (reproducer.assessment.verdict != Verdict::Miscompile)
    return;
  const Analysis& analysis = reproducer.assessment.analysis;
  measurements.reducedPtx = reduced.source.text;
  measurements.programOfReducedPtx = reproProgram(reduced, analysis.signature, analysis.inputs,
                                                  reproducer.expectation, "repro_ptx");
} catch (const Error& error) {
  // The ticket stands without it, as where the toolkit has no ptxas.
  if (error.status() == ExitStatus::Interrupted)
    throw;
}

} // namespace cureduce
