// One launch of the program as a case, with the result that it had there.
#pragma once

#include "capture/launch_assessment.h"
#include "capture/layout.h"
#include "capture/second_opinion.h"
#include "capture/sources.h"

namespace cureduce::capture {

/// With the budget of a first look, for a launch that need not be judged whole.
Choices briefly(Choices choices);

class Recording {
public:
  /// Lets the launch run. Throws `BadInput` where it cannot be recorded. `earlier` is the last
  /// launch that was recorded, if any. This and `judge` throw `InputsLost`.
  ///
  /// Given `secondsToSample`, only what a sample of the blocks uses is read of much data, unless
  /// something seems wrong. Throws `Interrupted` where that sample takes longer.
  Recording(Workers& workers, const Choices& choices, const HeldLaunch& launch,
            const KernelSource& source, const Recording* earlier,
            std::optional<double> secondsToSample);
  ~Recording();

  /// Lets the reference decide what the pointers mean, as all that follows needs. Throws `BadInput`
  /// where no case can stand for the launch.
  void settle();
  /// The same for launches with the same inputs and results.
  std::string fingerprint() const;
  /// Settles the recording first. `isStrict` is as for `assessLaunch`.
  LaunchAssessment judge(bool isStrict);
  /// These three are for a recording that has been judged.
  bool isTooLarge() const;
  std::uint64_t steps() const;
  std::optional<SecondOpinion> secondOpinion() const;
  /// Otherwise it makes no case.
  bool isWhole() const { return snapshot_->isWhole(); }
  /// Whether the launch is known to differ grossly from its second opinion.
  bool isSuspect() const { return isSuspect_; }
  std::uint64_t bytes() const { return snapshot_->bytes(); }
  /// Gives each array in a pool a buffer of its own, where that changes nothing for the reference.
  void splitPools();

  /// What the case lacks, though the kernel does not seem to need it.
  const std::vector<std::string>& gaps() const;
  Files files() const;
  /// In the program, with the buffers in the order of `bind`.
  Execution result() const;
  End end() const { return ending_.end; }

private:
  class Draft;

  std::unique_ptr<Draft> draftOf(const Reading& reading);
  void takeSnapshot(const HeldLaunch& launch);
  bool takeLeastSnapshot(const HeldLaunch& launch, double seconds);
  bool fetchSample();
  void requireComplete();
  LaunchAssessment judgeWith(const Choices& choices, bool isStrict);
  Signature signature() const;
  /// None for a variable that the program lacks, or whose first content the case could not hold.
  std::optional<Piece> pieceOf(const Region& buffer, const Signature& signature) const;

  Workers& workers_;
  Choices choices_;
  const KernelSource& source_;
  const Greeting greeting_;
  const pid_t process_;
  /// Of the launch ahead, where this one may start before that has ended.
  std::vector<Stretch> earlierChanges_;
  const Signature signature_;
  std::unique_ptr<Snapshot> snapshot_;
  Reading reading_;
  std::unique_ptr<Draft> draft_;
  Execution ending_;
  bool isSuspect_ = false;
};

} // namespace cureduce::capture
