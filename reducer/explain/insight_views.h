// An insight for the terminal, as JSON and as a page.
#pragma once

#include "reducer/explain/insight.h"
#include "reducer/pages/page.h"

namespace cureduce {

/// Only the sentences and the map.
std::string textOfPattern(const Insight& insight);
std::string textOf(const Insight& insight, const Source& source);
PageData jsonOf(const Insight& insight, const Source& source);
std::string pageOf(const Insight& insight, const Source& source);

} // namespace cureduce
