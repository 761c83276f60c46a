// A launch that the injected library holds back, and what can be asked meanwhile.
#pragma once

#include "capture/inject/comparison_plan.h"
#include "kernel/case/inputs.h"

#include <set>

namespace cureduce::capture {

struct LoadedImage {
  /// A cubin, a fat binary or PTX.
  std::string bytes;
  /// Empty unless it was loaded from a file.
  std::string path;
};

/// Thrown where a launch has gone wrong, or its comparison has, before all of its inputs were read.
struct InputsLost {};

/// The program goes on when this object goes. Each call throws `HungUp` where the process has
/// ended, `Lacking` where the machine has failed, and `BadInput` for any other error of its driver.
class HeldLaunch {
public:
  HeldLaunch(Line line, Greeting greeting, std::string symbol)
      : line_(std::move(line)), greeting_(greeting), symbol_(std::move(symbol)) {}

  const Greeting& greeting() const { return greeting_; }
  const std::string& symbol() const { return symbol_; }
  pid_t process() const { return line_.peer(); }

  /// Waits for all earlier work on the device. Only then does memory hold the launch's inputs.
  /// Throws `BadInput` where that takes too long, or would spoil a graph.
  void settle() const;
  std::vector<Bytes> parameters() const;
  /// These two are empty where there is none.
  Stretch allocationAt(Address address) const;
  Stretch variable(const Variable& variable) const;
  void readInto(Address begin, std::span<std::uint8_t> bytes) const;
  Blob read(Stretch stretch) const;
  /// The same, but large memory that has not changed is not held twice.
  Blob readAgain(Stretch stretch, const Blob& before) const;
  /// What the program gave the driver for the kernel's module; empty where that was not seen.
  LoadedImage image() const;
  std::vector<std::string> ptxInMemory() const;
  /// The paths of the programs and libraries that its process has loaded.
  std::set<std::string> loadedFiles() const;

  /// For a moment, launches of this kernel are only counted.
  void pauseKernel() const { require({Request::Kind::Pause}); }

  /// How far the results of the kernel and of its second opinion differ; none where the GPU has no
  /// room for copies of the arrays, or it would take longer than `seconds`. The kernel has still to
  /// run.
  std::optional<double> compare(const ComparisonPlan& plan, double seconds) const;

  /// Lets the kernel run, and says how it ended; without buffers. If it `mayPrint`, it has the text
  /// that the process printed meanwhile. Throws `BadInput` where the driver refuses it.
  Execution run(bool mayPrint) const;

private:
  struct Result {
    int number = 0;
    std::string name;
  };

  Result attempt(const Request& request, const std::string& text = "") const;
  void require(const Request& request, const std::string& text = "") const;

  Line line_;
  Greeting greeting_;
  std::string symbol_;
};

} // namespace cureduce::capture
