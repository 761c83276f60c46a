// Holds provenances (provenance.h) while their pointers are in memory or pass between functions.
#pragma once

#include "oracle/emulator/observer.h"

#include <llvm/ADT/DenseMap.h>
#include <map>
#include <unordered_set>

namespace cureduce::checks {

using Provenance = std::uint64_t;

/// Of a pointer that may or may not derive from a label. A check's own numbers lie above it.
inline constexpr Provenance lostProvenance = 1;

class ProvenanceKeeper : public emulator::Observer {
public:
  /// A slot, and what it holds until the other side of the call or the return takes it.
  static constexpr std::string_view pass = "pass";
  static constexpr std::string_view take = "take";
  /// An address and the pointer there. A store adds its provenance, which a load asks for.
  static constexpr std::string_view store = "store";
  static constexpr std::string_view load = "load";
  /// A destination, a source and a size.
  static constexpr std::string_view copy = "copy";

  explicit ProvenanceKeeper(std::string_view channel) : channel_(channel) {}

  bool wantsMarker(std::string_view name) const override;
  void onMarker(emulator::WarpView& warp, const emulator::Marker& marker) final;
  void onBlockEnd(std::uint64_t blockNumber) override;

protected:
  /// For the channel's other markers.
  virtual void onEvent(emulator::WarpView& /*warp*/, std::string_view /*event*/,
                       const emulator::Marker& /*marker*/) {}
  /// What a pointer becomes that is read from a place which `setHolder` has named.
  virtual Provenance fromHolder(const emulator::WarpView& /*warp*/, unsigned /*lane*/,
                                unsigned /*holder*/, std::uint64_t /*pointer*/, Provenance stored) {
    return stored;
  }
  void setHolder(const emulator::WarpView& warp, unsigned lane, std::uint64_t address,
                 std::optional<unsigned> holder);

private:
  struct Stored {
    /// Another value at the place shows that it was written in a way that is not followed.
    std::uint64_t pointer = 0;
    Provenance provenance = 0;
    std::optional<unsigned> holder;
  };
  using Places = llvm::DenseMap<std::uint64_t, Stored>;

  /// The table and the key of an address. Keys of one object lie as far apart as its bytes.
  std::pair<Places*, std::uint64_t> locate(const emulator::WarpView& warp, unsigned lane,
                                           std::uint64_t address);
  Stored* placeAt(const emulator::WarpView& warp, unsigned lane, std::uint64_t address);
  Provenance recall(const emulator::WarpView& warp, unsigned lane, const Stored& place,
                    std::uint64_t pointer);
  void copyPlaces(const emulator::WarpView& warp, unsigned lane, std::uint64_t destination,
                  std::uint64_t source, std::uint64_t size);

  std::string_view channel_;
  /// By the slot alone: no other warp runs between a pass and its take, though other lanes may.
  llvm::DenseMap<std::uint64_t, emulator::Lanes> slots_;
  Places global_;
  /// Shared and local memory, by block.
  std::map<std::uint64_t, Places> blocks_;
  /// The pointers that were ever stored with a provenance.
  std::unordered_set<std::uint64_t> carriers_;
};

} // namespace cureduce::checks
