// Copies: of whole registers, of their parts, of chosen bytes, and of one operand out of two.
#include "oracle/emulator/instructions/lanewise.h"

namespace cureduce::emulator::instructions {
namespace {
namespace move_family {

Bits copy(const Modifiers&, Bits a) { return a; }

Bits pack2(const Modifiers& m, Bits low, Bits high) { return low | high << (m.type().bits / 2); }

Bits pack4(const Modifiers& m, Bits a, Bits b, Bits c, Bits d) {
  const unsigned width = m.type().bits / 4;
  return pack2(m, a | b << width, c | d << width);
}

void unpack(const Operation& self, Lanes* const* results, const Lanes* const* operands) {
  const unsigned width = self.modifiers.type().bits / self.results.size();
  for (unsigned part = 0; part < self.results.size(); ++part)
    std::ranges::transform(*operands[0], results[part]->begin(),
                           [=](Bits whole) { return whole >> (part * width) & lowBits(width); });
}

Bits select(const Modifiers&, Bits a, Bits b, Bits condition) { return condition != 0 ? a : b; }

Bits selectByInteger(const Modifiers& m, Bits a, Bits b, Bits c) {
  return c & m.types[1].signBit() ? b : a;
}

Bits selectByFloat(const Modifiers&, Bits a, Bits b, float c) { return c >= 0 ? a : b; }

/// Each digit of `control` picks one of eight bytes, or with its top bit, that byte's sign.
Bits permute(const Modifiers&, Bits low, Bits high, Bits control) {
  Bits result = 0;
  for (unsigned place = 0; place < 4; ++place, control >>= 4) {
    const Bits byte = (high << 32 | low) >> (control & 7) * 8 & 0xff;
    result |= (control & 8 ? (byte >> 7) * 0xff : byte) << place * 8;
  }
  return result;
}

/// A mode is four controls, of which the operand's two low bits pick one.
template <Bits Controls>
Bits permuteInMode(const Modifiers& m, Bits low, Bits high, Bits choice) {
  return permute(m, low, high, Controls >> (choice & 3) * 16);
}

constexpr Row rows[] = {
    {"mov.pred|<bits>|<int>|f32|f64", "0=0", lanewise<copy>, moves(1)},
    {"mov.b16", "0=cc", lanewise<pack2>, moves(2)},
    {"mov.b32", "0=hh", lanewise<pack2>, moves(2)},
    {"mov.b64", "0=ww", lanewise<pack2>, moves(2)},
    {"mov.b32", "0=cccc", lanewise<pack4>, moves(4)},
    {"mov.b64", "0=hhhh", lanewise<pack4>, moves(4)},
    {"mov.b16", "cc=0", unpack, moves(1)},
    {"mov.b32", "hh=0", unpack, moves(1)},
    {"mov.b64", "ww=0", unpack, moves(1)},
    {"mov.b32", "cccc=0", unpack, moves(1)},
    {"mov.b64", "hhhh=0", unpack, moves(1)},
    {"selp.<bits>|<int>|f32|f64", "0=00p", lanewise<select>, moves(2)},
    {"slct.<bits>|<int>|f32|f64.s32", "0=001", lanewise<selectByInteger>, moves(2)},
    {"slct.ftz?.<bits>|<int>|f32|f64.f32", "0=001", lanewise<selectByFloat>, moves(2)},
    {"prmt.b32", "0=000", lanewise<permute>, moves(2)},
    {"prmt.b32.f4e", "0=000", lanewise<permuteInMode<0x6543'5432'4321'3210>>, moves(2)},
    {"prmt.b32.b4e", "0=000", lanewise<permuteInMode<0x0123'7012'6701'5670>>, moves(2)},
    {"prmt.b32.rc8", "0=000", lanewise<permuteInMode<0x3333'2222'1111'0000>>, moves(2)},
    {"prmt.b32.ecl", "0=000", lanewise<permuteInMode<0x3333'3222'3211'3210>>, moves(2)},
    {"prmt.b32.ecr", "0=000", lanewise<permuteInMode<0x3210'2210'1110'0000>>, moves(2)},
    {"prmt.b32.rc16", "0=000", lanewise<permuteInMode<0x3232'1010'3232'1010>>, moves(2)},
};

} // namespace move_family
} // namespace

Rows moveRows() { return move_family::rows; }

} // namespace cureduce::emulator::instructions
