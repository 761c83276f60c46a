#include "reducer/ticket/measure/boundaries.h"

#include "frontend/tokens.h"
#include "support/parallel.h"
#include "support/stopwatch.h"
#include "toolkit/arch.h"
#include "toolkit/ptxas.h"
#include "transforms/twins/kinds.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

constexpr std::size_t mostEditsOfAKind = 24;

using Tasks = std::vector<std::function<void()>>;

Build withNvcc(Build build) {
  build.compile.compiler = Compiler::Nvcc;
  return build;
}

/// The ticket's command is nvcc's, so where nvcc has the bug too it has the last word.
std::vector<Build> buildsOf(const Reproducer& reproducer) {
  std::vector<Build> builds{reproducer.assessment.build};
  if (reproducer.outcome == ReproOutcome::Fails && builds.front().compile.compiler < Compiler::Nvcc)
    builds.push_back(withNvcc(builds.front()));
  return builds;
}

std::optional<Twin> findTwin(const TicketContext& context, const Baseline& baseline,
                             const std::vector<Build>& builds, const transforms::TwinKind& kind,
                             const Stopwatch& clock) {
  const std::vector<Edit> edits =
      editsOf(context.workers, baseline.kernelCase(), kind.transform.name);
  for (std::size_t index = 0; index < std::min(edits.size(), mostEditsOfAKind); ++index) {
    if (clock.seconds() > context.secondsPerSearch)
      break;
    if (const Case twin = applyEdit(baseline.kernelCase(), edits[index]);
        baseline.isCuredBy(twin, builds))
      return Twin{std::string(kind.transform.name), std::string(kind.change), twin.source.text};
  }
  return std::nullopt;
}

/// `twins` has a place for each kind.
std::vector<Twin> bestFirst(const std::vector<std::optional<Twin>>& twins) {
  std::multimap<std::pair<bool, std::size_t>, Twin> ranked;
  for (const auto [kind, twin] : llvm::zip_equal(transforms::twinKinds(), twins))
    if (twin)
      ranked.emplace(std::pair(!kind.alwaysSafe, tokensOf(twin->source).size()), *twin);
  const auto ordered = llvm::make_second_range(ranked);
  return {ordered.begin(), ordered.end()};
}

std::vector<FlagTrial> flagsToTry(const Baseline& baseline, const Compile& compile, bool onGpu) {
  if (compile.isPtx())
    return {{"-O0"}, {"-O1"}, {"-O2"}, {"-O3"}};
  std::vector<FlagTrial> flags{{"-G"}};
  if (baseline.reachesPtxas())
    for (const char* level : {"-Xptxas=-O0", "-Xptxas=-O1", "-Xptxas=-O2"})
      flags.push_back({level});
  // A GPU runs only its own generation's code, and the PTX of older ones.
  for (const std::string arch : {"sm_75", "sm_80", "sm_90", "sm_100"})
    if (onGpu ? majorOf(arch) < majorOf(compile.arch) : arch != compile.arch)
      flags.push_back({"-arch=" + arch});
  std::erase_if(flags,
                [&](const FlagTrial& own) { return llvm::is_contained(compile.flags, own.flag); });
  return flags;
}

BuildOutcome outcomeWith(const Baseline& baseline, Build build, const std::string& flag,
                         bool onGpu) {
  addFlags(build.compile, {flag});
  return onGpu && flag.starts_with("-arch") ? baseline.outcomeOfPtx(build)
                                            : baseline.outcomeOf(build);
}

/// The same build by each other compiler among the toolkits.
std::vector<Build> otherBuildsOf(const Build& own, std::vector<Toolkit> toolkits) {
  const auto compilerOf = [](const Build& build) {
    return fs::weakly_canonical(build.compile.isPtx() ? ptxasFor(build.toolkit, build.compile)
                                                      : build.toolkit.nvrtcLibrary);
  };
  std::set<fs::path> seen{compilerOf(own)};
  std::vector<Build> others;
  toolkits.push_back(own.toolkit);
  for (const Toolkit& toolkit : toolkits) {
    Build other{toolkit, own.compile};
    other.compile.ptxas.clear();
    if ((!own.compile.isPtx() || !toolkit.ptxas.empty()) && seen.insert(compilerOf(other)).second)
      others.push_back(std::move(other));
  }
  return others;
}

} // namespace

Measurements measureBoundaries(const TicketContext& context, const Case& result,
                               const Reproducer& reproducer,
                               const std::vector<Toolkit>& otherToolkits) {
  const Stopwatch clock;
  const Baseline baseline(context.oracle, result, reproducer);
  const std::vector<Build> builds = buildsOf(reproducer);
  const Build& own = builds.front();
  const bool onGpu = context.oracle.device == Device::Gpu && !baseline.isAboutCrash();
  Measurements measured{.flags = flagsToTry(baseline, own.compile, onGpu)};
  Tasks tasks;

  const std::vector<transforms::TwinKind>& kinds = transforms::twinKinds();
  std::vector<std::optional<Twin>> twins(kinds.size());
  // After a crash no reference says whether the meaning is still the same.
  for (std::size_t index = kinds.size(); index-- > 0;)
    if (kinds[index].alwaysSafe || !baseline.isAboutCrash())
      tasks.emplace_back(
          [&, index] { twins[index] = findTwin(context, baseline, builds, kinds[index], clock); });

  for (FlagTrial& trial : measured.flags)
    tasks.emplace_back(
        [&] { trial.outcome = outcomeWith(baseline, builds.back(), trial.flag, onGpu); });

  if (reproducer.outcome == ReproOutcome::NotTried && !own.toolkit.nvcc.empty() &&
      !own.compile.isPtx())
    tasks.emplace_back([&] { measured.nvcc = baseline.outcomeOf(withNvcc(own)); });

  const std::vector<Build> others = otherBuildsOf(own, otherToolkits);
  measured.toolkits.resize(others.size());
  measured.toolkits.push_back({releaseOf(context.workers, own), BuildOutcome::Fails});
  for (std::size_t index = 0; index < others.size(); ++index)
    tasks.emplace_back([&, index] {
      measured.toolkits[index] = {releaseOf(context.workers, others[index]),
                                  baseline.outcomeOf(others[index])};
    });

  runInParallel(tasks, context.jobs);
  measured.twins = bestFirst(twins);
  std::ranges::sort(measured.toolkits, [](const auto& first, const auto& second) {
    return llvm::StringRef(first.version).compare_numeric(second.version) < 0;
  });
  return measured;
}

} // namespace cureduce
