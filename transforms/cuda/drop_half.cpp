// Computes in `float` in place of the 16-bit floating types, and does without their headers. The
// case's values are converted, so they keep their meaning.

#include "transforms/cuda/calls.h"
#include "transforms/rewrite/case_values.h"
#include "transforms/rewrite/substitution.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/Endian.h>

namespace cureduce::transforms::cuda {
namespace {

using namespace clang;

constexpr std::string_view headers[] = {"cuda_fp16.h", "cuda_bf16.h"};

constexpr std::pair<std::string_view, std::string_view> floatTypes[] = {
    {"half", "float"},          {"__half", "float"},          {"nv_bfloat16", "float"},
    {"__nv_bfloat16", "float"}, {"half2", "float2"},          {"__half2", "float2"},
    {"nv_bfloat162", "float2"}, {"__nv_bfloat162", "float2"},
};

constexpr CallPattern operations[] = {
    {"__hadd", "$0 + $1", Precedence::Additive},
    {"__hsub", "$0 - $1", Precedence::Additive},
    {"__hmul", "$0 * $1", Precedence::Multiplicative},
    {"__hdiv", "$0 / $1", Precedence::Multiplicative},
    {"__hfma", "$0 * $1 + $2", Precedence::Additive},
    {"__hneg", "-$0", Precedence::Unary},
    {"__habs", "fabsf($0)", Precedence::Postfix},
    {"__hmax", "fmaxf($0, $1)", Precedence::Postfix},
    {"__hmin", "fminf($0, $1)", Precedence::Postfix},
    {"__heq", "$0 == $1", Precedence::Equality},
    {"__hne", "$0 != $1", Precedence::Equality},
    {"__hlt", "$0 < $1", Precedence::Relational},
    {"__hle", "$0 <= $1", Precedence::Relational},
    {"__hgt", "$0 > $1", Precedence::Relational},
    {"__hge", "$0 >= $1", Precedence::Relational},
    {"__low2float", "$0.x", Precedence::Postfix},
    {"__high2float", "$0.y", Precedence::Postfix},
    {"__low2half", "$0.x", Precedence::Postfix},
    {"__high2half", "$0.y", Precedence::Postfix},
    {"__low2bfloat16", "$0.x", Precedence::Postfix},
    {"__high2bfloat16", "$0.y", Precedence::Postfix},
    {"__floats2*", "make_float2($0, $1)", Precedence::Postfix},
    {"__halves2*", "make_float2($0, $1)", Precedence::Postfix},
    {"make_*", "make_float2($0, $1)", Precedence::Postfix},
    {"__float2half2_rn", "make_float2($0, $0)", Precedence::Postfix},
    {"__half2half2", "make_float2($0, $0)", Precedence::Postfix},
    {"__float2bfloat162_rn", "make_float2($0, $0)", Precedence::Postfix},
    {"__ld*", "*$0"},
    {"__st*", "*$0 = $1"},
    {"atomicAdd", "atomicAdd($0, $1)", Precedence::Postfix},
    {"__shfl*", "$1"},
    {"*", "$0"},
};

bool isFromHeaders(const Syntax& syntax, const NamedDecl* declaration) {
  const SourceManager& sources = syntax.ast().getSourceManager();
  return declaration && llvm::any_of(headers, [&](std::string_view header) {
           return sources.getFilename(sources.getFileLoc(declaration->getLocation()))
               .contains(header);
         });
}

std::optional<Code> floatCode(const Syntax& syntax, const CallExpr& call) {
  auto code = plainCode(syntax, operations, calleeName(call), writtenArguments(syntax, call));
  const FunctionDecl* callee = calleeOf(call)->getAsFunction();
  if (code && callee && callee->getReturnType()->isIntegerType() &&
      !callee->getReturnType()->isBooleanType())
    return castTo(syntax, callee->getReturnType(), *code);
  return code;
}

Blob asFloats(const Blob& raw, const llvm::fltSemantics& format) {
  BlobDraft floats({}, raw.size() / 2 * 4);
  ByteRanges written;
  for (const auto& [begin, end] : alignedTo(raw.used(), 2, raw.size() / 2 * 2)) {
    for (std::uint64_t at = begin; at < end; at += 2) {
      const llvm::APInt bits(16, llvm::support::endian::read16le(&raw.bytes()[at]));
      const float value = llvm::APFloat(format, bits).convertToFloat();
      std::memcpy(&floats.bytes()[2 * at], &value, sizeof value);
    }
    written.emplace_back(2 * begin, 2 * end);
  }
  return std::move(floats).finish(written);
}

/// Of a type that holds nothing but 16-bit floats.
const llvm::fltSemantics* formatOf(const Signature& signature, const Type& type) {
  if (type.kind == Type::Kind::Half)
    return &llvm::APFloat::IEEEhalf();
  if (type.kind == Type::Kind::BFloat16)
    return &llvm::APFloat::BFloat();
  if (type.kind == Type::Kind::Array)
    return formatOf(signature, signature.types[type.element]);
  const auto isHalf = [&](const Member& member) {
    return formatOf(signature, signature.types[member.type]);
  };
  return !type.members.empty() && llvm::all_of(type.members, isHalf) ? isHalf(type.members[0])
                                                                     : nullptr;
}

void convertValues(const Subject& subject, Edit& edit) {
  const auto convert = [&](const Type& type, const Value& value,
                           const std::string&) -> std::optional<Value> {
    const auto* given = std::get_if<Elements>(&value.form);
    if (!given || type.kind == Type::Kind::Struct)
      return std::nullopt;
    Elements elements = *given;
    const llvm::fltSemantics* format =
        formatOf(subject.signature, subject.signature.types[type.element]);
    if (elements.type == "half" || elements.type == "bfloat16")
      format = std::exchange(elements.type, "float") == "half" ? &llvm::APFloat::IEEEhalf()
                                                               : &llvm::APFloat::BFloat();
    if (!format)
      return std::nullopt;
    elements.raw = asFloats(elements.raw, *format);
    return Value{elements};
  };
  changeValues(subject, convert, edit);
}

} // namespace

Edits dropHalves(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  for (const std::string_view header : headers)
    for (const Range line : inclusionsOf(syntax, header))
      edit.remove(line);
  if (edit.replacements.empty())
    return {};
  // `half` is also a common name for a variable.
  for (const TypeLoc type : syntax.types())
    if (const auto range = syntax.rangeOf(type.getSourceRange()))
      for (const auto& [from, to] : floatTypes)
        if (syntax.text(*range) == from && isFromHeaders(syntax, type.getType()->getAsTagDecl()))
          edit.replace(*range, join(to));
  Rewrites calls;
  for (const auto* call : syntax.all<CallExpr>())
    if (!isa<CXXOperatorCallExpr>(call) && isFromHeaders(syntax, calleeOf(*call)))
      if (const std::optional<Code> code = floatCode(syntax, *call))
        calls.emplace_back(call, *code);
  replaceExpressions(syntax, calls, edit);
  convertValues(subject, edit);
  return {edit};
}

} // namespace cureduce::transforms::cuda
