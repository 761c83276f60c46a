// Turns a snapshot into the values of a case.
#pragma once

#include "capture/pointers.h"

namespace cureduce::capture {

/// A buffer belongs to a pointer to its start. Where the launch has none, as when it got `data +
/// 1`, it belongs to an element of a global array of this name, which is added to the source.
inline constexpr const char* keeperName = "capturedBuffers";

struct Layout {
  std::map<std::string, Value> arguments;
  std::map<std::string, Value> globals;
  /// By the names of the buffers.
  std::map<std::string, Piece> pieces;
  /// The definition of the keeper; empty where none is needed.
  std::string keeper;
  /// See `PointerMap`.
  std::vector<std::string> gaps;
};

Layout layOut(Snapshot& snapshot, const Signature& signature, Reading reading, bool isPtx);

} // namespace cureduce::capture
