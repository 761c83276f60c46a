#include "workers/recent_modules.h"

#include <fmt/ranges.h>
#include <llvm/ADT/ScopeExit.h>

namespace cureduce {
namespace {

constexpr std::size_t capacity = 96;

std::string digestOf(const CompileRequest& request, bool cubin) {
  const Compile& compile = request.compile;
  std::string text = fmt::format("{} {} {} {} {} {} {} {} {}", request.toolkit.ptxas, compile.ptxas,
                                 request.toolkit.nvrtcLibrary, request.toolkit.root,
                                 compile.compiler == Compiler::Nvcc, compile.arch, compile.flags,
                                 cubin, request.kernel.name);
  for (const Variable& global : request.globals)
    text += " " + global.name;
  for (const Variable& variable : request.outputVariables)
    text += " " + variable.name + variable.symbol;
  return cureduce::digestOf(text + "\n" + request.source);
}

} // namespace

Compilation RecentModules::get(const CompileRequest& request,
                               const std::function<Compilation()>& compile) {
  const std::string digest = digestOf(request, request.cubin);
  std::unique_lock lock(mutex_);
  // A cubin comes with its PTX.
  if (const auto full = request.cubin ? std::nullopt : find(digestOf(request, true))) {
    lock.unlock();
    if (Compilation known = full->get(); known.status == Compilation::Status::Compiled) {
      known.module.cubin = {};
      return known;
    }
    lock.lock();
  }
  std::optional<Answer> answer = find(digest);
  if (!answer) {
    // Whoever waits for it first does the work.
    answer = entries_.emplace_front(digest, std::async(std::launch::deferred, compile)).second;
    if (entries_.size() > capacity)
      entries_.pop_back();
  }
  lock.unlock();

  llvm::scope_exit unlessAnswered([&] { forget(digest); });
  if (answer->get().status != Compilation::Status::Crashed)
    unlessAnswered.release();
  return answer->get();
}

std::optional<RecentModules::Answer> RecentModules::find(const std::string& digest) {
  const auto found =
      std::ranges::find_if(entries_, [&](const auto& entry) { return entry.first == digest; });
  if (found == entries_.end())
    return std::nullopt;
  entries_.splice(entries_.begin(), entries_, found);
  return found->second;
}

void RecentModules::forget(const std::string& digest) {
  const std::scoped_lock lock(mutex_);
  entries_.remove_if([&](const auto& entry) { return entry.first == digest; });
}

void RecentModules::clear() {
  const std::scoped_lock lock(mutex_);
  entries_.clear();
}

} // namespace cureduce
