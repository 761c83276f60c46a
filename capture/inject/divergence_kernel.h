// The kernel that measures how far two arrays on the GPU differ. Its measure is that of
// oracle/evidence/divergence.h, with the geometric mean as the usual value.
#pragma once

#include <cstdint>

namespace cureduce::capture {

/// Over the numbers that differ. The kernel runs twice, and gets its first sums as `before`.
struct DivergenceSums {
  /// Of the high words of their magnitudes as doubles, which grow as their logarithms do.
  std::uint64_t logarithms = 0;
  std::uint64_t count = 0;
  double largest = 0;
};

inline constexpr const char* divergenceKernelName = "cureduce_divergence";

inline constexpr const char* divergenceKernel = R"(.version 7.0
.target sm_52
.address_size 64

.visible .entry cureduce_divergence(.param .u64 one, .param .u64 other, .param .u64 bytes,
    .param .u64 stride, .param .u32 format, .param .u64 before, .param .u64 after) {
  .reg .pred %isByte, %isHalf, %isBfloat, %isSingle, %isDouble, %p, %q;
  .reg .b16 %h<2>;
  .reg .b32 %r<3>;
  .reg .f32 %f<2>;
  .reg .f64 %x, %y, %size, %usual, %largest;
  .reg .b64 %one, %other, %bytes, %step, %at, %a, %b, %logarithms, %count;

  ld.param.u32 %r0, [format];
  setp.eq.u32 %isByte, %r0, 0;
  setp.eq.u32 %isHalf, %r0, 1;
  setp.eq.u32 %isBfloat, %r0, 2;
  setp.eq.u32 %isSingle, %r0, 3;
  setp.eq.u32 %isDouble, %r0, 4;

  ld.param.u64 %at, [before];
  ld.u64 %a, [%at];
  ld.u64 %b, [%at+8];
  max.u64 %b, %b, 1;
  div.u64 %a, %a, %b;
  shl.b64 %a, %a, 32;
  mov.b64 %usual, %a;

  ld.param.u64 %one, [one];
  ld.param.u64 %other, [other];
  ld.param.u64 %bytes, [bytes];
  ld.param.u64 %step, [stride];
  mov.u32 %r0, %ntid.x;
  mov.u32 %r1, %ctaid.x;
  mov.u32 %r2, %tid.x;
  mad.lo.u32 %r1, %r1, %r0, %r2;
  cvt.u64.u32 %at, %r1;
  mul.lo.u64 %at, %at, %step;
  mov.u32 %r1, %nctaid.x;
  mul.wide.u32 %a, %r0, %r1;
  mul.lo.u64 %step, %step, %a;
  mov.u64 %logarithms, 0;
  mov.u64 %count, 0;
  mov.f64 %largest, 0d0000000000000000;

next:
  setp.ge.u64 %p, %at, %bytes;
  @%p bra done;
  add.u64 %a, %one, %at;
  add.u64 %b, %other, %at;
  add.u64 %at, %at, %step;
  @%isDouble bra double;
  @%isSingle bra single;
  @%isByte bra byte;
  ld.b16 %h0, [%a];
  ld.b16 %h1, [%b];
  @%isHalf cvt.f32.f16 %f0, %h0;
  @%isHalf cvt.f32.f16 %f1, %h1;
  @%isHalf bra widen;
  cvt.u32.u16 %r0, %h0;
  cvt.u32.u16 %r1, %h1;
  shl.b32 %f0, %r0, 16;
  shl.b32 %f1, %r1, 16;
  bra widen;
byte:
  ld.u8 %h0, [%a];
  ld.u8 %h1, [%b];
  setp.eq.u16 %p, %h0, %h1;
  @%p bra next;
infinite:
  mov.f64 %largest, 0d7FF0000000000000;
  bra done;
double:
  ld.f64 %x, [%a];
  ld.f64 %y, [%b];
  bra compare;
single:
  ld.f32 %f0, [%a];
  ld.f32 %f1, [%b];
widen:
  cvt.f64.f32 %x, %f0;
  cvt.f64.f32 %y, %f1;
compare:
  testp.notanumber.f64 %q, %x;
  setp.nan.and.f64 %q, %y, %y, %q;
  setp.eq.or.f64 %p, %x, %y, %q;
  @%p bra next;
  sub.rn.f64 %size, %x, %y;
  testp.finite.f64 %p, %size;
  @!%p bra infinite;
  abs.f64 %size, %size;
  abs.f64 %x, %x;
  abs.f64 %y, %y;
  max.f64 %x, %x, %y;
  mov.b64 %a, %x;
  shr.u64 %a, %a, 32;
  add.u64 %logarithms, %logarithms, %a;
  add.u64 %count, %count, 1;
  add.rn.f64 %x, %x, %usual;
  div.rn.f64 %size, %size, %x;
  max.f64 %largest, %largest, %size;
  bra next;

done:
  mov.b64 %a, %largest;
  setp.eq.u64 %p, %a, 0;
  @%p ret;
  ld.param.u64 %at, [after];
  red.add.u64 [%at], %logarithms;
  red.add.u64 [%at+8], %count;
  red.max.u64 [%at+16], %a;
  ret;
}
)";

} // namespace cureduce::capture
