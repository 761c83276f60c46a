// Moves values between registers and memory, for one memory instruction.
#pragma once

#include "oracle/emulator/execute/reach.h"

namespace cureduce::emulator {

/// `at` and `size` name one element, of up to eight bytes, among the bytes of the request.
class Transfer {
public:
  Transfer(Machine& machine, const Form& form, const Request& request)
      : machine_(machine), form_(form), lanes_(request.lanes), reach_(machine, request) {}

  /// May change any lane of `result`. A lane that reaches nothing reads an `Undefined` zero.
  void read(unsigned at, unsigned size, Register& result);
  void write(unsigned at, unsigned size, const Register& source);
  /// What a lane leaves at an offset of an object, which is null in its own stack.
  using Next = llvm::function_ref<Scalar(unsigned lane, Scalar old, const Object* object,
                                         std::uint64_t offset)>;
  /// Replaces each lane's element, one lane after another, and gives what was there.
  void update(unsigned at, unsigned size, Next next, Register& result);
  /// What a lane would read, with no effect on the checks; zero where it reaches nothing.
  Scalar peek(unsigned lane, unsigned at, unsigned size) const;
  /// Has the checks reserve all bytes of the request for an asynchronous operation.
  void lend(Access::Kind kind, unsigned size, std::vector<Loan>& loans);

private:
  using Part = Reach::Part;

  Lanes offsetsIn(const Part& part, unsigned at) const;
  bool isOnePlaceInFrame(const Part& part, const Lanes& offsets) const;
  void readPart(const Part& part, const Lanes& offsets, unsigned size, Register& result) const;
  void writeLane(const Part& part, unsigned lane, std::uint64_t offset, unsigned size,
                 Scalar scalar);
  LaneMask writeObject(const Part& part, const Lanes& offsets, unsigned size,
                       const Register& source, Tags added);
  bool isWatched(const Part& part) const;
  LaneMask checkSharing(const Part& part, Access::Kind kind, const Lanes& offsets, unsigned size,
                        LaneMask unchanged = 0);
  void finishRead(Register& result);

  Machine& machine_;
  const Form& form_;
  LaneMask lanes_;
  Reach reach_;
};

/// Does what the atomic `form` says to one element. `last` differs from `operand` only in `cas`.
void updateAtomically(Machine& machine, const Form& form, Transfer& transfer, unsigned at,
                      const Register& operand, const Register& last, Register& result);

/// For the running lanes, at the address that the instruction's first operand gives.
inline Transfer transferFor(Machine& machine, const Instruction& instruction, Access::Kind kind,
                            unsigned size) {
  return {machine,
          *instruction.form,
          {kind, instruction.form->space, size, machine.at(instruction.operand(0)),
           instruction.offset, machine.lanes.mask}};
}

} // namespace cureduce::emulator
