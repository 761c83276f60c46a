// Independent judgements, several at once.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

namespace cureduce {

/// From so many jobs on, waiting costs more than work that turns out needless.
inline constexpr unsigned manyJobs = 8;

/// The cores that this process may use.
unsigned availableCores();

/// Once the token says stop, neither its answer nor its exception counts.
using IndexTest = std::function<bool(std::size_t, const std::stop_token&)>;

/// The lowest index below `count` that `holds`. It is the same for any number of jobs. An exception
/// ends the search, and is thrown again.
std::optional<std::size_t> findInParallel(std::size_t count, unsigned jobs, const IndexTest& holds);

/// On all cores that this process may use.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& task);

void runInParallel(const std::vector<std::function<void()>>& tasks, unsigned jobs);

} // namespace cureduce
