// Finds the threads that have gone around a meeting and on with their work, and never come to it.
#pragma once

#include "oracle/emulator/observer.h"

#include <map>

namespace cureduce::checks {

struct BypassPlan {
  /// A meeting, or a call that may lead to one.
  struct Site {
    /// Those of its function at which a thread has left it behind.
    std::vector<unsigned> joins;
    bool isFollowedByWork = false;
  };

  std::vector<Site> sites;
  /// For each join, whether work follows it within its function.
  std::vector<bool> joins;
};

class BypassChecker : public emulator::Observer {
public:
  /// Stands before a site, with its number.
  static constexpr std::string_view enterMarker = "site_enter";
  static constexpr std::string_view leaveMarker = "site_leave";
  /// Its operand is 1 before a barrier, and 0 after it.
  static constexpr std::string_view barrierMarker = "barrier";
  /// Its operand is the mask of the lanes that are awaited, and 0 once they have come.
  static constexpr std::string_view awaitMarker = "await";
  /// Its operand is the number of the join.
  static constexpr std::string_view joinMarker = "join";

  explicit BypassChecker(const BypassPlan& plan) : plan_(plan) {}

  bool wantsMarker(std::string_view name) const override;
  void onMarker(emulator::WarpView& view, const emulator::Marker& marker) override;
  void onBlockEnd(std::uint64_t blockNumber) override { blocks_.erase(blockNumber); }

private:
  /// The sites that a thread is within, as an index into `chains_`. 0 is none.
  using ChainId = unsigned;
  /// A join in one chain of calls.
  using Join = std::pair<ChainId, unsigned>;

  struct Chain {
    ChainId outer = 0;
    bool isFollowedByWork = false;
    /// Of all its sites.
    std::vector<Join> joins;
  };
  struct Wait {
    emulator::LaneMask mask = 0;
    /// The lanes of the mask that have gone around, and where they went on.
    emulator::LaneMask gone = 0;
    Location join;
    /// All have come, and this lane has not run since.
    bool isOver = false;
  };
  struct Passages {
    /// For each lane, since its last barrier.
    std::array<std::uint64_t, emulator::warpSize> counts{};
    Location location;
  };
  struct Warp {
    std::array<ChainId, emulator::warpSize> chains{};
    std::array<std::uint64_t, emulator::warpSize> barriers{};
    std::array<Wait, emulator::warpSize> waits;
    std::map<Join, Passages> passages;
  };
  struct Block {
    /// By their first thread.
    std::map<std::uint64_t, Warp> warps;
    /// How many barriers have opened.
    std::uint64_t opened = 0;
  };

  ChainId chainOf(ChainId outer, unsigned site);
  void join(const emulator::WarpView& view, Warp& warp, unsigned number) const;
  void leaveBarrier(emulator::WarpView& view, Block& block, Warp& warp) const;
  static void await(emulator::WarpView& view, Warp& warp, const emulator::Lanes& masks);

  const BypassPlan& plan_;
  std::vector<Chain> chains_{Chain{}};
  std::map<std::pair<ChainId, unsigned>, ChainId> chainIds_;
  std::map<std::uint64_t, Block> blocks_;
};

} // namespace cureduce::checks
