#include "oracle/trial/verdict.h"

#include <array>

namespace cureduce {

std::string_view nameOf(Verdict verdict) {
  return std::array{"agrees",         "miscompile",      "compiler-crash", "undefined",
                    "rounding",       "order-dependent", "unsupported",    "unverified",
                    "agrees-in-part", "unexplained",     "wrong-answer"}
      .at(static_cast<std::size_t>(verdict));
}

std::string_view nameOf(Stage stage) {
  return std::array{"nvvm", "ptxas", "unknown"}.at(static_cast<std::size_t>(stage));
}

std::string_view nameOf(Device device) { return device == Device::Gpu ? "gpu" : "emulator"; }

std::string_view nameOf(Symptom symptom) {
  return std::array{"wrong-value", "fault", "hang"}.at(static_cast<std::size_t>(symptom));
}

bool isBlameless(Verdict verdict) {
  return verdict == Verdict::Agrees || verdict == Verdict::Rounding ||
         verdict == Verdict::OrderDependent;
}

} // namespace cureduce
