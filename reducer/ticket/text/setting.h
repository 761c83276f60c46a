// What the kernel is built and launched with, in a few words each.
#pragma once

#include "reducer/ticket/ticket_data.h"

namespace cureduce {

/// The arguments, the launch, and any flags.
std::vector<Fact> settingOf(const TicketData& data);

} // namespace cureduce
