// Cuts a case's buffers down to a part of their content.
#pragma once

#include "kernel/case/inputs.h"
#include "transforms/transform.h"

namespace cureduce::transforms {

class Buffers {
public:
  explicit Buffers(const CaseSubject& subject);

  /// In bytes; 0 where the case has no such buffer.
  std::uint64_t elementSize(std::string_view buffer) const;
  /// Makes the edit keep only the elements that `bytes` touch. False where that changes nothing,
  /// where the bytes start within an element, or where no argument holds the buffer.
  bool keep(const std::string& buffer, ByteSpan bytes, Edit& edit) const;

private:
  const Case& kernelCase_;
  Inputs inputs_;
};

} // namespace cureduce::transforms
