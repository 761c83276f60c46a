// What the injected library needs to compare a launch with its second opinion.
#pragma once

#include "capture/inject/protocol.h"

#include <array>

namespace cureduce::capture {

/// How many times as long as the kernel its second opinion is expected to take.
inline constexpr double slowdownWithoutOptimisation = 30;

/// The numbers of one format in the array that a pointer among the parameters leads to.
struct Column {
  /// The kernel of divergence_kernel.h has these numbers.
  enum class Format : std::uint32_t { Byte, F16, BF16, F32, F64 };

  std::uint32_t parameter = 0;
  /// Of the pointer, in that parameter.
  std::uint32_t at = 0;
  Format format = Format::Byte;
  /// Of the first number, from the pointer.
  std::uint32_t offset = 0;
  std::uint32_t stride = 1;

  std::uint32_t numberBytes() const { return std::array{1, 2, 2, 4, 8}[unsigned(format)]; }
};

struct ComparisonPlan {
  /// Of the second opinion.
  std::string cubin;
  std::string symbol;
  /// An array that has none is compared byte by byte.
  std::vector<Column> columns;
  /// The second opinion's variables, and where the program has its own.
  std::vector<std::string> variableSymbols;
  std::vector<Stretch> variables;

  void sendOver(const Line& line) const {
    line.sendText(cubin);
    line.sendText(symbol);
    line.sendList(columns);
    line.sendTexts(variableSymbols);
    line.sendList(variables);
  }

  static ComparisonPlan receivedFrom(const Line& line) {
    return {line.receiveText(), line.receiveText(), line.receiveList<Column>(), line.receiveTexts(),
            line.receiveList<Stretch>()};
  }
};

} // namespace cureduce::capture
