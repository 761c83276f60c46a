// Carry chains. As in the hardware, a subtraction adds the complement, so its flag is set where
// nothing was borrowed. Only a chain that mixes additions with subtractions can tell.
#include "oracle/emulator/instructions/lanewise.h"

namespace cureduce::emulator::instructions {
namespace {
namespace carry_family {

Pair addWithCarry(const Modifiers& m, Bits a, Bits b, Bits carry) {
  const Int128 sum = Int128{a} + b + carry;
  return {static_cast<Bits>(sum) & m.type().mask(), static_cast<Bits>(sum >> m.type().bits)};
}

Pair subtractWithCarry(const Modifiers& m, Bits a, Bits b, Bits carry) {
  return addWithCarry(m, a, ~b & m.type().mask(), carry);
}

Pair multiplyAddWithCarry(const Modifiers& m, Bits a, Bits b, Bits c, Bits carry) {
  return addWithCarry(m, m.has(Hi) ? highProduct(m.type(), a, b) : a * b & m.type().mask(), c,
                      carry);
}

Pair add(const Modifiers& m, Bits a, Bits b) { return addWithCarry(m, a, b, 0); }
Pair subtract(const Modifiers& m, Bits a, Bits b) { return subtractWithCarry(m, a, b, 1); }
Pair multiplyAdd(const Modifiers& m, Bits a, Bits b, Bits c) {
  return multiplyAddWithCarry(m, a, b, c, 0);
}

constexpr Row rows[] = {
    {"add.cc.<wide>", "0^=00", lanewisePair<add>},
    {"addc.<wide>", "0=00^", lanewisePair<addWithCarry>, upward},
    {"addc.cc.<wide>", "0^=00^", lanewisePair<addWithCarry>},
    {"sub.cc.<wide>", "0^=00", lanewisePair<subtract>},
    {"subc.<wide>", "0=00^", lanewisePair<subtractWithCarry>, upward},
    {"subc.cc.<wide>", "0^=00^", lanewisePair<subtractWithCarry>},
    {"mad.lo|hi.cc.<wide>", "0^=000", lanewisePair<multiplyAdd>},
    {"madc.lo|hi.<wide>", "0=000^", lanewisePair<multiplyAddWithCarry>},
    {"madc.lo|hi.cc.<wide>", "0^=000^", lanewisePair<multiplyAddWithCarry>},
};

} // namespace carry_family
} // namespace

Rows carryRows() { return carry_family::rows; }

} // namespace cureduce::emulator::instructions
