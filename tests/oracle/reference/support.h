// Runs small kernels on the reference, and states what it should find.
#pragma once

#include "oracle/reference/reference.h"

namespace cureduce {

struct Setting {
  /// The value of each scalar parameter. Each pointer gets a buffer of 64 zeroed elements.
  Integer n = 0;
  std::uint32_t threads = 1;
  std::vector<std::string> flags;
  /// Values that replace those, by parameter.
  std::map<std::string, Value> arguments;
  std::uint32_t blocks = 1;
};

struct ReferenceRun {
  emulator::Outcome outcome;
  std::vector<std::string> warnings;

  /// Of the first buffer, as 32-bit words.
  std::uint32_t word(std::size_t index) const;
  std::uint8_t marksOfByte(std::size_t offset) const;
};

/// A source without a kernel becomes the body of `k(int* out, int n)`.
ReferenceRun runOnReference(std::string source, const Setting& setting = {});

/// The first finding is of this kind, its message holds `words`, and it is on the line that ends in
/// `// fault`, or else on the first.
void expectFinding(FindingKind kind, const std::string& words, const std::string& source,
                   const Setting& setting = {});
/// No finding, but a blind spot of this kind whose message holds `words`.
void expectBlindSpot(FindingKind kind, const std::string& words, const std::string& source,
                     const Setting& setting = {});
/// With no finding and no blind spot.
void expectAccepted(const std::string& source, const Setting& setting = {});

/// Kind, line and message of each.
std::string textOf(const std::vector<Finding>& findings);

} // namespace cureduce
