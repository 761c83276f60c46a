// What is kept of a GPU's results for each probe, and how other results are compared with that.
#pragma once

#include "tests/oracle/emulator/instructions/probe.h"

namespace cureduce::emulator::conformance {

/// From a probe's name to its answer.
using Answers = std::map<std::string, std::string>;

Answers readAnswers();
void writeAnswers(const Answers& answers, std::string_view device);

/// A digest of the results, or the results themselves where the emulator only comes close.
std::string answerOf(const Probe& probe, const Execution& execution);

/// Says how `execution` differs from `answer`, if it does.
std::optional<std::string> mismatchOf(const Probe& probe, const Execution& execution,
                                      std::string_view answer);

} // namespace cureduce::emulator::conformance
