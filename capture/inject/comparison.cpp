#include "capture/inject/comparison.h"

#include "capture/inject/divergence_kernel.h"
#include "support/stopwatch.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace cureduce::capture {
namespace {

struct Failed {
  int result;
};

template <class... Arguments>
void require(const char* function, Arguments... arguments) {
  if (const int result = driver(function, arguments...); result != 0)
    throw Failed{result};
}

/// It is freed before the program goes on, which may need all of the GPU's memory.
class Scratch {
public:
  explicit Scratch(std::size_t size) { require("cuMemAlloc_v2", &start_, size); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { driver("cuMemFree_v2", start_); }

  Address start() const { return start_; }

private:
  Address start_ = 0;
};

void* moduleOf(const std::string& image) {
  // Only one launch at a time is held, and a module goes with its context.
  static std::map<std::uint64_t, std::map<std::string, void*>> modules;
  std::uint64_t context = 0;
  require("cuCtxGetId", currentContext(), &context);
  void*& module = modules[context][image];
  if (module == nullptr)
    require("cuModuleLoadData", &module, image.c_str());
  return module;
}

void* functionIn(void* module, const char* symbol) {
  void* function = nullptr;
  require("cuModuleGetFunction", &function, module, symbol);
  return function;
}

void start(void* function, const Launch& launch, std::vector<void*> parameters) {
  const std::vector<nvidia::Attribute> attributes = nvidia::attributesOf(launch);
  const nvidia::Configuration configuration{{launch.grid, launch.block, launch.sharedBytes},
                                            attributes.data(),
                                            std::uint32_t(attributes.size())};
  require("cuLaunchKernelEx", &configuration, function, parameters.data(), nullptr);
}

class Comparison {
public:
  Comparison(const PendingLaunch& launch, const ComparisonPlan& plan)
      : launch_(launch), plan_(plan), parameters_(launch.parameters()) {
    for (std::uint32_t parameter = 0; parameter < parameters_.size(); ++parameter)
      for (std::uint32_t at = 0; at + sizeof(Address) <= parameters_[parameter].size();
           at += sizeof(Address))
        addIfPointer(parameter, at);
    std::ranges::sort(pointers_, {}, &Pointer::address);
  }

  double run(double seconds) const {
    const Scratch scratch(2 * copyBytes_ + 3 * sizeof(DivergenceSums) *
                                               (plan_.columns.size() + pointers_.size() + 1));
    const Address own = scratch.start();
    const Address other = own + copyBytes_;
    for (const Address copy : {own, other})
      for (const auto& [begin, place] : places_)
        require("cuMemcpy", copy + place.offset, begin, place.size);
    require("cuCtxSynchronize");

    const Stopwatch clock;
    runOn(own, launch_.function());
    if (clock.seconds() * slowdownWithoutOptimisation > seconds)
      throw Failed{takesTooLong};
    runOn(other, secondOpinion());
    return largestDivergence(own, other, other + copyBytes_);
  }

private:
  struct Pointer {
    std::uint32_t parameter = 0;
    std::uint32_t at = 0;
    Address address = 0;
    Stretch allocation;
  };

  /// Of an allocation, in a copy.
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  /// Types do not count here: a pointer that was left as it is would let the builds change the
  /// program's memory.
  void addIfPointer(std::uint32_t parameter, std::uint32_t at) {
    constexpr std::uint64_t alignment = 4096;
    Address word = 0;
    std::memcpy(&word, &parameters_[parameter][at], sizeof word);
    if (!mayBeAddress(word))
      return;
    Stretch allocation = allocationAt(word);
    if (allocation.empty())
      allocation = allocationAt(word - 1);
    if (allocation.empty())
      return;
    pointers_.push_back({parameter, at, word, allocation});
    const Place place{copyBytes_ + allocation.begin % alignment, allocation.size()};
    if (places_.emplace(allocation.begin, place).second)
      copyBytes_ = ((place.offset + place.size) / alignment + 1) * alignment;
  }

  Address inCopy(Address copy, const Pointer& pointer, Address address) const {
    return copy + places_.at(pointer.allocation.begin).offset +
           (address - pointer.allocation.begin);
  }

