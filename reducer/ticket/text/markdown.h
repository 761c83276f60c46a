// `ticket.md`: the text for NVIDIA's bug form or forum.
#pragma once

#include "reducer/ticket/ticket_data.h"

namespace cureduce {

/// It names none of the user's files.
std::string ticketText(const TicketData& data);

} // namespace cureduce
