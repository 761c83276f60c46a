// Writes the ticket of a finished reduction once more, from its folder.
#pragma once

#include "reducer/ticket/ticket.h"

namespace cureduce {

struct RewriteOptions {
  fs::path folder;
  /// Only the device and the steps count: the result has its own flags.
  Choices choices;
  /// With the user's flags, as `reduce` had them.
  std::function<LoadedCase(const fs::path& caseFile, const std::string& arch)> loadOriginal;
  /// Beside the workers' own.
  std::vector<Toolkit> otherToolkits;
  unsigned jobs = 1;
  /// Without a choice, the ticket stays as anonymous as the last one was.
  std::optional<bool> anonymize;
  Announce announce = [](std::string_view) {};
};

struct Rewritten {
  /// As the ticket shows it.
  Case result;
  Reproducer reproducer;
  Ticket ticket;
  bool anonymized = false;
};

/// The result is judged again first. Throws `Negative`, and changes nothing, where no toolkit shows
/// its failure on this machine, or where anonymising loses it.
Rewritten rewriteTicket(Workers& workers, History& history, const RewriteOptions& options);

} // namespace cureduce
