// Runs the trials of a campaign on several threads, and counts their verdicts.
#pragma once

#include "support/stopwatch.h"
#include "tests/helpers/lawful/campaign.h"
#include "workers/deadline.h"

namespace cureduce {

struct Counts {
  std::map<std::string_view, std::uint64_t> verdicts;
  std::uint64_t trials = 0;
  std::uint64_t faults = 0;

  double shareOf(Verdict verdict) const {
    const auto found = verdicts.find(nameOf(verdict));
    return found == verdicts.end() ? 0 : static_cast<double>(found->second) / trials;
  }
};

/// `words` are COUNT, JOBS and perhaps FIRST_SEED. Each thread has a `Bench` of its own, which
/// `trial` gets with a seed; a seed for which it gives nothing does not count. Prints each fault
/// and remark, and at the end the counts, also after SIGINT or SIGTERM.
template <class Bench>
Counts runCampaign(std::span<const std::string> words, auto trial) {
  constexpr std::uint64_t mostSeedsForATrial = 100;
  const std::uint64_t count = std::stoull(words[0]);
  const unsigned jobs = std::stoul(words[1]);
  const std::uint64_t first = words.size() > 2 ? std::stoull(words[2]) : 0;
  catchInterrupts();
  const Stopwatch clock;
  std::mutex mutex;
  Counts counts;
  std::uint64_t next = first;
  std::uint64_t running = 0;

  const auto work = [&] {
    Bench bench(fs::read_symlink(ownProgram).parent_path() / "cureduce");
    std::unique_lock lock(mutex);
    while (counts.trials + running < count && next - first < mostSeedsForATrial * count &&
           !interruptRequested()) {
      const std::uint64_t seed = next++;
      ++running;
      lock.unlock();
      std::optional<lawful::TrialResult> result;
      try {
        result = std::invoke(trial, bench, seed);
      } catch (const Error& error) {
        result = {Verdict::Unverified, fmt::format("seed {}: {}", seed, error.what())};
      }
      lock.lock();
      --running;
      if (!result)
        continue;
      ++counts.trials;
      ++counts.verdicts[nameOf(result->verdict)];
      counts.faults += !result->fault.empty();
      if (!result->fault.empty())
        fmt::print("fault: {}\n", result->fault);
      if (!result->remark.empty())
        fmt::print("remark: {}\n", result->remark);
      std::fflush(stdout);
    }
  };
  for (std::vector<std::jthread> threads; threads.size() < jobs;)
    threads.emplace_back(work);
  fmt::print("{} cases in {:.0f} s, {} faults: {}\n", counts.trials, clock.seconds(), counts.faults,
             counts.verdicts);
  return counts;
}

} // namespace cureduce
