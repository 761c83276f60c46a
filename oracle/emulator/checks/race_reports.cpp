#include "oracle/emulator/checks/race_reports.h"

namespace cureduce::emulator {
namespace {

std::string_view verbOf(Access::Kind kind) {
  constexpr std::array verbs{"reads", "writes", "atomically updates"};
  return verbs.at(static_cast<std::size_t>(kind));
}

/// The same, whichever of the two came first.
std::string causeOf(Access::Kind first, Access::Kind second, const Object& object) {
  constexpr std::array one{"a read", "a write", "an atomic"};
  constexpr std::array two{"two reads", "two writes", "two atomics"};
  const auto [low, high] = std::minmax({std::size_t(first), std::size_t(second)});
  return low == high ? fmt::format("{} of {}", two.at(low), object.name)
                     : fmt::format("{} and {} of {}", one.at(low), one.at(high), object.name);
}

/// `relation` ends the message, and has a place for the other access's author.
Finding findingFor(const Machine& machine, FindingKind kind, const Conflict& conflict,
                   const std::string& author, fmt::format_string<const std::string&> relation) {
  const auto& [touch, lane, earlier] = conflict;
  const AccessEvent& other = machine.events.all[earlier.event];
  return {
      kind,
      machine.code.sites[touch.site],
      fmt::format("{} {} offset {} of {}, {}", machine.describe(lane), verbOf(touch.kind),
                  touch.offsets[lane], touch.object.name, fmt::format(relation, author)),
      {{machine.code.sites[other.site], fmt::format("{} {} it here", author, verbOf(other.kind))}}};
}

} // namespace

void reportRace(Machine& machine, const Conflict& conflict, MissingOrder::Kind missing) {
  using enum MissingOrder::Kind;
  const auto& [touch, lane, earlier] = conflict;
  if (machine.hasReported(FindingKind::Race, machine.code.sites[touch.site]))
    return;
  const AccessEvent& other = machine.events.all[earlier.event];
  const std::string thread = machine.describeThread(earlier.thread & ~AccessRecord::agentBit);
  Finding race = missing == Wait || missing == Completion
                     ? findingFor(machine, FindingKind::Race, conflict,
                                  fmt::format("an asynchronous {} of {}",
                                              missing == Wait ? "copy" : "operation", thread),
                                  "before the wait for {}")
                 : missing == ProxyFence
                     ? findingFor(machine, FindingKind::Race, conflict, thread,
                                  "with no proxy fence after the access by {}")
                     : findingFor(machine, FindingKind::Race, conflict, thread,
                                  "with nothing to order it after the access by {}");
  race.cause = causeOf(touch.kind, other.kind, touch.object);
  const std::uint32_t inBlock = earlier.thread - machine.block->number * machine.blockThreads;
  race.missing = {.kind = missing,
                  .withinWarp =
                      inBlock < machine.blockThreads && inBlock / warpSize == machine.warp->index};
  if (missing == Wait) {
    race.missing.location = race.related[0].location;
    race.hint = "a copy owns its source and its destination until its thread has waited for it, as "
                "with __pipeline_wait_prior(); other threads need a barrier after that wait";
  } else if (missing == Completion) {
    race.hint =
        "wait for the operation first: for the right phase of its mbarrier, which must expect "
        "all its bytes, or with wait_group; other threads need a barrier after that wait";
  } else if (missing == ProxyFence) {
    race.hint =
        "put fence.proxy.async after the thread's access, and before the barrier that orders "
        "the two";
  } else if (machine.agent) {
    race.hint = "start the operation only once that thread is done with these bytes, as by an "
                "mbarrier at which it arrives";
  } else if (missing == Scope) {
    race.missing.location = other.isNarrow ? race.related[0].location : race.location;
    race.hint = "an atomic of block scope serves only its own block: use the scope of the device";
  } else if (inBlock >= machine.blockThreads && machine.isInCluster(earlier.thread)) {
    race.hint =
        "__syncthreads() does not order the blocks of a cluster: use cluster.sync() or an mbarrier";
  } else if (inBlock >= machine.blockThreads) {
    race.hint = "blocks run in any order, and __syncthreads() does not order them: use atomics, a "
                "flag with __threadfence() on both sides, grid.sync() or a second launch";
  }
  touch.object.sharing->racedAt = machine.outcome.steps;
  machine.report(std::move(race));
}

void reportMissingFence(Machine& machine, const Conflict& conflict) {
  std::vector<Finding>& reported = machine.outcome.missingFences;
  if (std::ranges::count(reported, machine.code.sites[conflict.touch.site], &Finding::location) ==
      0)
    reported.push_back(findingFor(
        machine, FindingKind::Race, conflict,
        machine.describeThread(conflict.earlier.thread & ~AccessRecord::agentBit),
        "after the access by {}, but acquires nothing: put __threadfence() after the read "
        "of the flag, and a barrier between that fence and other threads"));
}

void reportStaleCache(Machine& machine, const Conflict& conflict) {
  if (!machine.wants(FindingKind::ConstWrite))
    return;
  const std::string thread =
      machine.describeThread(conflict.earlier.thread & ~AccessRecord::agentBit);
  machine.report(conflict.touch.form.nonCoherent
                     ? findingFor(machine, FindingKind::ConstWrite, conflict, thread,
                                  "through the read-only cache, although {} has written it")
                     : findingFor(machine, FindingKind::ConstWrite, conflict, thread,
                                  "which {} has read through the read-only cache"));
}

} // namespace cureduce::emulator
