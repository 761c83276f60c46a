#include "oracle/reference/observers/bypass_checker.h"

#include "oracle/reference/instrument/instrumenter.h"

namespace cureduce::checks {

using namespace emulator;

bool BypassChecker::wantsMarker(std::string_view name) const {
  return llvm::is_contained({enterMarker, leaveMarker, barrierMarker, awaitMarker, joinMarker},
                            name);
}

void BypassChecker::onMarker(WarpView& view, const Marker& marker) {
  Block& block = blocks_[view.blockNumber()];
  Warp& warp = block.warps[view.firstThread()];
  const std::size_t number = siteOf(view, marker);
  if (marker.name == joinMarker) {
    join(view, warp, number);
  } else if (marker.name == awaitMarker) {
    await(view, warp, *marker.operands[0].values);
  } else if (marker.name == barrierMarker && number == 0) {
    leaveBarrier(view, block, warp);
  } else if (marker.name == barrierMarker) {
    for (const unsigned lane : EachLane{view.active()})
      ++warp.barriers[lane];
  } else {
    // Lanes that run together came by the same calls.
    const ChainId own = warp.chains[std::countr_zero(view.active())];
    const ChainId next = marker.name == enterMarker ? chainOf(own, number) : chains_[own].outer;
    for (const unsigned lane : EachLane{view.active()})
      warp.chains[lane] = next;
  }
}

BypassChecker::ChainId BypassChecker::chainOf(ChainId outer, unsigned site) {
  const auto [known, isNew] = chainIds_.try_emplace({outer, site}, chains_.size());
  if (isNew) {
    Chain chain = chains_[outer];
    chain.outer = outer;
    chain.isFollowedByWork |= plan_.sites[site].isFollowedByWork;
    for (const unsigned join : plan_.sites[site].joins)
      chain.joins.emplace_back(outer, join);
    chains_.push_back(std::move(chain));
  }
  return known->second;
}

void BypassChecker::join(const WarpView& view, Warp& warp, unsigned number) const {
  const LaneMask arrivals = view.active();
  const Join join{warp.chains[std::countr_zero(arrivals)], number};
  if (!plan_.joins[number] && !chains_[join.first].isFollowedByWork)
    return;
  Passages& passages = warp.passages[join];
  passages.location = view.location();
  for (const unsigned lane : EachLane{arrivals})
    ++passages.counts[lane];
  // Lanes that are earlier in the code run first, so those that are left behind wait already.
  for (const unsigned lane : EachLane{~arrivals})
    if (Wait& wait = warp.waits[lane]; !wait.isOver && (wait.mask & arrivals) != 0 &&
                                       llvm::is_contained(chains_[warp.chains[lane]].joins, join)) {
      wait.gone |= wait.mask & arrivals;
      wait.join = passages.location;
    }
}

/// A thread that did not come has exited. It went around this very barrier if it has passed one of
/// its joins more often than those who came.
void BypassChecker::leaveBarrier(WarpView& view, Block& block, Warp& warp) const {
  const unsigned first = std::countr_zero(view.active());
  const std::uint64_t count = warp.barriers[first];
  if (std::exchange(block.opened, count) != count)
    for (const Join& join : chains_[warp.chains[first]].joins) {
      const std::uint64_t own = warp.passages[join].counts[first];
      for (Warp& other : llvm::make_second_range(block.warps)) {
        const Passages& passages = other.passages[join];
        for (unsigned lane = 0; lane < warpSize; ++lane)
          if (other.barriers[lane] + 1 == count && passages.counts[lane] > own)
            view.report({FindingKind::BarrierDivergence,
                         view.location(),
                         "some threads of the block wait at this barrier, and others go around it",
                         {{passages.location, "they go on here"}}});
      }
    }
  for (Passages& passages : llvm::make_second_range(warp.passages))
    for (const unsigned lane : EachLane{view.active()})
      passages.counts[lane] = 0;
}

/// Lanes that have gone around may still meet the others from another place.
void BypassChecker::await(WarpView& view, Warp& warp, const Lanes& masks) {
  for (const unsigned lane : EachLane{view.active()}) {
    const auto mask = static_cast<LaneMask>(masks[lane]);
    const Wait ended = std::exchange(warp.waits[lane], {mask});
    for (const unsigned other : EachLane{ended.isOver ? 0 : ended.mask & ~view.active()})
      warp.waits[other].isOver |= warp.waits[other].mask == ended.mask;
    if (ended.gone != 0 && !view.hasReported(FindingKind::WarpMask, view.location()))
      view.report({FindingKind::WarpMask,
                   view.location(),
                   fmt::format("{} waits here with the mask {:#010x}, but the lanes {:#010x} go on "
                               "without it",
                               view.describe(lane), ended.mask, ended.gone),
                   {{ended.join, "they go on here"}}});
  }
  for (const unsigned waiter : EachLane{~view.active()})
    for (const unsigned lane : EachLane{warp.waits[waiter].gone & view.active()})
      if (warp.waits[lane].mask == warp.waits[waiter].mask)
        warp.waits[waiter].gone &= ~(LaneMask{1} << lane);
}

} // namespace cureduce::checks
