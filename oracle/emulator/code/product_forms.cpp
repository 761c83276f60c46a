#include "oracle/emulator/code/product_forms.h"

#include "oracle/emulator/code/computations.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce::emulator {

std::shared_ptr<const Form> plainProductFor(const Form& form) {
  // Those of D, A and B.
  llvm::SmallVector<llvm::StringRef> types;
  unsigned depth = 0;
  for (const llvm::StringRef word : llvm::split(form.spelling, '.'))
    if (dataTypeNamed(word))
      types.push_back(word);
    else if (word.starts_with("m16n8k") || word.starts_with("m64n"))
      word.split('k').second.getAsInteger(10, depth);
  if (types.size() < 3 || depth > 64 || dataTypeNamed(types[1])->bits < 8)
    return nullptr;
  depth /= form.opcode == Opcode::SparseProduct || form.has("sp") ? 2 : 1;
  const auto registersOf = [&](Matrix matrix, llvm::StringRef type) {
    return Fragment{matrix, 16, 8, depth, *dataTypeNamed(type)}.registers();
  };
  const unsigned sums = registersOf(Matrix::Accumulator, types[0]);
  const std::optional<Form> plain = computationOf(
      fmt::format("mma.sync.aligned.m16n8k{0}.row.col{1}.{2}.{3}.{4}.{2}", depth,
                  form.has("satfinite") ? ".satfinite" : "", types[0].str(), types[1].str(),
                  types[2].str()),
      sums, registersOf(Matrix::A, types[1]) + registersOf(Matrix::B, types[2]) + sums);
  return plain ? std::make_shared<const Form>(*plain) : nullptr;
}

} // namespace cureduce::emulator
