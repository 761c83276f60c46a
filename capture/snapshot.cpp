#include "capture/snapshot.h"

#include "support/error.h"
#include "support/limits.h"
#include "support/stopwatch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>

namespace cureduce::capture {
namespace {

constexpr std::uint64_t hugeAllocation = limits::gib;
constexpr std::uint64_t pageBytes = 4096;

Blob readPages(const HeldLaunch& launch, Stretch stretch, const ByteRanges& pages) {
  BlobDraft draft({}, stretch.size());
  for (const auto& [begin, end] : pages)
    launch.readInto(stretch.begin + begin, draft.bytes().subspan(begin, end - begin));
  return std::move(draft).finish(pages);
}

} // namespace

void requireSize(const Signature& signature, const Variable& variable, std::uint64_t size) {
  if (const std::uint64_t declared = signature.types[variable.type].size; size != declared)
    fail(ExitStatus::BadInput,
         "{} has {} bytes in the program and {} in the source; was it built from this source, and "
         "with these flags?",
         variable.name, size, declared);
}

Snapshot::Snapshot(const HeldLaunch& launch, const Signature& signature,
                   std::optional<std::uint64_t> sliceBytes)
    : launch_(&launch), sliceBytes_(sliceBytes) {
  for (auto [parameter, bytes] : llvm::zip(signature.parameters, launch.parameters())) {
    // NVIDIA's compiler may have laid it out unlike the host's.
    bytes.resize(signature.types[parameter.type].size);
    roots_.push_back({parameter, Blob(std::move(bytes))});
  }

  launch.settle();
  for (const Variable& global : signature.globals) {
    // One that the compiler has optimised away holds what the source gives it.
    if (const Stretch stretch = launch.variable(global); !stretch.empty()) {
      requireSize(signature, global, stretch.size());
      roots_.push_back({global, launch.read(stretch), stretch});
    }
  }
  for (const Variable& variable : signature.outputVariables)
    if (const Stretch stretch = launch.variable(variable);
        stretch.size() == signature.types[variable.type].size)
      outputVariables_[variable.symbol] = {stretch};
}

const Allocation* Snapshot::holding(Address address) {
  if (llvm::any_of(roots_, [&](const Root& root) { return root.stretch.contains(address); }))
    return nullptr;
  if (const auto known = allocations_.upper_bound(address);
      known != allocations_.end() && known->second.stretch.contains(address))
    return &known->second;

  Stretch stretch = launch_ != nullptr ? launch_->allocationAt(address) : Stretch{};
  if (stretch.empty())
    return nullptr;
  if (sliceBytes_ && stretch.size() > std::max(hugeAllocation, *sliceBytes_)) {
    isSliced_ = true;
    const Address begin = address - (address - stretch.begin) % *sliceBytes_;
    stretch = {begin, std::min(begin + *sliceBytes_, stretch.end)};
  }
  bytes_ += stretch.size();
  if (!sliceBytes_ && stretch.size() >= Blob::largeSize && !isMadeUp(stretch.begin))
    return &(
        allocations_[stretch.end] = {stretch, readPages(*launch_, stretch, {}), {}, ByteRanges{}});
  limits::recordedBytes.enforce(bytes_, "the allocations that it points into");
  return &(allocations_[stretch.end] = {stretch, launch_->read(stretch)});
}

bool Snapshot::isWhole() const {
  return llvm::none_of(llvm::make_second_range(allocations_),
                       [](const Allocation& allocation) { return allocation.pages.has_value(); });
}

bool Snapshot::fitsIntoBuffers() const {
  return llvm::all_of(llvm::make_second_range(allocations_), [](const Allocation& allocation) {
    return allocation.stretch.size() <= limits::oneBuffer.most;
  });
}

bool Snapshot::fetch(Address start, const ByteRanges& ranges) {
  Allocation& allocation = allocations_.upper_bound(start)->second;
  if (!allocation.pages)
    return false;
  const std::uint64_t offset = start - allocation.stretch.begin;
  ByteRanges wanted;
  for (const auto& [begin, end] : ranges)
    wanted.emplace_back(offset + begin, offset + end);
  wanted = unionOf(*allocation.pages, alignedTo(wanted, pageBytes, allocation.stretch.size()));
  if (wanted == std::exchange(*allocation.pages, wanted))
    return false;
  allocation.before = readPages(*launch_, allocation.stretch, wanted);
  return true;
}

bool Snapshot::holdsAddresses() const {
  // Allocations lie close together, so the top bits rule out nearly every other word.
  constexpr unsigned lowBits = 42;
  std::set<Address> asked;
  for (const auto& [end, allocation] : allocations_) {
    const std::span<const std::uint8_t> bytes = allocation.before.bytes();
    for (const auto& [first, last] : allocation.before.used())
      for (std::size_t at = first; at + sizeof(Address) <= last; at += sizeof(Address))
        if (const Address word = llvm::support::endian::read64le(&bytes[at]);
            (word >> lowBits) + 1 - (end >> lowBits) <= 2 && word >> 32 != 0 &&
            asked.insert(word >> 8).second && !launch_->allocationAt(word).empty())
          return true;
  }
  return false;
}

Execution Snapshot::run(bool mayPrint) {
  const HeldLaunch& launch = *std::exchange(launch_, nullptr);
  const Stopwatch clock;
  Execution execution = launch.run(mayPrint);
  seconds_ = clock.seconds();
  if (execution.end != End::Finished)
    return execution;
  for (auto& [end, allocation] : allocations_)
    allocation.after = allocation.pages ? readPages(launch, allocation.stretch, *allocation.pages)
                                        : launch.readAgain(allocation.stretch, allocation.before);
  for (auto& [symbol, variable] : outputVariables_)
    variable.after = launch.read(variable.stretch);
  return execution;
}

std::vector<Stretch> Snapshot::changes() const {
  std::vector<Stretch> changed;
  for (const auto& [last, allocation] : allocations_)
    for (const auto& [begin, end] : differencesOf(allocation.before, allocation.after))
      for (std::uint64_t at = begin; at < end; ++at) {
        const Address address = allocation.stretch.begin + at;
        if (allocation.before.bytes()[at] == allocation.after.bytes()[at])
          continue;
        if (!changed.empty() && changed.back().end == address)
          ++changed.back().end;
        else
          changed.push_back({address, address + 1});
      }
  return changed;
}

} // namespace cureduce::capture
