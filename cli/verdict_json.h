// An assessment as scripts read it.
#pragma once

#include "capture/coverage.h"
#include "cli/common.h"
#include "oracle/explanation.h"
#include "reducer/cure/cure.h"

namespace cureduce::cli {

Json jsonOf(const Assessment& assessment, const Case& kernelCase);
Json jsonOf(const Finding& finding, const Case& kernelCase);
Json jsonOf(const std::optional<Cure>& cure);
Json jsonOf(const capture::Coverage& coverage);

} // namespace cureduce::cli
