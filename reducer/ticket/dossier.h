// All that a ticket's files say. Plain data, so each file is a function of it.
#pragma once

#include "reducer/conclusion.h"
#include "reducer/ticket/measurements.h"

namespace cureduce {

/// A label and its value.
using Fact = std::pair<std::string, std::string>;

struct Dossier {
  Case result;
  Conclusion conclusion;
  Measurements measurements;
  /// Of the NVRTC that judged, such as "13.0".
  std::string version;
  /// GPU, driver, toolkit and operating system; no path and no host name.
  std::vector<Fact> environment;
  /// Why no workaround was looked for; empty where one was. It may name the user's files.
  std::string whyNoSearch;
  bool anonymized = false;

  const Assessment& assessment() const { return conclusion.assessment; }
  bool onlyNvrtcFails() const { return conclusion.confirmation == Confirmation::Passes; }
};

} // namespace cureduce
