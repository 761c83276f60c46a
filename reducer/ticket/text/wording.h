// The sentences that `ticket.md` and `report.html` share. They claim only what was run.
#pragma once

#include "reducer/ticket/ticket_data.h"

namespace cureduce {

std::string titleOf(const TicketData& data);

/// What a reader must know before all else; empty where there is nothing.
std::string caveatOf(const TicketData& data);

/// The setting, expected against actual, how often, and the stage.
std::vector<Fact> symptomsOf(const TicketData& data);

/// Why the kernel itself is not to blame. Empty unless the verdict is `miscompile`.
std::vector<std::string> checksPassedBy(const TicketData& data);

inline constexpr std::string_view whatTwinsAre =
    "A twin is the kernel with one small change that keeps the expected result.";

/// From the result to its twin, without the first hunk's heading.
std::string diffOf(const Twin& twin, const Case& result);

/// Only those that gave an answer.
std::vector<Fact> flagTableOf(const Measurements& measurements);
std::vector<Fact> toolkitTableOf(const Measurements& measurements);
/// The first bad and the first fixed toolkit.
std::string toolkitSummaryOf(const Measurements& measurements);

std::string workaroundSummaryOf(const TicketData& data);

} // namespace cureduce
