// A process's claim on something in a database, which holds across hosts and needs no file locks.
//
// Network file systems may have no locks, or locks that hold on one host only. So a claim is an
// empty file beside the database, whose name says who made it. On the same machine a claim lives
// exactly as long as its process. From elsewhere it lives while its owner keeps touching the file.
#pragma once

#include "support/files.h"

#include <atomic>
#include <map>
#include <thread>

namespace cureduce {

class Claim {
public:
  /// Long enough to outlast a restart of the file server.
  static constexpr std::chrono::seconds longLease{300};

  /// `database` is without links, and `purpose` without dots. Other machines take the claim for
  /// dead once it has gone untouched for `lease`. Throws `Lacking` or `BadInput`.
  Claim(const fs::path& database, std::string_view purpose, std::chrono::seconds lease = longLease);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

  const fs::path& path() const { return path_; }

  /// Whether this process has stood still for so long that the claim may soon count as dead.
  bool hasLapsed() const;

private:
  using Clock = std::chrono::steady_clock;

  void renew();

  const fs::path path_;
  const std::chrono::milliseconds lease_;
  /// It stays as it is once the claim has lapsed.
  std::atomic<Clock::time_point> renewed_ = Clock::now();
  std::jthread renewer_;
};

/// The files of the living claims whose purpose starts so, by purpose. It removes the dead ones.
std::multimap<std::string, fs::path> livingClaims(const fs::path& database, std::string_view start);

} // namespace cureduce
