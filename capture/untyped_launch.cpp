#include "capture/untyped_launch.h"

#include "capture/pointers.h"
#include "kernel/case/descriptors.h"

#include <llvm/Support/Endian.h>

namespace cureduce::capture {
namespace {

/// A pointer may be the end of an array.
bool isPointer(const HeldLaunch& launch, Address word) {
  return mayBeAddress(word) &&
         (!launch.allocationAt(word).empty() || !launch.allocationAt(word - 1).empty());
}

Fields pointersIn(const HeldLaunch& launch, const Bytes& bytes) {
  Fields fields;
  for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += sizeof(Address))
    if (isDescribedMap(std::span(bytes).subspan(at))) {
      fields.members.push_back({std::to_string(at), {Fields{{{"data"}}}}});
      at += sizeof(TensorMap) - sizeof(Address);
    } else if (isPointer(launch, llvm::support::endian::read64le(&bytes[at]))) {
      fields.members.push_back({std::to_string(at)});
    }
  return fields;
}

} // namespace

Signature guessSignature(Workers& workers, Case kernelCase, const HeldLaunch& launch) {
  // A larger global is a table of numbers, and asking about each word would take long.
  constexpr std::uint64_t mostGlobalBytes = 4096;
  const Signature plain = workers.signatureOf(kernelCase);
  for (const auto& [parameter, bytes] : llvm::zip(plain.parameters, launch.parameters())) {
    Fields pointers = pointersIn(launch, bytes);
    Value& shape = kernelCase.arguments[parameter.name];
    if (bytes.size() == sizeof(TensorMap) && isDescribedMap(bytes))
      shape = pointers.members.front().value;
    else if (plain.types[parameter.type].kind == Type::Kind::Struct)
      shape = {std::move(pointers)};
    else if (pointers.members.empty())
      shape = {Integer{0}};
  }
  launch.settle();
  for (const Variable& global : plain.globals)
    if (const Stretch stretch = launch.variable(global);
        !stretch.empty() && stretch.size() <= mostGlobalBytes)
      if (Fields pointers = pointersIn(launch, launch.read(stretch).copy());
          !pointers.members.empty())
        kernelCase.globals[global.name] = {std::move(pointers)};
  return workers.signatureOf(kernelCase);
}

} // namespace cureduce::capture
