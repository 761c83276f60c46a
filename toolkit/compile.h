// The settings with which a source is compiled.
#pragma once

#include <string>
#include <vector>

namespace cureduce {

/// `Ptxas` is for a source in PTX, and for no other.
enum class Compiler { Auto, Nvrtc, Nvcc, Ptxas };

struct Compile {
  Compiler compiler = Compiler::Auto;
  /// Such as "sm_90". Empty until the device is known, where the case file names none.
  std::string arch;
  /// One flag each, with its value joined on: `-Iinclude`, `-std=c++17`, `-Xptxas=-O1`. After step
  /// zero none is left that acts on the user's preprocessor.
  std::vector<std::string> flags;
  /// These two are only for PTX, whose flags are those of ptxas. The path of the ptxas that the
  /// user's program used, where that is not the toolkit's.
  std::string ptxas;
  /// What made the PTX, such as "triton"; may be empty.
  std::string framework;

  bool isPtx() const { return compiler == Compiler::Ptxas; }
  /// The name of a result's source.
  const char* sourceName() const { return isPtx() ? "kernel.ptx" : "kernel.cu"; }
  bool operator==(const Compile&) const = default;
};

} // namespace cureduce
