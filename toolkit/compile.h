// The settings with which a source is compiled.
#pragma once

#include <string>
#include <vector>

namespace cureduce {

enum class Compiler { Auto, Nvrtc, Nvcc };

struct Compile {
  Compiler compiler = Compiler::Auto;
  /// Such as "sm_90". Empty until the device is known, where the case file names none.
  std::string arch;
  /// One flag each, with its value joined on: `-Iinclude`, `-std=c++17`, `-Xptxas=-O1`. After step
  /// zero none is left that acts on the user's preprocessor.
  std::vector<std::string> flags;

  bool operator==(const Compile&) const = default;
};

} // namespace cureduce
