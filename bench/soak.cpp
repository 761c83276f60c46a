// Shows whether any process grows: reduces one case again and again with the same workers, verdict
// cache and database, and prints their memory after each thousand candidates.
//
//   soak CASE CANDIDATES JOBS

#include "db/database.h"
#include "reducer/search/search.h"
#include "support/process.h"
#include "workers/loading.h"

#include <fstream>
#include <unistd.h>

using namespace cureduce;

namespace {

double megabytesOf(pid_t process) { return static_cast<double>(residentBytesOf(process)) / 1e6; }

void printMemory(std::uint64_t candidates) {
  std::vector<double> workers;
  for (const fs::path& thread : fs::directory_iterator("/proc/self/task")) {
    std::ifstream children(thread / "children");
    for (pid_t id = 0; children >> id;)
      workers.push_back(megabytesOf(id));
  }
  fmt::print("| {} | {:.0f} | {} | {:.0f} | {:.0f} |\n", candidates, megabytesOf(getpid()),
             workers.size(), std::ranges::max(workers),
             std::reduce(workers.begin(), workers.end()));
  std::fflush(stdout);
}

void soak(const fs::path& casePath, std::uint64_t candidates, unsigned jobs) {
  Workers workers(fs::read_symlink(ownProgram).parent_path() / "cureduce", findToolkit());
  const LoadedCase loaded = loadCase(workers, casePath, {}, jobs);
  Start start = measureOriginal(loaded.context, loaded.kernelCase, true);
  const Goal goal = shortcutTo(start.goal).value_or(start.goal);

  const TemporaryFolder scratch;
  Database database(scratch.path() / "history.db");
  History history(database);
  VerdictCache cache(history, history.beginRun({}));
  CandidatePool pool(loaded.context, goal, cache, jobs);
  const SearchListener deaf{[](const JudgedCase&, const Lineage&) { return 0U; },
                            [](const Lineage&) {}, [](const Lineage&, const std::string&) {}};
  std::set<TransformId> crashed;

  fmt::print("| candidates | coordinator MB | workers | largest MB | all workers MB |\n");
  for (std::uint64_t round = 1, judged = 0; judged < candidates; ++round) {
    // A setting that this oracle ignores makes each round's candidates new to the cache.
    start.original.oracle.timeoutSeconds = round;
    const CandidateAssessment assessment =
        judge(loaded.context, goal, start.original, {loaded.context.maxSteps});
    Search(workers, pool, goal, {start.original, assessment}, 0, crashed, deaf).run();
    if (const std::uint64_t before = std::exchange(judged, cache.workload().candidates);
        judged / 1000 != before / 1000)
      printMemory(judged);
  }
}

} // namespace

int main(int argc, char** argv) try {
  if (argc != 4)
    fail(ExitStatus::BadInput, "usage: soak CASE CANDIDATES JOBS");
  soak(argv[1], std::stoull(argv[2]), std::stoul(argv[3]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
