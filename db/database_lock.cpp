#include "db/database_lock.h"

#include "db/database.h"
#include "db/spare_journal.h"
#include "support/stopwatch.h"

#include <cstdarg>
#include <fcntl.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Process.h>
#include <sqlite3.h>
#include <unistd.h>

namespace cureduce {
namespace {

constexpr std::string_view lockPurpose = "lock";
constexpr double secondsForOneHolder = 60;

thread_local const DatabaseLock* heldLock = nullptr;

/// `fcntl`, for which a file system without locks grants every lock.
int lockWherePossible(int file, int command, ...) {
  std::va_list arguments;
  va_start(arguments, command);
  void* const argument = va_arg(arguments, void*);
  va_end(arguments);
  // The last is the kernel's own ENOTSUPP, which some cluster file systems let out.
  const int result = fcntl(file, command, argument);
  if (result >= 0 || !llvm::is_contained({F_GETLK, F_SETLK, F_SETLKW}, command) ||
      !llvm::is_contained({ENOSYS, ENOLCK, EOPNOTSUPP, 524}, errno))
    return result;
  if (command == F_GETLK)
    static_cast<struct flock*>(argument)->l_type = F_UNLCK;
  return 0;
}

template <auto Call, class Result, class... Arguments>
Result unlessLockIsLost(Arguments... arguments) {
  if (heldLock == nullptr || !heldLock->isLost())
    return Call(arguments...);
  errno = ESTALE;
  return -1;
}

void replaceSystemCallsOfSqlite() {
  sqlite3_vfs* const system = sqlite3_vfs_find(nullptr);
  const auto replace = [&](const char* name, auto* call) {
    system->xSetSystemCall(system, name, reinterpret_cast<sqlite3_syscall_ptr>(call));
  };
  replace("fcntl", lockWherePossible);
  for (const char* name : {"pwrite", "pwrite64"})
    replace(name, unlessLockIsLost<pwrite, ssize_t, int, const void*, std::size_t, off_t>);
  replace("ftruncate", unlessLockIsLost<ftruncate, int, int, off_t>);
  replace("open", openWithSpareJournal);
  replace("unlink", unlessLockIsLost<unlinkWithSpareJournal, int, const char*>);
}

/// Returns once there is no claim, after pauses of random length that part the contenders.
void awaitFreeLock(const fs::path& database) {
  fs::path holder;
  Stopwatch held;
  for (unsigned longest = 2'000;; longest = std::min(2 * longest, 100'000U)) {
    std::this_thread::sleep_for(
        std::chrono::microseconds(llvm::sys::Process::GetRandomNumber() % longest));
    const auto claims = livingClaims(database, lockPurpose);
    if (claims.empty())
      return;
    if (!llvm::is_contained(llvm::make_second_range(claims), holder)) {
      holder = claims.begin()->second;
      held = {};
    } else if (held.seconds() > secondsForOneHolder) {
      failOnDatabase(
          database, ExitStatus::Lacking,
          fmt::format("it is locked by another cureduce, which is busy or suspended ({})",
                      holder.filename().string()));
    }
  }
}

} // namespace

DatabaseLock::DatabaseLock(const fs::path& database, std::chrono::seconds lease) {
  static std::once_flag once;
  std::call_once(once, replaceSystemCallsOfSqlite);
  for (;; awaitFreeLock(database)) {
    claim_.emplace(database, lockPurpose, lease);
    const auto claims = livingClaims(database, lockPurpose);
    if (claims.size() == 1 && claims.begin()->second == claim_->path())
      break;
    claim_.reset();
  }
  heldLock = this;
}

DatabaseLock::~DatabaseLock() { heldLock = nullptr; }

} // namespace cureduce
