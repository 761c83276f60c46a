#include "workers/recent_analyses.h"

namespace cureduce {

Answer<Analysis> RecentAnalyses::get(const AnalyseRequest& request,
                                     const std::function<Answer<Analysis>()>& analyse) {
  constexpr std::uint64_t leastSteps = 50'000'000;
  constexpr std::size_t mostEntries = 4;
  if (!request.options)
    return analyse();
  Entry wanted{request.kernelCase, *request.options};
  wanted.options.maxSteps = 0;
  wanted.kernelCase.oracle = {};
  wanted.kernelCase.source = {.text = request.kernelCase.source.text};
  wanted.kernelCase.compile.ptxas.clear();
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [kernelCase, options, analysis] : entries_)
      if (options == wanted.options && analysis.outcome.steps <= request.options->maxSteps &&
          kernelCase == wanted.kernelCase)
        return analysis;
  }
  Answer<Analysis> answer = analyse();
  if (answer && answer->outcome.execution.end == End::Finished &&
      answer->outcome.steps >= leastSteps) {
    wanted.analysis = *answer;
    const std::scoped_lock lock(mutex_);
    entries_.push_front(std::move(wanted));
    entries_.resize(std::min(entries_.size(), mostEntries));
  }
  return answer;
}

} // namespace cureduce
