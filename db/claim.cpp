#include "db/claim.h"

#include "db/database.h"
#include "support/bytes.h"
#include "support/descriptor.h"
#include "support/ticker.h"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <llvm/ADT/StringExtras.h>
#include <sys/stat.h>

namespace cureduce {
namespace {

/// A claim's file is DATABASE-claim.PURPOSE.MACHINE.PROCESS.BIRTH.LEASE.SERIAL.
std::string claimPrefixOf(const fs::path& database) {
  return database.filename().string() + "-claim.";
}

std::string firstLineOf(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

ino_t inodeOf(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

/// Equal where process numbers mean the same. A claim that was copied along with its folder gets
/// another one, and so runs out.
std::string machineFor(const fs::path& database) {
  static const std::string system =
      fmt::format("{} {} {}", firstLineOf("/proc/sys/kernel/hostname"),
                  firstLineOf("/proc/sys/kernel/random/boot_id"), inodeOf("/proc/self/ns/pid"));
  return digestOf(fmt::format("{} {}", system, inodeOf(database.parent_path()))).substr(0, 16);
}

/// When a process started, which tells it from a later one of its number. Nothing where the system
/// does not say.
std::optional<std::string> birthOf(pid_t process) {
  constexpr std::size_t birthField = 19;
  const std::string line = firstLineOf(fmt::format("/proc/{}/stat", process));
  llvm::SmallVector<llvm::StringRef> fields;
  llvm::StringRef(line).rsplit(") ").second.split(fields, ' ');
  if (fields.front() == "Z" || (kill(process, 0) != 0 && errno == ESRCH))
    return "ended";
  return fields.size() > birthField ? std::optional(fields[birthField].str()) : std::nullopt;
}

fs::path newClaimFile(const fs::path& database, std::string_view purpose,
                      std::chrono::seconds lease) {
  static std::atomic<std::uint64_t> serial = 0;
  const fs::path file =
      database.parent_path() / fmt::format("{}{}.{}.{}.{}.{}.{}", claimPrefixOf(database), purpose,
                                           machineFor(database), getpid(),
                                           birthOf(getpid()).value_or(""), lease.count(), ++serial);
  if (Descriptor(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)).number() < 0)
    failOnDatabase(database, errno);
  return file;
}

/// The file is opened, since NFS may answer a mere `stat` from its cache.
std::optional<std::time_t> lastTouchOf(const fs::path& file) {
  struct stat status{};
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const bool found = fstat(opened.number(), &status) == 0 || stat(file.c_str(), &status) == 0;
  return found ? std::optional(status.st_mtime) : std::nullopt;
}

/// By the clock that stamps the files, as the clocks of two hosts may differ.
std::time_t timeOnFileServer(const fs::path& database) {
  return lastTouchOf(Claim(database, "clock").path()).value_or(0);
}

} // namespace

Claim::Claim(const fs::path& database, std::string_view purpose, std::chrono::seconds lease)
    : path_(newClaimFile(database, purpose, lease)), lease_(lease),
      renewer_(startTicker(lease_ / 10, [this] { renew(); })) {}

Claim::~Claim() {
  renewer_ = {};
  unlink(path_.c_str());
}

bool Claim::hasLapsed() const { return Clock::now() - renewed_.load() > lease_ / 2; }

void Claim::renew() {
  if (const Clock::time_point now = Clock::now();
      utimensat(AT_FDCWD, path_.c_str(), nullptr, 0) == 0 && !hasLapsed())
    renewed_ = now;
}

std::multimap<std::string, fs::path> livingClaims(const fs::path& database,
                                                  std::string_view start) {
  std::error_code error;
  const std::vector<fs::path> files(fs::directory_iterator(database.parent_path(), error), {});
  if (error)
    failOnDatabase(database, error.value());

  const std::string prefix = claimPrefixOf(database);
  const std::string machine = machineFor(database);
  std::optional<std::time_t> now;
  const auto isRecent = [&](const fs::path& file, std::time_t lease) {
    if (!now)
      now = timeOnFileServer(database);
    const std::optional<std::time_t> touched = lastTouchOf(file);
    return touched && *now - *touched <= lease;
  };

  std::multimap<std::string, fs::path> living;
  for (const fs::path& file : files) {
    const std::string name = file.filename();
    llvm::StringRef rest = name;
    if (!rest.consume_front(prefix) || !rest.starts_with(start))
      continue;
    llvm::SmallVector<llvm::StringRef> parts;
    rest.split(parts, '.');
    pid_t process = 0;
    std::time_t lease = 0;
    if (parts.size() != 6 || !llvm::to_integer(parts[2], process) ||
        !llvm::to_integer(parts[4], lease))
      continue;
    const std::optional<std::string> birth = parts[1] == machine ? birthOf(process) : std::nullopt;
    if (birth ? *birth == parts[3] : isRecent(file, lease))
      living.emplace(parts[0], file);
    else
      unlink(file.c_str());
  }
  return living;
}

} // namespace cureduce
