// What the fuzz targets share. Each defines `fuzz`, and includes this header once.
#pragma once

#include "support/bytes.h"
#include "support/error.h"

#include <llvm/Support/ErrorHandling.h>

namespace cureduce {

/// Whatever it throws is a finding.
void fuzz(std::string_view input);

inline void require(bool holds, const char* promise) {
  if (!holds)
    llvm::report_fatal_error(llvm::Twine("it is not true that ") + promise);
}

/// What `read` gives; nothing where it refuses its input as it should, with this status.
template <class Read>
std::optional<std::invoke_result_t<Read>> unlessRefused(ExitStatus status, Read read) try {
  return read();
} catch (const Error& error) {
  require(error.status() == status, "a refusal has the right status");
  return std::nullopt;
}

} // namespace cureduce

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cureduce::fuzz(cureduce::asText({data, size}));
  return 0;
}
