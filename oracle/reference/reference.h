// The reference: what a case's source means, or why it means nothing.
#pragma once

#include "frontend/frontend.h"
#include "oracle/emulator/outcome.h"

namespace cureduce {

/// A case that Clang has compiled to checked PTX.
class Reference {
public:
  /// Throws `BadInput` where the source does not compile.
  Reference(Frontend& frontend, const Case& kernelCase);
  Reference(Reference&&) noexcept;
  ~Reference();

  const Signature& signature() const;
  const std::vector<Warning>& warnings() const;

  /// The findings include those that were seen in the source, where a thread reached them.
  emulator::Outcome run(const Inputs& inputs, const emulator::Options& options) const;

private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

/// The case without checks, and with all that it can in registers.
Module plainModuleOf(Frontend& frontend, const Case& kernelCase);

} // namespace cureduce
