// The ways to get one instruction of NVIDIA's PTX wrong: it is dropped, or becomes a kindred
// instruction, or has its guard inverted, or gets other operands, or its result is off by 3%.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cureduce::faulty {

struct Fault {
  /// Of the line that it replaces.
  std::size_t offset = 0;
  std::string before;
  std::string after;

  std::string appliedTo(std::string ptx) const { return ptx.replace(offset, before.size(), after); }
};

/// All of them, each once, in the order of the text. Some give PTX that is not valid.
std::vector<Fault> faultsOf(std::string_view ptx);

} // namespace cureduce::faulty