  void runOn(Address copy, void* function) const {
    std::vector<std::string> moved = parameters_;
    for (const Pointer& pointer : pointers_) {
      const Address address = inCopy(copy, pointer, pointer.address);
      std::memcpy(&moved[pointer.parameter][pointer.at], &address, sizeof address);
    }
    std::vector<void*> starts(moved.size());
    std::ranges::transform(moved, starts.begin(), [](std::string& bytes) { return bytes.data(); });
    start(function, launch_.greeting().launch, starts);
    require("cuCtxSynchronize");
  }

  void* secondOpinion() const {
    void* module = moduleOf(plan_.cubin);
    for (std::size_t index = 0; index < plan_.variables.size(); ++index) {
      Address address = 0;
      std::size_t size = 0;
      if (driver("cuModuleGetGlobal_v2", &address, &size, module,
                 plan_.variableSymbols[index].c_str()) == 0)
        require("cuMemcpy", address, plan_.variables[index].begin, size);
    }
    void* function = functionIn(module, plan_.symbol.c_str());
    require("cuFuncSetAttribute", function, nvidia::FunctionAttribute::MostDynamicSharedBytes,
            launch_.greeting().launch.sharedBytes);
    return function;
  }

  /// A pointer's array reaches to the next pointer, and the first to the allocation's start.
  Stretch arrayOf(std::size_t index) const {
    const Pointer& pointer = pointers_[index];
    const bool isFirst = index == 0 || pointers_[index - 1].allocation != pointer.allocation;
    const bool isLast =
        index + 1 == pointers_.size() || pointers_[index + 1].allocation != pointer.allocation;
    return {isFirst ? pointer.allocation.begin : pointer.address,
            isLast ? pointer.allocation.end : pointers_[index + 1].address};
  }

  std::vector<Column> columnsOf(const Pointer& pointer) const {
    std::vector<Column> columns = plan_.columns;
    std::erase_if(columns, [&](const Column& column) {
      return column.parameter != pointer.parameter || column.at != pointer.at;
    });
    columns.resize(std::max<std::size_t>(columns.size(), 1));
    return columns;
  }

  double largestDivergence(Address own, Address other, Address sumsStart) const {
    constexpr std::uint32_t threads = 256;
    constexpr std::uint32_t mostBlocks = 512;
    void* kernel = functionIn(moduleOf(divergenceKernel), divergenceKernelName);
    // For each column: zeros, and then the sums of two runs.
    std::vector<std::array<DivergenceSums, 3>> sums(plan_.columns.size() + pointers_.size());
    require("cuMemcpy", sumsStart, sums.data(), std::span(sums).size_bytes());
    Address before = sumsStart;
    for (std::size_t index = 0; index < pointers_.size(); ++index)
      for (const Pointer& pointer = pointers_[index]; Column column : columnsOf(pointer)) {
        const Stretch array = arrayOf(index);
        std::uint64_t stride = column.stride;
        const Address first =
            array.begin + (pointer.address + column.offset - array.begin) % stride;
        if (first + column.numberBytes() > array.end || first % column.numberBytes() != 0)
          continue;
        Address one = inCopy(own, pointer, first);
        Address another = inCopy(other, pointer, first);
        std::uint64_t bytes = array.end - first - column.numberBytes() + 1;
        const std::uint32_t blocks =
            std::min<std::uint64_t>(bytes / stride / threads + 1, mostBlocks);
        for (unsigned run = 0; run < 2; ++run, before += sizeof(DivergenceSums)) {
          Address after = before + sizeof(DivergenceSums);
          start(kernel, {{blocks}, {threads}},
                {&one, &another, &bytes, &stride, &column.format, &before, &after});
        }
        before += sizeof(DivergenceSums);
      }
    require("cuCtxSynchronize");
    require("cuMemcpy", sums.data(), sumsStart, std::span(sums).size_bytes());
    double largest = 0;
    for (const auto& runs : sums)
      largest = std::max(largest, runs.back().largest);
    return largest;
  }

  const PendingLaunch& launch_;
  const ComparisonPlan& plan_;
  const std::vector<std::string> parameters_;
  /// In the order of their addresses.
  std::vector<Pointer> pointers_;
  /// By the allocations' starts.
  std::map<Address, Place> places_;
  std::uint64_t copyBytes_ = 0;
};

} // namespace

int compareBuilds(const PendingLaunch& launch, const ComparisonPlan& plan, double seconds,
                  double& divergence) try {
  divergence = Comparison(launch, plan).run(seconds);
  return 0;
} catch (const Failed& failed) {
  return failed.result;
}

} // namespace cureduce::capture
