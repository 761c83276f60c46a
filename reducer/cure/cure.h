// Looks for repairs that remove a kernel's findings, and makes them a patch to the user's files.
#pragma once

#include "workers/loading.h"

namespace cureduce {

struct Cure {
  struct Change {
    Place place;
    /// Such as "start `sum` at zero".
    std::string words;
  };

  std::vector<Change> changes;
  std::string patch;
  /// Those of the original that the patched kernel still has, and that the case does not allow.
  std::vector<Finding> findingsLeft;
};

/// `reference` is the run of the loaded case. The patched files were run on the reference, where
/// the kernel ends and has no new finding. Nothing where no repair helps.
std::optional<Cure> findCure(Workers& workers, const LoadedCase& loaded,
                             const emulator::Outcome& reference, unsigned jobs);

/// What the patch does, line by line. `name` is how the reader finds the patch.
std::string describe(const Cure& cure, std::string_view name);

} // namespace cureduce
