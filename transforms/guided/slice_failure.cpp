// Drops all that the failure does not depend on.

#include "transforms/guided/narrower.h"

namespace cureduce::transforms::guided {

Edits sliceFailure(const Subject& subject) {
  Edits edits;
  for (const Paths paths : {Paths::Taken, Paths::Possible})
    if (std::optional<Edit> edit = Narrower(subject, paths).editFor({});
        edit && !llvm::is_contained(edits, *edit))
      edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::guided
