#include "kernel/values/element_text.h"

#include <fmt/ranges.h>

namespace cureduce {

std::string textOfElement(std::span<const Type> types, TypeId type,
                          std::span<const std::uint8_t> content, std::uint64_t index) {
  const auto bytes = content.subspan(std::min(index * types[type].size, content.size()));
  std::vector<std::string> texts;
  for (const Scalar& scalar : scalarsOf(types, type))
    texts.push_back(textOf(scalar, load(scalar, bytes)));
  return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

} // namespace cureduce
