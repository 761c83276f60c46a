// Runs PTX on the CPU: the reference's checked PTX, and NVIDIA's own.
#pragma once

#include "oracle/emulator/observer.h"
#include "oracle/emulator/outcome.h"

#include <memory>

namespace cureduce::emulator {

/// A decoded module. What the emulator lacks ends a run as `Unsupported` once a thread reaches it.
class Program {
public:
  explicit Program(const Module& module);
  Program(Program&&) noexcept;
  ~Program();

  /// Observers hear only of a run with checks.
  Outcome run(const Inputs& inputs, const Options& options,
              std::span<Observer* const> observers = {}) const;
  /// With the same outcome, as parts.h explains. Only this one can run a sample.
  Outcome runOnAllCores(const Inputs& inputs, const Options& options,
                        std::span<const MakeObserver> makers = {}) const;

private:
  struct Decoded;
  std::unique_ptr<Decoded> decoded_;
};

} // namespace cureduce::emulator
