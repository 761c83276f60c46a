// The ticket of a result: measures what a vendor wants to know, and writes its files.
#pragma once

#include "reducer/ticket/measure/baseline.h"
#include "reducer/ticket/recorded_run.h"
#include "workers/loading.h"

namespace cureduce {

struct TicketRequest {
  const Case& result;
  const Reproducer& reproducer;
  std::optional<GpuDescription> gpu;
  std::vector<Toolkit> otherToolkits;
  /// Both are needed for a workaround.
  std::optional<RecordedRun> recorded;
  std::function<LoadedCase()> loadOriginal;
  bool anonymized = false;
  /// An earlier ticket found one, which stays.
  bool hadWorkaround = false;
};

struct Ticket {
  Measurements measurements;
  /// `ticket.md`, `report.html`, `ticket.zip`, and `workaround.patch` where one was found.
  Files files;
  /// What could not be done, and why.
  std::vector<std::string> notes;
};

Ticket makeTicket(const TicketContext& context, const TicketRequest& request);

} // namespace cureduce
