// The texts that are written from a ticket's data.
#pragma once

#include "reducer/ticket/recorded_run.h"
#include "reducer/ticket/ticket_data.h"

namespace cureduce {

/// `ticket.md`, for NVIDIA's bug form or forum. It names none of the user's files.
std::string ticketText(const TicketData& data);
/// `report.html`: the result and the run that led to it, for the user's own eyes.
std::string reportPage(const TicketData& data, const std::optional<RecordedRun>& recorded);
/// What both say of the arguments, the launch and any flags, in a few words each.
std::vector<Fact> settingOf(const TicketData& data);

} // namespace cureduce
