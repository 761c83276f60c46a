#include "db/spare_journal.h"

#include "db/database.h"
#include "support/descriptor.h"

#include <fcntl.h>

namespace cureduce {
namespace {

constexpr std::string_view spareJournalPrefix = "/dev/shm/cureduce-journal-";

/// Nothing for any other link, which someone else may have put into a shared folder.
std::optional<fs::path> spareJournalBehind(const fs::path& link) {
  std::error_code noLink;
  const fs::path target = fs::read_symlink(link, noLink).lexically_normal();
  return target.native().starts_with(spareJournalPrefix) ? std::optional(target) : std::nullopt;
}

} // namespace

SpareJournal::SpareJournal(const fs::path& database) : link_(database.string() + "-journal") {
  std::string file = fmt::format("{}XXXXXX", spareJournalPrefix);
  if (Descriptor(mkstemp(file.data())).number() < 0)
    failOnDatabase(database, ENOSPC);
  if (symlink(file.c_str(), link_.c_str()) != 0) {
    unlink(file.c_str());
    failOnDatabase(database, ENOSPC);
  }
}

SpareJournal::~SpareJournal() {
  // A journal with content is still needed, to undo a commit that failed.
  if (std::error_code gone; fs::is_empty(link_, gone))
    unlinkWithSpareJournal(link_.c_str());
}

void requireJournalAtHand(const fs::path& database) {
  const std::string link = database.string() + "-journal";
  if (const auto spare = spareJournalBehind(link); spare && !fs::exists(*spare))
    failOnDatabase(database, ExitStatus::Lacking,
                   fmt::format("a command was killed while it made room, and only its host has the "
                               "journal. Run `cureduce history` there. If that host has restarted, "
                               "copy the database, and remove {}",
                               link));
}

int openWithSpareJournal(const char* path, int flags, int mode) {
  return open(spareJournalBehind(path).value_or(path).c_str(), flags, mode);
}

int unlinkWithSpareJournal(const char* path) {
  const std::optional<fs::path> spare = spareJournalBehind(path);
  const int result = unlink(path);
  if (result == 0 && spare)
    unlink(spare->c_str());
  return result;
}

} // namespace cureduce
