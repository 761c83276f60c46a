// Tells a checker of each access to memory, with the provenance of its address.
#pragma once

#include "oracle/reference/instrument/provenance.h"
#include "oracle/reference/observers/shadow.h"

namespace cureduce::checks {

/// Marks the loads, stores, copies, atomics, intrinsics and asm statements of a function. Returns
/// whether it has any whose bytes only the emulator knows.
bool watchAccesses(ProvenanceTracker& tracker, llvm::Function& function);

struct WatchedAccess {
  emulator::Target target;
  std::uint64_t size = 0;
  bool writes = false;
  Provenance provenance = 0;
  Location location;
};

class AccessWatcher : public ProvenanceKeeper {
public:
  /// `hasOpaqueAccesses` is what `watchAccesses` gave for any function.
  AccessWatcher(std::string_view channel, bool hasOpaqueAccesses)
      : ProvenanceKeeper(channel), hasOpaqueAccesses_(hasOpaqueAccesses) {}

  Interests interests() const override {
    return {.accesses = hasOpaqueAccesses_, .localAccesses = hasOpaqueAccesses_};
  }
  void onAccess(emulator::WarpView& warp, const emulator::Access& access) final;

protected:
  void onEvent(emulator::WarpView& warp, std::string_view event,
               const emulator::Marker& marker) override;
  virtual void onWatched(emulator::WarpView& warp, unsigned lane, const WatchedAccess& access) = 0;

private:
  struct Operand {
    /// Nothing for a number, or for an address within the shared state space.
    std::optional<emulator::Target> target;
    Provenance provenance = 0;
  };
  using Operands = llvm::SmallVector<Operand, 2>;

  static Provenance provenanceOf(const emulator::Target& target, const Operands& operands);

  const bool hasOpaqueAccesses_;
  /// For each thread that is within an asm statement or an intrinsic.
  std::map<std::uint64_t, Operands> operands_;
};

} // namespace cureduce::checks
