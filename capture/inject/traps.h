// Notices the host's accesses to managed memory, by taking away its right to those pages.
//
// The first access gives the right back, and the program goes on as it would alone. A GPU would
// fault on such a page, so traps may be set only while the device is idle.
#pragma once

#include "capture/inject/protocol.h"

namespace cureduce::capture {

/// On all pages that hold some of the stretch. Past a few hundred traps it does nothing.
void setTrap(Stretch stretch, std::uint64_t id);
/// Removes all traps, and returns the ids of those that the host has run into.
std::vector<std::uint64_t> removeTraps();

} // namespace cureduce::capture
