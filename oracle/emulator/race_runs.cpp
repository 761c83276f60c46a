// A kernel whose threads meet only at barriers has the same races in every order, and is run once.
// With atomics, the order can hide a race: a ticket or a lock may happen to order two accesses, or
// may choose the path that a thread takes. The reverse order turns round every pair of blocks, of
// warps and of lanes. In both orders a block's atomics all follow those of the block before it, so
// where only that has ordered an access, the blocks also run mixed.
//
// The cause of a race is found by experiment. The race checker has no effect on a run, so a run
// that waives one rule of the memory model makes the same accesses. If the race is then gone, that
// rule is what the kernel breaks.

#include "oracle/emulator/race_runs.h"

#include "oracle/emulator/execute/scheduler.h"

namespace cureduce::emulator {
namespace {

using Races = std::vector<Finding>;

struct Remedy {
  Leniency leniency;
  MissingOrder::Kind missing;
  const char* hint;
};

constexpr Remedy remedies[] = {
    {{.scopesAreWide = true},
     MissingOrder::Kind::Scope,
     "a fence or an atomic between the two accesses has the scope of one block: use "
     "__threadfence(), and atomics with the scope of the device"},
    {{.readsAcquire = true},
     MissingOrder::Kind::Acquire,
     "the thread that reads the flag acquires nothing: put __threadfence() after that read, or "
     "read with memory_order_acquire"},
    {{.writesRelease = true},
     MissingOrder::Kind::Release,
     "the write of the flag does not release the earlier access: put __threadfence() just before "
     "that write, or write with memory_order_release"},
    {{.readsAcquire = true, .writesRelease = true},
     MissingOrder::Kind::Release,
     "a flag orders nothing by itself: put __threadfence() before its write and after its read, or "
     "use memory_order_release and memory_order_acquire"},
};

bool isAny(const SharingProfile& profile, bool Sharing::* trait) {
  return llvm::any_of(profile.objects, [&](const auto& entry) { return entry.second.*trait; });
}

bool isSameRace(const Finding& first, const Finding& second) {
  return first.kind == FindingKind::Race && second.kind == FindingKind::Race &&
         std::minmax(first.location, first.related[0].location) ==
             std::minmax(second.location, second.related[0].location);
}

/// Nothing where the run gives up. `profile` says what to look out for, and learns more.
std::optional<Races> racesOf(Setting setting, const Options& options, SharingProfile& profile) {
  const auto machine = std::make_unique<Machine>(
      Setting{setting.code, setting.globalSymbols, setting.inputs, options, {}, setting.leniency},
      profile);
  try {
    runLaunch(*machine);
  } catch (const Stop& stop) {
    if (stop.end == End::Unsupported && setting.leniency != Leniency{})
      return std::nullopt;
  }
  Races races = std::move(machine->outcome.findings);
  std::erase_if(races, [](const Finding& finding) { return finding.kind != FindingKind::Race; });
  return races;
}

/// `profile` is that of the run with these options, which has found the races.
void explainRaces(Setting setting, Options options, const SharingProfile& profile,
                  std::span<Finding> findings) {
  if (!isAny(profile, &Sharing::readAtomically))
    return;
  options.maxSteps = 0;
  for (const Sharing& sharing : llvm::make_second_range(profile.objects))
    options.maxSteps = std::max(options.maxSteps, sharing.racedAt);
  const auto isOpen = [](const Finding& finding) {
    return finding.kind == FindingKind::Race && finding.missing.kind == MissingOrder::Kind::Barrier;
  };
  const bool hasNarrowScope = llvm::any_of(setting.code.forms, [](const Form& form) {
    return form.scope < Scope::Device && form.opcode != Opcode::Barrier;
  });
  for (const auto& [leniency, missing, hint] : remedies) {
    if (llvm::none_of(findings, isOpen) || (leniency.scopesAreWide && !hasNarrowScope))
      continue;
    setting.leniency = leniency;
    SharingProfile copy = profile;
    const std::optional<Races> left = racesOf(setting, options, copy);
    for (Finding& race : findings)
      if (isOpen(race) && left &&
          std::ranges::count(*left, race.location, &Finding::location) == 0) {
        race.missing.kind = missing;
        race.hint = hint;
      }
  }
}

bool couldOrderMatter(const SharingProfile& profile, const Outcome& outcome) {
  return isAny(profile, &Sharing::lockOrdered) || isAny(profile, &Sharing::orderedByReading) ||
         isAny(profile, &Sharing::partlyOrdered) ||
         (isAny(profile, &Sharing::contended) && (outcome.decisionMarks & Order) != 0);
}

void addRacesOf(const Setting& setting, Options options, SharingProfile profile,
                std::string_view order, Outcome& outcome) {
  // Blocks that wait for those with lower numbers now spin for long, or for good.
  options.maxSteps = std::min(options.maxSteps, 4 * outcome.steps + 4'000'000);
  Races races = racesOf(setting, options, profile).value_or(Races{});
  std::erase_if(races, [&](const Finding& race) {
    return llvm::any_of(outcome.findings, [&](const Finding& known) {
      return isSameRace(known, race) ||
             (known.kind == race.kind && known.location == race.location);
    });
  });
  explainRaces(setting, options, profile, races);
  for (Finding& race : races) {
    race.message += fmt::format(", if the threads run in {} order", order);
    outcome.findings.push_back(std::move(race));
  }
}

} // namespace

void completeRaces(const Setting& setting, const SharingProfile& profile, Outcome& outcome) {
  explainRaces(setting, setting.options, profile, outcome.findings);
  if (setting.options.alternative || outcome.execution.end != End::Finished ||
      !couldOrderMatter(profile, outcome))
    return;
  Options reverse = setting.options;
  reverse.alternative = true;
  addRacesOf(setting, reverse, profile, "reverse", outcome);
  if (!isAny(profile, &Sharing::orderedByReading))
    return;
  Options mixed = setting.options;
  mixed.zigzag = true;
  addRacesOf(setting, mixed, profile, "another", outcome);
}

} // namespace cureduce::emulator
