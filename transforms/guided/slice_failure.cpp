// Drops all that the failure does not depend on.

#include "transforms/guided/guided.h"
#include "transforms/guided/narrower.h"

namespace cureduce::transforms::guided {

Edits sliceFailure(const Subject& subject) {
  return Narrower(subject).editsFor(std::array{Plan{}});
}

} // namespace cureduce::transforms::guided
