// Watches the culprit: its values, and where in the buffers it and its neighbours work.
#pragma once

#include "oracle/reference/observe/setting.h"

namespace cureduce::observation {

class CulpritWatch : public emulator::Observer {
public:
  CulpritWatch(const Setting& setting, std::uint64_t culprit);

  Interests interests() const override { return {.accesses = true}; }
  bool wantsMarker(std::string_view name) const override { return name == valueMarker; }
  void onMarker(emulator::WarpView& warp, const emulator::Marker& marker) override;
  void onAccess(emulator::WarpView& warp, const emulator::Access& access) override;
  void onPrint(emulator::WarpView& warp, unsigned lane, std::uint64_t id) override;
  void onBlockEnd(std::uint64_t blockNumber) override;

  void addTo(Observations& observations) const;

private:
  struct Sample {
    std::uint64_t latest = 0;
    /// Its value at the last of the `wrongWrites` that came before `latest`.
    std::uint64_t atWrongWrite = 0;
    std::uint64_t wrongWrites = 0;
    bool varies = false;
  };
  /// The lowest offset at which some threads access each buffer.
  struct Start {
    Threads threads;
    std::map<std::uint32_t, std::uint64_t> byBuffer;

    void note(const emulator::WarpView& warp, const emulator::Access& access);
  };
  struct Starts {
    Start first;
    Start culprit;
  };

  const Setting& setting_;
  Threads culprit_;
  std::vector<std::optional<Sample>> samples_;
  std::uint64_t wrongWrites_ = 0;
  std::map<Team, Starts> starts_;
  bool blockEnded_ = false;
};

} // namespace cureduce::observation
