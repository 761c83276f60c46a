// What NVIDIA's compiler is asked, and what it answers. Plain data.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/inputs.h"
#include "toolkit/toolkit.h"

namespace cureduce {

struct CompileRequest {
  Toolkit toolkit;
  /// `Auto` means NVRTC here.
  Compile compile;
  std::string source;
  /// The kernel, and the globals that the case sets, as the signature names them.
  Variable kernel;
  std::vector<Variable> globals;
  /// Whether ptxas runs too.
  bool cubin = false;
  /// The signature's `outputVariables`.
  std::vector<Variable> outputVariables;
};

struct Compilation {
  enum class Status { Compiled, Rejected, Crashed };

  Status status = Status::Compiled;
  Module module;
  std::string log;
  /// How it crashed, free of what changes with the source: a signal, a hang or an internal error.
  std::string crash;
};

/// Adds to its `globalSymbols` those of the variables that its PTX still has. No expression can
/// name a function's static variable, so they are found by Clang's symbols.
void findVariables(Module& module, std::span<const Variable> variables);

/// Tells a refusal of the source from a failure of the compiler itself.
Compilation failedCompilation(std::string log);

/// Whether it ended by SIGKILL, which comes from outside the compiler.
bool wasKilled(const Compilation& compilation);

} // namespace cureduce
