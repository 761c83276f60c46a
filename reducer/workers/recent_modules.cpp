#include "reducer/workers/recent_modules.h"

#include <fmt/ranges.h>

namespace cureduce {
namespace {

constexpr std::size_t capacity = 96;

std::string digestOf(const CompileRequest& request) {
  const Compile& compile = request.compile;
  std::string text = fmt::format("{} {} {} {} {} {} {}", request.toolkit.nvrtcLibrary,
                                 request.toolkit.root, compile.compiler == Compiler::Nvcc,
                                 compile.arch, compile.flags, request.cubin, request.kernel.name);
  for (const Variable& global : request.globals)
    text += " " + global.name;
  return cureduce::digestOf(text + "\n" + request.source);
}

} // namespace

std::optional<Compilation> RecentModules::find(const CompileRequest& request) {
  const std::string digest = digestOf(request);
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find_if(entries_, [&](const auto& entry) { return entry.first == digest; });
  if (found == entries_.end())
    return std::nullopt;
  entries_.splice(entries_.begin(), entries_, found);
  return found->second;
}

void RecentModules::add(const CompileRequest& request, const Compilation& compilation) {
  const std::scoped_lock lock(mutex_);
  entries_.emplace_front(digestOf(request), compilation);
  if (entries_.size() > capacity)
    entries_.pop_back();
}

void RecentModules::clear() {
  const std::scoped_lock lock(mutex_);
  entries_.clear();
}

} // namespace cureduce
