#include "db/stored_values.h"

#include "support/duration.h"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

namespace cureduce {

using Json = nlohmann::ordered_json;

std::int64_t timeBefore(std::string_view duration) {
  const std::int64_t now = std::time(nullptr);
  return now - static_cast<std::int64_t>(std::min<double>(secondsIn(duration), now));
}

Json jsonOfTime(std::int64_t seconds) {
  return seconds == 0 ? Json() : Json(fmt::format("{:%FT%TZ}", fmt::gmtime(seconds)));
}

Json jsonOfText(std::string_view text) { return text.empty() ? Json() : Json(text); }

} // namespace cureduce
