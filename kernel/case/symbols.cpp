#include "kernel/case/symbols.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

namespace cureduce {

std::string variableNameOf(const std::string& symbol) {
  // With separate compilation, an internal one is __nv_static_LENGTH_PREFIX_SYMBOL.
  llvm::StringRef bare = symbol;
  if (std::size_t length = 0;
      bare.consume_front("__nv_static_") && !bare.consumeInteger(10, length))
    bare = bare.substr(length + 2);

  static const llvm::Regex ownScope(R"((_INTERNAL_[[:alnum:]_]*|\(anonymous namespace\))::)");
  std::string name = llvm::demangle(bare.str());
  while (ownScope.match(name))
    name = ownScope.sub("", name);
  return name;
}

} // namespace cureduce
