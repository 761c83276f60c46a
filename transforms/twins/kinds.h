// The transforms that the ticket asks for, and the search never does. It includes no Clang header.
#pragma once

#include "transforms/transform.h"

namespace cureduce::transforms {

/// An edit that should keep a kernel's result, and may make a compiler's bug vanish.
struct TwinKind {
  Transform transform;
  /// It follows "passes with".
  std::string_view change;
  /// Whether it keeps the meaning for every input, so that it may go into the user's real code.
  bool alwaysSafe = true;
};

/// The cheapest at run time first.
const std::vector<TwinKind>& twinKinds();

/// One edit for each name that the source declares, which respells all its tokens.
/// Leaves no name of the user's in PTX.
inline constexpr std::string_view tidyPtx = "ptx-tidy";

inline constexpr std::string_view anonymizeNames = "anonymize-names";
/// One edit for the words in all strings, and for the comments and names in `asm` text.
inline constexpr std::string_view anonymizeStrings = "anonymize-strings";

} // namespace cureduce::transforms
