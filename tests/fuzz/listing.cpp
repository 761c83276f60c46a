// Reads any text as a listing, and follows the flow of its functions.
#include "ptx/flow.h"
#include "tests/fuzz/target.h"

namespace cureduce {

void fuzz(std::string_view input) try {
  const char* end = input.data();
  for (const ptx::Item& item : ptx::readListing(input)) {
    require(item.text.data() >= std::exchange(end, item.text.end()), "items follow each other");
    if (item.body.empty())
      continue;
    const ptx::Flow flow(item);
    for (const auto& [line, source] : flow.unsetReads())
      require(llvm::is_contained(flow.assignmentsReaching(line, source), ptx::atEntry),
              "the start of the function reaches an unset read");
  }
} catch (const ptx::Unreadable& error) {
  require(*error.what() != '\0', "a refusal has a reason");
}

} // namespace cureduce
