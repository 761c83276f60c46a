#include "support/duration.h"

#include "support/error.h"

#include <charconv>
#include <cmath>
#include <map>

namespace cureduce {

double secondsIn(std::string_view time) {
  static const std::map<std::string_view, double> units{
      {"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
  double number = 0;
  const auto [rest, error] = std::from_chars(time.begin(), time.end(), number);
  const auto unit = units.find({rest, time.end()});
  if (error != std::errc() || unit == units.end() || !std::isfinite(number) || number < 0)
    fail(ExitStatus::BadInput, "'{}' is not a time such as 90, 5m, 2h or 30d", time);
  return number * unit->second;
}

} // namespace cureduce
