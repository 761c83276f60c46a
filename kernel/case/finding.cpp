#include "kernel/case/finding.h"

#include <algorithm>
#include <array>

namespace cureduce {
namespace {

struct Description {
  FindingKind kind;
  std::string_view name;
  std::string_view hint;
};

using enum FindingKind;

constexpr auto descriptions = std::to_array<Description>({
    {Race, "race",
     "order the two accesses with __syncthreads(), __syncwarp() or atomics; if a barrier stands "
     "between them, they meet in the next iteration or call"},
    {Uninitialized, "uninitialized", "give it a value on every path before it is read"},
    {OutOfBounds, "out-of-bounds",
     "check the index and the object's lifetime, and that the case gives each buffer its real "
     "size"},
    {Misaligned, "misaligned", "align the object, or copy the bytes with memcpy"},
    {BarrierDivergence, "barrier-divergence",
     "let all threads of the block reach the same barrier"},
    {WarpMask, "warp-mask", "the mask must name exactly the lanes that take part"},
    {SignedOverflow, "signed-overflow", "compute in an unsigned or a wider type"},
    {Shift, "shift",
     "keep the count below the type's width; a left shift of a negative value, or one that loses "
     "bits, needs an unsigned type or -std=c++20"},
    {DivideByZero, "divide-by-zero", "test the divisor first"},
    {FloatCast, "float-cast", "clamp the value first, or use an intrinsic such as __float2int_rz"},
    {MissingReturn, "missing-return", "return a value on every path"},
    {AddressSpace, "address-space", "the operation does not work on memory of this space"},
    {Restrict, "restrict",
     "drop __restrict__ from pointers that reach the same written memory; a device function's "
     "pointer is another pointer in each thread"},
    {Aliasing, "aliasing", "change a value's type with memcpy or a union"},
    {Unsequenced, "unsequenced", "split the expression into statements"},
    {NonTermination, "non-termination", "check the loop's condition and the counter's type"},
    {Assertion, "assertion", "the kernel's own check fails on this input"},
    {ConstWrite, "const-write", "write only to memory that is not const or read through __ldg"},
    {InlineAsm, "inline-asm", "declare all that the asm does: volatile, \"memory\", \"=&r\""},
    {Assumption, "assumption", "promise the compiler only what is true"},
    {HostCall, "host-call",
     "mark the function __host__ __device__, or use its twin in cuda::std; a constexpr function "
     "also works with the flag --expt-relaxed-constexpr"},
});

const Description& describe(FindingKind kind) {
  return *std::ranges::find(descriptions, kind, &Description::kind);
}

} // namespace

std::string_view nameOf(FindingKind kind) { return describe(kind).name; }

std::string_view hintFor(FindingKind kind) { return describe(kind).hint; }

std::string_view hintFor(const Finding& finding) {
  return finding.hint.empty() ? hintFor(finding.kind) : finding.hint;
}

std::optional<FindingKind> findingKindNamed(std::string_view name) {
  const auto* found = std::ranges::find(descriptions, name, &Description::name);
  return found == descriptions.end() ? std::nullopt : std::optional(found->kind);
}

std::vector<std::string_view> findingKindNames() {
  std::vector<std::string_view> names;
  names.reserve(descriptions.size());
  for (const Description& description : descriptions)
    names.push_back(description.name);
  return names;
}

} // namespace cureduce
