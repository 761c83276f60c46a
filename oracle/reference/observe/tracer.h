// Follows data through the variables and the memory of one block.
#pragma once

#include "oracle/reference/observe/setting.h"

#include <llvm/ADT/DenseSet.h>

namespace cureduce::observation {

class Tracer : public emulator::Observer {
public:
  Tracer(const Setting& setting, Threads block);

  Interests interests() const override {
    return {.accesses = true, .localAccesses = true, .calls = true};
  }
  bool wantsMarker(std::string_view name) const override;
  void onMarker(emulator::WarpView& warp, const emulator::Marker& marker) override;
  void onAccess(emulator::WarpView& warp, const emulator::Access& access) override;
  void onPrint(emulator::WarpView& warp, unsigned lane, std::uint64_t id) override;
  void onCall(emulator::WarpView& warp, std::string_view symbol) override;
  void onReturn(emulator::WarpView& warp) override;

  Trace finish() &&;

private:
  /// One call of a function by one thread.
  struct Frame {
    std::uint32_t call = 0;
    /// Tells it from the others that have been at its depth. Never 0.
    std::uint32_t serial = 1;
  };
  struct Byte {
    std::optional<Point> writer;
    /// On a stack, the frame whose variable it was last. The other bytes there pass arguments and
    /// results with no event, so their writers would be stale.
    std::uint32_t depth = 0;
    std::uint32_t serial = 0;
  };
  static constexpr std::size_t pageSize = 64;
  using Page = std::array<Byte, pageSize>;
  /// The space and the object, where a stack counts as an object of its own, and the page in it.
  using PageKey = std::pair<std::uint64_t, std::uint64_t>;

  /// The lane's number in the block.
  std::uint64_t threadOf(const emulator::WarpView& warp, unsigned lane) const;
  Point pointIn(std::uint32_t call, std::uint32_t offset) const;
  std::uint32_t callAt(Point site);
  template <class Visit>
  void forEachByte(const emulator::Target& target, std::uint64_t size, std::uint64_t thread,
                   Visit visit);
  void declare(const emulator::WarpView& warp, const emulator::Marker& marker);
  void follow(const emulator::Access& access, unsigned lane, std::uint64_t thread, Point point);

  const Setting& setting_;
  Threads block_;
  Trace trace_;
  std::vector<std::vector<Frame>> stacks_;
  std::uint32_t serial_ = 1;
  std::map<Point, std::uint32_t> callsBySite_;
  /// Pairs of a call and a basic block.
  llvm::DenseSet<std::pair<std::uint32_t, std::uint32_t>> reached_;
  llvm::DenseMap<PageKey, std::unique_ptr<Page>> pages_;
  DataFlow latestFlow_;
  /// The buffer of the wrong element, once it has been written.
  std::optional<emulator::Target> wrongTarget_;
};

} // namespace cureduce::observation
