#include "workers/pool.h"

#include "support/stopwatch.h"

namespace cureduce {
namespace {

/// Nothing is known about a role's first request, which is usually the user's whole case.
constexpr double firstPatience = 600;
constexpr double leastPatience = 60;

bool leavesWorkerUnfit(const Request& request, const Reply& reply) {
  if (const auto* tallies = std::get_if<std::vector<Tally>>(&reply))
    return !tallies->empty() && tallies->back().execution.end != End::Finished;
  const auto* refusal = std::get_if<Refusal>(&reply);
  return refusal != nullptr && (refusal->status != ExitStatus::BadInput ||
                                std::holds_alternative<DescribeGpuRequest>(request));
}

} // namespace

WorkerPool::WorkerPool(fs::path program, std::optional<double> patience)
    : program_(std::move(program)), patience_(patience) {}

WorkerPool::~WorkerPool() {
  // All die at once; each handle then only has to reap its own.
  for (const auto& [name, role] : roles_)
    for (const Idle& idle : role.idle)
      idle.worker->kill();
}

std::unique_ptr<Worker> WorkerPool::acquire(const std::string& role) {
  std::unique_lock lock(mutex_);
  const auto markBusy = [&](const Worker& worker) {
    if (halted_)
      fail(ExitStatus::Interrupted, "interrupted");
    busy_.insert(&worker);
  };
  for (std::vector<Idle>& idle = roles_[role].idle; !idle.empty();) {
    // The one that was used last has the warmest caches.
    Idle spare = std::move(idle.back());
    idle.pop_back();
    markBusy(*spare.worker);
    if (spare.warmingUp) {
      lock.unlock();
      spare.worker->receive(firstPatience);
      lock.lock();
    }
    // A death before the request must not count as a crash on it.
    if (!spare.worker->hasEnded())
      return std::move(spare.worker);
    busy_.erase(spare.worker.get());
  }
  lock.unlock();
  auto worker = std::make_unique<Worker>(program_, folder_.path());
  lock.lock();
  markBusy(*worker);
  return worker;
}

double WorkerPool::patienceFor(const std::string& role) {
  const std::scoped_lock lock(mutex_);
  const std::optional<double> slowest = roles_[role].slowestSeconds;
  return patience_.value_or(slowest ? std::max(leastPatience, 20 * *slowest) : firstPatience);
}

Reply WorkerPool::ask(const std::string& role, const Request& request,
                      std::optional<double> seconds, const std::stop_token& stale) {
  const double patience = seconds ? *seconds : patienceFor(role);
  std::unique_ptr<Worker> worker = acquire(role);
  const Stopwatch clock;
  bool isStopped = false;
  Reply reply = [&] {
    const std::stop_callback stop(stale, [&] {
      isStopped = true;
      worker->kill();
    });
    return worker->ask(request, patience);
  }();
  const double taken = clock.seconds();

  const std::scoped_lock lock(mutex_);
  busy_.erase(worker.get());
  if (halted_)
    fail(ExitStatus::Interrupted, "interrupted");
  if (isStopped)
    throw Unwanted();
  if (!worker->hasEnded() && !leavesWorkerUnfit(request, reply)) {
    Role& own = roles_[role];
    own.slowestSeconds = std::max(own.slowestSeconds.value_or(0), taken);
    own.idle.push_back({std::move(worker)});
  }
  return reply;
}

void WorkerPool::keepSpares(const std::string& role, std::size_t count, const Request& warmUp) {
  std::unique_lock lock(mutex_);
  std::vector<Idle>& idle = roles_[role].idle;
  for (std::size_t have = idle.size(); have < count; ++have) {
    // Starting a process takes milliseconds, in which other requests go on.
    lock.unlock();
    auto worker = std::make_unique<Worker>(program_, folder_.path());
    worker->send(warmUp, leastPatience);
    lock.lock();
    idle.insert(idle.begin(), {std::move(worker), true});
  }
}

void WorkerPool::halt() {
  const std::scoped_lock lock(mutex_);
  halted_ = true;
  for (const Worker* worker : busy_)
    worker->kill();
}

void WorkerPool::resume() {
  const std::scoped_lock lock(mutex_);
  halted_ = false;
}

std::uint64_t WorkerPool::mostResidentBytes() {
  const std::scoped_lock lock(mutex_);
  std::uint64_t most = 0;
  for (const Worker* worker : busy_)
    most = std::max(most, worker->residentBytes());
  return most;
}

double WorkerPool::shareDone() {
  const std::scoped_lock lock(mutex_);
  double most = 0;
  for (const Worker* worker : busy_)
    most = std::max(most, worker->shareDone());
  return most;
}

void WorkerPool::retireAllBut(const std::set<std::string>& roles) {
  std::vector<Idle> retired;
  const std::scoped_lock lock(mutex_);
  for (auto& [name, other] : roles_)
    if (!roles.contains(name))
      for (Idle& idle : std::exchange(other.idle, {})) {
        idle.worker->kill();
        retired.push_back(std::move(idle));
      }
}

} // namespace cureduce
