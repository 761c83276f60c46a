// `report.html`: the result and the run that led to it, for the user's own eyes.
#pragma once

#include "reducer/ticket/recorded_run.h"
#include "reducer/ticket/ticket_data.h"

namespace cureduce {

std::string reportPage(const TicketData& data, const std::optional<RecordedRun>& recorded);

} // namespace cureduce
