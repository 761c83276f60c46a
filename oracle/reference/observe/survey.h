// Watches all threads: which code runs, which values never change, and who writes last.
#pragma once

#include "oracle/reference/observe/setting.h"

namespace cureduce::observation {

class Survey : public emulator::Observer {
public:
  explicit Survey(const Setting& setting);

  Interests interests() const override { return {.accesses = true}; }
  bool wantsMarker(std::string_view name) const override;
  void onMarker(emulator::WarpView& warp, const emulator::Marker& marker) override;
  void onAccess(emulator::WarpView& warp, const emulator::Access& access) override;
  void onPrint(emulator::WarpView& warp, unsigned lane, std::uint64_t id) override;

  /// The culprit's number in the launch, or else 0.
  std::uint64_t watchedThread() const { return watchedThread_; }
  Observations observations() const;

private:
  struct Sample {
    std::optional<std::uint64_t> first;
    bool varies = false;
    bool unusable = false;
  };

  const Setting& setting_;
  std::vector<bool> reached_;
  std::vector<Sample> samples_;
  std::vector<std::optional<ByteSpan>> accessed_;
  std::optional<ThreadId> culprit_;
  std::uint64_t watchedThread_ = 0;
};

} // namespace cureduce::observation
