#include "oracle/reference/ptx/ptx_reference.h"

#include "support/error.h"

namespace cureduce {

Module moduleOfPtx(const std::vector<ptx::Item>& items, const Case& kernelCase,
                   const Signature& signature, Marking marking) {
  Module module{.ptx = ".file 1 \"kernel.cu\"\n", .kernelSymbol = signature.symbol};
  for (const Variable& global : signature.globals)
    module.globalSymbols[global.name] = global.symbol;
  const char* counted = kernelCase.source.text.data();
  const char* lineStart = counted;
  std::uint32_t number = 1;
  for (const ptx::Item& item : items) {
    if (item.kind == ptx::Item::Kind::File || item.kind == ptx::Item::Kind::Section)
      continue;
    module.ptx.append(item.text.begin(),
                      item.body.empty() ? item.text.end() : item.body.front().text.begin()) += '\n';
    for (const auto [index, line] : llvm::enumerate(item.body)) {
      if (!line.positions.empty())
        continue;
      for (; counted != line.text.data(); ++counted)
        if (*counted == '\n')
          std::tie(number, lineStart) = std::pair(number + 1, counted + 1);
      std::pair<std::string, std::string> marks;
      if (marking && line.isInstruction())
        marks = marking(item, index);
      if (line.isInstruction())
        fmt::format_to(std::back_inserter(module.ptx), ".loc 1 {} {}\n", number,
                       counted - lineStart + 1);
      module.ptx.append(marks.first).append(line.text).append(marks.second) += '\n';
    }
  }
  return module;
}

void requireFittingBlock(const ptx::Item& kernel, const Launch& launch) {
  for (const std::string_view tuning : kernel.tunings) {
    ptx::Lexer lexer(tuning);
    if (!lexer.accept(".reqntid"))
      continue;
    Dim3 required;
    for (std::uint32_t* extent : {&required.x, &required.y, &required.z})
      if (extent == &required.x || lexer.accept(","))
        *extent = ptx::readCount(lexer);
    if (required != launch.block)
      fail(ExitStatus::BadInput, "the kernel has `{}`, so it needs block = [{}, {}, {}]", tuning,
           required.x, required.y, required.z);
  }
}

std::uint32_t unsetReadsIn(const std::vector<ptx::Item>& items) {
  std::uint32_t count = 0;
  for (const ptx::Item& item : items)
    count += item.body.empty() ? 0 : ptx::Flow(item).unsetReads().size();
  return count;
}

} // namespace cureduce
