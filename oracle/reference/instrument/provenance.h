// Follows pointers at run time. Beside each value that may derive from a label, the IR computes a
// number, its *provenance*, whose meaning is the check's own. Within a function that number goes
// through registers. Across calls and through memory it goes by way of a `ProvenanceKeeper`.
//
// The trail is lost where a pointer is stored as an integer, or copied in pieces. The provenance is
// then `lostProvenance`, which a check must not take for that of an unrelated pointer.
#pragma once

#include "oracle/reference/instrument/carriers.h"
#include "oracle/reference/instrument/provenance_keeper.h"

#include <llvm/IR/IRBuilder.h>

namespace cureduce::checks {

class ProvenanceTracker {
public:
  struct Rules {
    /// Starts the names of its markers.
    std::string_view channel;
    /// The provenance of a label. `builder` stands right after it.
    std::function<llvm::Value*(llvm::IRBuilderBase& builder, llvm::CallInst& label)> ofLabel;
    /// If set, what a step of pointer arithmetic leaves of a provenance.
    std::function<llvm::Value*(llvm::IRBuilderBase& builder, const llvm::GetElementPtrInst& step,
                               llvm::Value* provenance)>
        ofStep;
    bool throughIntegers = true;
    /// Whether the keeper gives a provenance to pointers in memory that no label has reached.
    bool startsInMemory = false;
  };

  /// The labels must be in place.
  ProvenanceTracker(llvm::Module& module, Rules rules);

  bool mayCarry(const llvm::Value& value) const { return carriers_.contains(value); }
  const Carriers& carriers() const { return carriers_; }
  /// A 64-bit integer that can be used wherever the value can; 0 if it derives from no label.
  llvm::Value* of(llvm::Value& value, const Leaf& leaf = {});

  /// Emits a marker of the channel. Pointers of any address space become generic.
  void tell(llvm::IRBuilderBase& builder, std::string_view event,
            std::vector<llvm::Value*> operands) const;
  llvm::Value* ask(llvm::IRBuilderBase& builder, std::string_view event,
                   std::vector<llvm::Value*> operands) const;

  /// Hands provenances to the keeper wherever they leave a function, and removes the labels.
  void finish() &&;

private:
  llvm::Value* ofInstruction(llvm::Instruction& step, const Leaf& leaf);
  llvm::Value* ofJoin(llvm::PHINode& join, const Leaf& leaf);
  llvm::Value* ofOperands(llvm::IRBuilderBase& builder, llvm::Instruction& step);
  void passArguments(llvm::CallInst& call);
  void keepInMemory(llvm::Instruction& step);
  bool copiesPointers(const llvm::Argument& parameter) const;

  llvm::Module& module_;
  Rules rules_;
  Carriers carriers_;
  std::map<std::pair<const llvm::Value*, Leaf>, llvm::Value*> known_;
};

} // namespace cureduce::checks
