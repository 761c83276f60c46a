// The rule of `__restrict__` at run time: while such a pointer is in scope, bytes that are accessed
// through it and that change must not be accessed in any other way.
//
// A provenance names a chain of links, one for each restricted pointer that an address derives
// from. The accesses are logged while any pointer is in scope, and judged once none is.
#pragma once

#include "oracle/reference/observers/access_watch.h"

#include <unordered_map>

namespace cureduce::checks {

struct RestrictPlan {
  struct Pointer {
    std::string name;
    Related declaration;
    /// A kernel's parameter, and a member, count as one pointer for all threads. Each has its own
    /// copy of any other.
    bool isOfLaunch = false;
    /// It stands for all the pointers outside the stack that one declaration covers.
    bool isOutside = false;
  };

  std::vector<Pointer> pointers;
  /// Whether some pointer is known by its place in memory, and not by a label.
  bool hasHolders = false;
  bool hasOpaqueAccesses = false;
};

class RestrictChecker : public AccessWatcher {
public:
  static constexpr std::string_view channel = "restrict";
  // Each of these has an index into the plan first.
  /// Then the address that holds the pointer, or 0.
  static constexpr std::string_view openEvent = "open";
  static constexpr std::string_view closeEvent = "close";
  /// Then an address from which the pointer is read. It counts only outside the stack.
  static constexpr std::string_view outsideEvent = "outside";
  /// Then a value of the pointer and its provenance so far. It asks for the new one.
  static constexpr std::string_view linkEvent = "link";

  explicit RestrictChecker(const RestrictPlan& plan)
      : AccessWatcher(channel, plan.hasOpaqueAccesses), plan_(plan) {}

private:
  using Time = std::uint64_t;
  static constexpr std::uint32_t noScope = ~0U;

  /// The time for which one thread has one pointer.
  struct Scope {
    unsigned pointer = 0;
    ThreadId thread;
    Time begin = 0;
    Time end = ~Time{0};
    /// Where its latest value points, and that value's provenance.
    std::optional<ObjectKey> object;
    Provenance latest = 0;
  };

  struct Link {
    std::uint32_t scope = 0;
    Provenance before = 0;
  };

  struct Entry {
    std::uint64_t offset = 0;
    Time time = 0;
    std::uint64_t thread = 0;
    Provenance provenance = 0;
    Location location;
    std::uint32_t size : 31 = 0;
    std::uint32_t writes : 1 = 0;
    /// The scope whose pointer it may go through. An access through two gives two entries.
    std::uint32_t scope = noScope;
  };

  /// All the accesses to an object whose addresses were last given to one pointer, or to none.
  struct Summary {
    /// One of them, through a pointer if any is.
    Entry example;
    std::uint64_t begin = ~std::uint64_t{0};
    std::uint64_t end = 0;
    bool writes = false;
  };
  using Summaries = std::map<std::optional<unsigned>, Summary>;

  struct Log {
    std::vector<Entry> entries;
    bool isWritten = false;
    /// Of the entries that were judged and dropped while a pointer was still in scope.
    Summaries dropped;
  };

  enum class Answer : std::uint8_t { No, Perhaps, Yes };

  void onEvent(emulator::WarpView& warp, std::string_view event,
               const emulator::Marker& marker) override;
  void onWatched(emulator::WarpView& warp, unsigned lane, const WatchedAccess& access) override;
  Provenance fromHolder(const emulator::WarpView& warp, unsigned lane, unsigned holder,
                        std::uint64_t pointer, Provenance stored) override;

  void close(std::uint64_t thread, unsigned pointer);
  const Link* linkOf(Provenance provenance) const;
  Answer derives(Provenance provenance, std::uint32_t scope) const;
  void judge(emulator::WarpView& warp);
  void judgeAcrossCut(emulator::WarpView& warp, Log& log) const;
  void judgeNeighbours(emulator::WarpView& warp, std::span<Entry> entries) const;
  Answer breaksPromise(const Entry& promised, const Entry& other) const;
  void report(emulator::WarpView& warp, const Entry& promised, const Entry& other) const;
  void reportDoubt(emulator::WarpView& warp, const Entry& promised, Location other,
                   std::string_view cause) const;

  const RestrictPlan& plan_;
  Time now_ = 0;
  std::vector<Scope> scopes_;
  std::vector<Link> links_;
  /// The provenance of the first link. Lower ones are of scopes that have all ended.
  Provenance firstLink_ = lostProvenance + 1;
  /// For each thread that has any, the indices of its open scopes.
  std::unordered_map<std::uint64_t, llvm::SmallVector<std::uint32_t, 4>> open_;
  std::map<ObjectKey, Log> logs_;
  std::size_t logged_ = 0;
};

} // namespace cureduce::checks
