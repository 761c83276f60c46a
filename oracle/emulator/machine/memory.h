// The objects of one run, and their addresses.
#pragma once

#include "oracle/emulator/code/code.h"
#include "oracle/emulator/machine/object.h"
#include "support/limits.h"

#include <llvm/ADT/iterator.h>
#include <map>

namespace cureduce::emulator {

/// How threads share each object. A first run fills it in, and marks all that atomics read; a
/// second run, where one is needed, knows from its start which values depend on the order of
/// threads.
struct SharingProfile {
  bool known = false;
  /// By whether the object is shared, and its number.
  std::map<std::pair<bool, std::uint32_t>, Sharing> objects;
};

class Memory {
public:
  /// `globalSymbols` is that of the module. Throws `Stop` past a limit.
  Memory(const Code& code, const std::map<std::string, std::string>& globalSymbols,
         const Inputs& inputs, const Options& options, SharingProfile& profile);

  /// Those of `Inputs::buffers` come first. A variable that the module lacks has no bytes.
  auto objects() const { return llvm::make_pointee_range(objects_); }
  /// The object whose window holds this address of the global or the constant region.
  Object* objectAt(std::uint64_t address) const;
  /// Gives a block its shared objects, or resets those that an earlier block has left.
  void prepareShared(std::vector<Object>& shared) const;

  void initialise(Object& object, const Region& region) const;
  std::uint64_t valueOf(const Constant& constant) const;
  std::uint64_t addressOf(const Relocation& relocation) const;
  /// In the shared state space: the part that the driver keeps for cooperative groups.
  std::uint64_t reservedShared() const { return reservedShared_; }
  /// Where a cooperative launch keeps its barrier; else null.
  const Object* workspace() const { return workspace_; }

  Object& allocate(std::uint64_t size);
  void release(Object& object);

  /// Whether what an atomic reads in this object may depend on the order of threads.
  bool mayBeContended(const Object& object) const {
    return !profile_.known || object.sharing->contended;
  }

  /// Counts a write. Two moments with one digest have the same memory.
  void digestWrite(std::uint64_t place, std::uint64_t before, std::uint64_t after) {
    digest += (after - before) * (scramble(place) | 1);
  }
  std::uint64_t digest = 0;

private:
  struct SharedPlan {
    std::string name;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    bool startsUnset = true;
  };

  Object& add(std::string name, std::uint64_t size, std::uint64_t alignment,
              Space space = Space::Global);
  /// By their symbols.
  using Variables = std::map<std::string_view, const Object*>;

  /// Returns those that are variables.
  Variables addBuffers(const Code& code, const std::map<std::string, std::string>& globalSymbols,
                       const Inputs& inputs);
  void placeVariables(const Code& code, const Launch& launch, const Variables& placed);
  std::uint64_t placeShared(SharedPlan plan);
  void initialise(Object& object, const ModuleVariable& variable) const;
  void foresee(Object& object) const;

  const Options& options_;
  SharingProfile& profile_;
  /// Whether the low bits of a shared address must tell its object, as those of `wgmma` do.
  const bool hasDescriptors_;
  std::vector<std::unique_ptr<Object>> objects_;
  std::vector<SharedPlan> sharedPlans_;
  /// Of each variable of the code, in its own state space.
  std::vector<std::uint64_t> variableAddresses_;
  std::uint64_t reservedShared_ = 0;
  const Object* workspace_ = nullptr;
  std::uint64_t bytesInUse_ = 0;
  std::uint64_t heapInUse_ = 0;
  Limit heapLimit_ = limits::heapBytes;
};

} // namespace cureduce::emulator
