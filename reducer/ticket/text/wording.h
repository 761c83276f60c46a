// The sentences that `ticket.md` and `report.html` share. They claim only what was run.
#pragma once

#include "reducer/ticket/ticket_data.h"

namespace cureduce {

std::string titleOf(const Dossier& dossier);

/// What a reader must know before all else; empty where there is nothing.
std::string caveatOf(const Dossier& dossier);

/// The setting, expected against actual, how often, and the stage.
std::vector<Fact> symptomsOf(const Dossier& dossier);

/// Why the kernel itself is not to blame. Empty unless the verdict is `miscompile`.
std::vector<std::string> checksPassedBy(const Dossier& dossier);

inline constexpr std::string_view whatTwinsAre =
    "A twin is the kernel with one small change that keeps the expected result.";

/// From the result to its twin, without the first hunk's heading.
std::string diffOf(const Twin& twin, const Case& result);

/// Only those that gave an answer.
std::vector<Fact> flagTableOf(const Measurements& measurements);
std::vector<Fact> toolkitTableOf(const Measurements& measurements);
/// The first bad and the first fixed toolkit.
std::string toolkitSummaryOf(const Measurements& measurements);

std::string workaroundSummaryOf(const Dossier& dossier);

} // namespace cureduce
