#include "toolkit/flags/environment.h"

#include "support/error.h"
#include "support/shell.h"
#include "toolkit/flags/host.h"

#include <cstdlib>

namespace cureduce {
namespace {

void addFlagsFrom(const char* variable, Compile& compile) {
  try {
    addFlags(compile, wordsInVariable(variable));
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", variable, error.what());
  }
}

} // namespace

std::vector<std::string> wordsInVariable(const char* variable) {
  const char* value = std::getenv(variable);
  return shellWords(value != nullptr ? value : "");
}

Compile withEnvironmentFlags(const Compile& compile) {
  Compile whole{compile.compiler};
  if (const char* program = std::getenv(hostCompilerVariable); program && *program != '\0')
    addFlags(whole, {"-ccbin", program});
  addFlagsFrom(prependVariable, whole);
  if (!compile.arch.empty())
    whole.arch = compile.arch;
  for (const std::string& flag : compile.flags)
    appendFlag(whole.flags, flag);
  addFlagsFrom(appendVariable, whole);
  return whole;
}

Flags hostCompilerFlagsFor(const Compile& compile) {
  Flags all = withEnvironmentFlags(compile).flags;
  Flags flags = takeHostCompilerFlags(all);
  if (!hostCompilerOf(flags))
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-ccbin="); });
  return flags;
}

} // namespace cureduce
