#include "oracle/emulator/machine/memory.h"

#include "kernel/case/descriptors.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/machine/stop.h"
#include "support/limits.h"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/MathExtras.h>

namespace cureduce::emulator {
namespace {

constexpr std::uint64_t reservedSharedBytes = 1024;
constexpr std::uint64_t bufferAlignment = 256;
constexpr std::uint64_t heapAlignment = 16;
constexpr std::uint64_t mostSkew = std::uint64_t{1} << 33;

/// The name that the source gave to a variable, without its scope.
std::string sourceName(const ModuleVariable& variable) {
  const std::string name = llvm::demangle(variable.symbol);
  const std::size_t scope = name.rfind("::");
  return fmt::format("`{}`", scope == std::string::npos ? name : name.substr(scope + 2));
}

/// Null where the optimiser has removed the variable, or has made something else of it.
const ModuleVariable* variableFor(const Region& region, const Code& code,
                                  const std::map<std::string, std::string>& globalSymbols) {
  const auto symbol = globalSymbols.find(region.name);
  if (symbol == globalSymbols.end())
    return nullptr;
  const auto variable = std::ranges::find(code.variables, symbol->second, &ModuleVariable::symbol);
  const bool fits = variable != code.variables.end() && variable->space == Space::Global &&
                    variable->size == region.size;
  return fits ? &*variable : nullptr;
}

} // namespace

Memory::Memory(const Code& code, const std::map<std::string, std::string>& globalSymbols,
               const Inputs& inputs, const Options& options, SharingProfile& profile)
    : options_(options), profile_(profile), hasDescriptors_(code.uses(Opcode::GroupProduct)) {
  if (inputs.launch.heapBytes != 0)
    heapLimit_.most = std::min(inputs.launch.heapBytes, limits::oneBuffer.most);
  placeVariables(code, inputs.launch, addBuffers(code, globalSymbols, inputs));
  std::map<std::string_view, const Region*> given;
  for (const Region& global : inputs.globals) {
    const auto symbol = globalSymbols.find(global.name);
    given[symbol == globalSymbols.end() ? global.name : symbol->second] = &global;
  }
  for (const auto [variable, address] : llvm::zip(code.variables, variableAddresses_)) {
    if (variable.space == Space::Shared)
      continue;
    if (const auto region = given.find(variable.symbol); region != given.end())
      initialise(*objectAt(address), *region->second);
    else
      initialise(*objectAt(address), variable);
  }
  if (inputs.launch.cooperative) {
    Object& workspace = add("the grid's barrier", bufferAlignment, bufferAlignment);
    workspace.fill({});
    workspace_ = &workspace;
  }
}

Object& Memory::add(std::string name, std::uint64_t size, std::uint64_t alignment, Space space) {
  if (size > limits::bufferBytes.most - bytesInUse_)
    throw Stop{End::Unsupported, "a case that is " + limits::bufferBytes.passed()};
  static_assert(limits::objects.most == globalWindows);
  static_assert(limits::oneBuffer.most + mostSkew <= std::uint64_t{1} << (globalWindowBits - 1));
  if (objects_.size() == globalWindows)
    throw Stop{End::Unsupported, "a case that is " + limits::objects.passed()};
  bytesInUse_ += size;
  Object& object = *objects_.emplace_back(std::make_unique<Object>());
  object.name = std::move(name);
  object.space = space;
  object.constant = space == Space::Constant;
  object.number = objects_.size() - 1;
  object.size = size;
  object.alignment = alignment;
  const std::uint64_t skew = options_.alternative ? (scramble(object.number + 1) >> 41 | 1) : 0;
  object.address = startOf(object.constant ? AddressRegion::Constant : AddressRegion::Global) +
                   ((std::uint64_t{object.number} * 2 + 1) << (globalWindowBits - 1)) +
                   skew * std::max(alignment, bufferAlignment) % mostSkew;
  if (size >= Blob::largeSize || (options_.footprints && heapInUse_ == 0))
    object.touches = std::make_unique<Object::Touches>(ByteSet(size), ByteSet(size));
  foresee(object);
  return object;
}

void Memory::foresee(Object& object) const {
  object.sharing = &profile_.objects[{object.space == Space::Shared, object.number}];
  object.doubts = profile_.known && object.sharing->lockOrdered ? Order : 0;
  object.shadow.forgetBlock();
  if (object.sharing->partlyOrdered)
    object.shadow.furtherReads.emplace();
}

Memory::Variables Memory::addBuffers(const Code& code,
                                     const std::map<std::string, std::string>& globalSymbols,
                                     const Inputs& inputs) {
  Variables variables;
  for (const Region& region : inputs.buffers) {
    if (!region.variable)
      add(fmt::format("the buffer `{}`", region.name), region.size, bufferAlignment);
    else if (const ModuleVariable* variable = variableFor(region, code, globalSymbols))
      variables[variable->symbol] =
          &add(sourceName(*variable), variable->size, variable->alignment);
    else
      add(region.name, 0, 1).fill({});
    objects_.back()->buffer = objects_.back()->number;
  }
  for (auto [region, object] : llvm::zip(allocatedBuffers(inputs), objects()))
    initialise(object, region);
  return variables;
}

void Memory::placeVariables(const Code& code, const Launch& launch, const Variables& placed) {
  reservedShared_ = placeShared({"the reserved shared memory", 0, reservedSharedBytes, 16, false});
  for (const ModuleVariable& variable : code.variables) {
    std::uint64_t& address = variableAddresses_.emplace_back();
    if (const auto output = placed.find(variable.symbol); output != placed.end()) {
      address = output->second->address;
    } else if (variable.space != Space::Shared) {
      address =
          add(sourceName(variable), variable.size, variable.alignment, variable.space).address;
    } else if (!variable.dynamic) {
      address = placeShared({sourceName(variable), 0, variable.size, variable.alignment});
    }
  }
  std::uint64_t alignment = 16;
  for (const ModuleVariable& variable : code.variables)
    alignment = std::max(alignment, variable.dynamic ? variable.alignment : 0);
  const std::uint64_t dynamic =
      placeShared({"the dynamic shared memory", 0, launch.sharedBytes, alignment});
  if (code.cluster.value_or(launch.cluster) != Dim3{} && sharedPlans_.size() > windowsOfOtherBlock)
    throw Stop{End::Unsupported, "a kernel with clusters and more than 30 shared variables"};
  for (auto [variable, address] : llvm::zip(code.variables, variableAddresses_))
    address = variable.dynamic ? dynamic : address;
}

/// With checks, each variable is an object. Without, they lie side by side in one, as on a GPU.
std::uint64_t Memory::placeShared(SharedPlan plan) {
  if (!options_.check && !sharedPlans_.empty()) {
    SharedPlan& whole = sharedPlans_.front();
    const std::uint64_t offset =
        llvm::alignTo(whole.size, std::max<std::uint64_t>(plan.alignment, 16));
    whole.size = offset + plan.size;
    plan.address = whole.address + offset;
  } else {
    constexpr std::uint64_t swizzleBytes = 1024;
    std::uint64_t offset = options_.alternative ? 0x55400 : 0;
    if (hasDescriptors_)
      offset = sharedPlans_.empty()
                   ? offset % (4 * swizzleBytes)
                   : llvm::alignTo((sharedPlans_.back().address & lowBits(sharedWindowBits - 1)) +
                                       sharedPlans_.back().size,
                                   swizzleBytes);
    plan.address = ((sharedPlans_.size() * 2 + 1) << (sharedWindowBits - 1)) + offset;
    sharedPlans_.push_back(plan);
  }
  if (sharedPlans_.back().size > limits::sharedBytes.most)
    throw Stop{End::Unsupported, "a kernel that is " + limits::sharedBytes.passed()};
  // The reserved and the dynamic shared memory have a window each.
  static_assert(limits::sharedVariables.most + 2 == ownSharedWindows);
  if (sharedPlans_.size() > ownSharedWindows)
    throw Stop{End::Unsupported, "a kernel that is " + limits::sharedVariables.passed()};
  return plan.address;
}

void Memory::initialise(Object& object, const ModuleVariable& variable) const {
  object.fill(Blob(variable.content));
  object.isPatched = !variable.addresses.empty();
  for (const InitialAddress& initial : variable.addresses)
    object.write(initial.at, initial.size,
                 {valueOf(initial.address) >> (8 * initial.firstByte), tag::pointer});
}

void Memory::initialise(Object& object, const Region& region) const {
  object.fill(region.content);
  object.isPatched = !region.relocations.empty() || !region.tensorMaps.empty();
  for (const Relocation& relocation : region.relocations)
    if (relocation.at + sizeof(std::uint64_t) <= object.size)
      object.write(relocation.at, sizeof(std::uint64_t), {addressOf(relocation), tag::pointer});
  // A GPU has other bytes there.
  for (const std::uint64_t offset : region.tensorMaps)
    if (offset + sizeof(TensorMap) <= object.size)
      for (unsigned word = 0; word < sizeof(TensorMap); word += 8)
        object.addTags(offset + word, 8, Undefined);
  object.earlierWrites = region.earlierWrites;
}

Object* Memory::objectAt(std::uint64_t address) const {
  const std::uint64_t number = windowOf(address) % globalWindows;
  return number < objects_.size() ? objects_[number].get() : nullptr;
}

void Memory::prepareShared(std::vector<Object>& shared) const {
  const bool isNew = shared.empty();
  shared.resize(sharedPlans_.size());
  for (auto [number, object, plan] : llvm::enumerate(shared, sharedPlans_)) {
    if (isNew) {
      object.name = plan.name;
      object.space = Space::Shared;
      object.number = number;
      object.address = sharedBase + plan.address;
      object.size = plan.size;
      object.alignment = plan.alignment;
      object.fill({});
    }
    if (!options_.check || plan.size == 0)
      continue;
    foresee(object);
    if (plan.startsUnset)
      object.makeUnset();
  }
}

std::uint64_t Memory::valueOf(const Constant& constant) const {
  return constant.value + (constant.variable ? variableAddresses_[*constant.variable] : 0);
}

std::uint64_t Memory::addressOf(const Relocation& relocation) const {
  return objects_.at(relocation.buffer)->address + relocation.offset;
}

Object& Memory::allocate(std::uint64_t size) {
  if (size > heapLimit_.most - heapInUse_)
    throw Stop{End::Unsupported, "a kernel that is " + heapLimit_.passed()};
  heapInUse_ += size;
  Object& object = add("a block from `malloc`", size, heapAlignment);
  object.onHeap = true;
  object.fill({});
  if (options_.check)
    object.makeUnset();
  return object;
}

void Memory::release(Object& object) {
  heapInUse_ -= object.size;
  bytesInUse_ -= object.size;
  Object freed;
  freed.name = std::move(object.name);
  freed.address = object.address;
  freed.live = false;
  object = std::move(freed);
}

} // namespace cureduce::emulator
