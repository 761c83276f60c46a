#include "oracle/emulator/emulator.h"

#include "oracle/emulator/execute/scheduler.h"
#include "oracle/emulator/machine/results.h"
#include "oracle/emulator/parts.h"
#include "oracle/emulator/race_runs.h"
#include "support/limits.h"

namespace cureduce::emulator {
namespace {

Outcome stopped(Stop stop) { return {.execution = {stop.end, std::move(stop.detail)}}; }

void checkLaunch(const Code& code, const Launch& launch) {
  const auto volume = [](Dim3 shape) { return double(shape.x) * shape.y * shape.z; };
  const std::uint64_t limit =
      std::min(code.maxThreads.value_or(UINT64_MAX), limits::blockThreads.most);
  if (volume(launch.block) == 0 || volume(launch.block) > double(limit))
    throw Stop{End::Unsupported,
               fmt::format("a block of {} threads, where the kernel allows 1 to {}",
                           volume(launch.block), limit)};
  const Dim3 cluster = code.cluster.value_or(launch.cluster);
  if (volume(cluster) == 0 || volume(cluster) > double(limits::clusterBlocks.most) ||
      launch.grid.x % cluster.x != 0 || launch.grid.y % cluster.y != 0 ||
      launch.grid.z % cluster.z != 0)
    throw Stop{End::Unsupported, "a grid that the kernel's clusters do not fit"};
  if (volume(launch.grid) * volume(launch.block) > double(limits::threads.most))
    throw Stop{End::Unsupported, "a grid that is " + limits::threads.passed()};
}

/// A read that races with the first write finds its bytes unset, before that write shows the race.
void putCauseFirst(std::vector<Finding>& findings) {
  const auto unset = std::ranges::find(findings, FindingKind::Uninitialized, &Finding::kind);
  const auto race = std::ranges::find(findings, FindingKind::Race, &Finding::kind);
  if (race != findings.end() && unset < race)
    std::rotate(unset, race, race + 1);
}

/// Throws `Stop` where the run cannot even start.
Outcome runOnce(const Setting& setting, SharingProfile& profile) {
  const auto machine = std::make_unique<Machine>(setting, profile);
  try {
    runLaunch(*machine);
  } catch (Stop& stop) {
    machine->outcome.execution = {stop.end, std::move(stop.detail)};
    machine->outcome.location = machine->location();
  }
  collectBuffers(*machine);
  machine->outcome.blocks = setting.options.blocks;
  return std::move(machine->outcome);
}

/// Whether the marks of a first run are too few, or needlessly many.
bool needsSecondRun(const Outcome& outcome, const SharingProfile& profile) {
  if (outcome.execution.end != End::Finished)
    return false;
  const auto isOrder = [](std::uint8_t marks) { return (marks & Order) != 0; };
  const bool marked =
      isOrder(outcome.printing.allMarks()) ||
      llvm::any_of(outcome.marks, [&](const Blob& marks) { return isOrder(marks.anyBits()); });
  return llvm::any_of(llvm::make_second_range(profile.objects), [&](const Sharing& sharing) {
    return sharing.lockOrdered || (marked && sharing.readAtomically && !sharing.contended);
  });
}

/// Counts the doubted objects as contended. False where that changes no atomic's marks.
bool learnFromDoubts(SharingProfile& profile) {
  bool matters = false;
  for (Sharing& sharing : llvm::make_second_range(profile.objects))
    if (sharing.doubted && !std::exchange(sharing.contended, true))
      matters |= sharing.readAtomically;
  return matters;
}

/// The first run marks whatever an atomic reads, and so may doubt the very counter that it read.
/// These runs start from the contention that it saw, and add only what follows from that.
Outcome runWithKnownSharing(const Setting& setting, SharingProfile& profile) {
  profile.known = true;
  for (Sharing& sharing : llvm::make_second_range(profile.objects))
    sharing.doubted = false;
  for (;;)
    if (Outcome outcome = runOnce(setting, profile); !learnFromDoubts(profile))
      return outcome;
}

} // namespace

struct Program::Decoded {
  Code code;
  std::map<std::string, std::string> globalSymbols;
  /// Why the module cannot be read, if so.
  std::optional<std::string> error;
};

Program::Program(const Module& module) : decoded_(std::make_unique<Decoded>()) {
  decoded_->globalSymbols = module.globalSymbols;
  try {
    decoded_->code = decode(module);
  } catch (const ptx::Unreadable& error) {
    decoded_->error = error.what();
  }
}

Program::Program(Program&&) noexcept = default;
Program::~Program() = default;

Outcome Program::runOnAllCores(const Inputs& inputs, const Options& options,
                               std::span<const MakeObserver> makers) const {
  const auto runPart = [&](const Options& part) {
    std::vector<std::unique_ptr<Observer>> owned;
    std::vector<Observer*> observers;
    for (const MakeObserver& make : makers)
      observers.push_back(owned.emplace_back(make()).get());
    return run(inputs, part, observers);
  };
  Launch launch = inputs.launch;
  launch.cluster = decoded_->code.cluster.value_or(launch.cluster);
  return runInParts(launch, options, runPart);
}

Outcome Program::run(const Inputs& inputs, const Options& options,
                     std::span<Observer* const> observers) const try {
  if (decoded_->error)
    return stopped({End::Unsupported, *decoded_->error});
  checkLaunch(decoded_->code, inputs.launch);
  Setting setting{decoded_->code, decoded_->globalSymbols, inputs, options};
  if (options.check)
    setting.observers = observers;
  SharingProfile profile;
  Outcome outcome = runOnce(setting, profile);
  if (options.check)
    completeRaces(setting, profile, outcome);
  putCauseFirst(outcome.findings);
  if (needsSecondRun(outcome, profile)) {
    setting.observers = {};
    Outcome second = runWithKnownSharing(setting, profile);
    outcome.marks = std::move(second.marks);
    outcome.printing = std::move(second.printing);
    outcome.bounds = std::move(second.bounds);
    outcome.decisionMarks = second.decisionMarks;
    outcome.footprints = std::move(second.footprints);
  }
  for (Observer* observer : observers)
    observer->onEnd(outcome);
  return outcome;
} catch (Stop& stop) {
  return stopped(std::move(stop));
} catch (const std::bad_alloc&) {
  return stopped({End::Unsupported, "a launch that needs more memory than this machine has"});
}

} // namespace cureduce::emulator
