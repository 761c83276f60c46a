// A case as one self-checking program, which needs no other file.
#pragma once

#include "kernel/case/case.h"
#include "oracle/emulator/outcome.h"

namespace cureduce {

/// What a right launch does.
struct Expectation {
  enum class Symptom { WrongValue, Fault, Hang, CompilerCrash };

  struct Buffer {
    /// An index into `Inputs::buffers`.
    std::uint32_t index = 0;
    /// As the reference left it.
    Blob content;
    /// For each byte, the bits that are no evidence; zeros follow its end. A number is compared
    /// only where all its bits are evidence. Padding never is, nor a pointer out of all buffers.
    Blob ignored;
    /// Floats among the ignored bytes that must lie within these bounds.
    emulator::Bounds bounds;
  };

  /// How the wrong launch differs. Only `WrongValue` needs outputs.
  Symptom symptom = Symptom::WrongValue;
  std::vector<Buffer> buffers;
  /// Where the wrong output is the printed text.
  std::optional<emulator::Printing> printing;
  /// The variables among `Inputs::buffers` that the build has.
  std::vector<std::uint32_t> variables;
  /// A float may be off by the absolute tolerance plus the relative one times the expected value.
  /// With neither, bits are compared, and any NaN equals any NaN.
  double absoluteTolerance = 0;
  double relativeTolerance = 0;
  /// More than one for a failure that comes and goes.
  std::uint32_t launches = 1;
  std::uint32_t hangSeconds = 10;
};

/// The shell line that makes the program `name` of `name`.cu. It starts with `nvcc`, as it is.
std::string buildCommandOf(const std::string& nvcc, const Compile& compile, std::string_view name);

/// The text of `repro.cu`: the kernel's source, and a `main` that exits 1 on the failure, 0 without
/// it, and 2 where CUDA cannot run it. Its first comment holds the nvcc command, for a file
/// `name`.cu.
std::string reproProgram(const Case& kernelCase, const Signature& signature, const Inputs& inputs,
                         const Expectation& expectation, std::string_view name = "repro");

/// The text of `repro_nvrtc.cpp`: the same through NVRTC and the driver API, for a failure that
/// nvcc does not have.
std::string nvrtcReproProgram(const Case& kernelCase, const Signature& signature,
                              const Inputs& inputs, const Expectation& expectation,
                              std::string_view name = "repro_nvrtc");

} // namespace cureduce
