// Times as people write them.
#pragma once

#include <string_view>

namespace cureduce {

/// Of `90`, `90s`, `5m`, `2h` or `30d`. Throws `BadInput` for anything else.
double secondsIn(std::string_view time);

} // namespace cureduce
