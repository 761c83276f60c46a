#include "support/limits.h"

#include "support/error.h"

namespace cureduce {
namespace {

std::string withCommas(std::uint64_t number) {
  return number < 1000 ? fmt::to_string(number)
                       : fmt::format("{},{:03}", withCommas(number / 1000), number % 1000);
}

std::string inLargestUnit(std::uint64_t bytes) {
  using namespace limits;
  for (const auto& [size, name] : {std::pair{gib, "GiB"}, {mib, "MiB"}, {kib, "KiB"}})
    if (bytes % size == 0)
      return fmt::format("{} {}", bytes / size, name);
  return withCommas(bytes) + " bytes";
}

} // namespace

std::string Limit::text() const {
  return fmt::format("{} {}", unit == Unit::Bytes ? inLargestUnit(most) : withCommas(most), what);
}

std::string Limit::passed() const { return "past the limit of " + text(); }

void Limit::enforce(std::uint64_t amount, std::string_view subject) const {
  if (amount > most)
    fail(ExitStatus::BadInput, "{}: {}", subject, passed());
}

} // namespace cureduce
