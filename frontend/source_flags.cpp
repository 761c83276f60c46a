#include "frontend/source_flags.h"

namespace cureduce::frontend {
namespace {

struct Spelling {
  llvm::StringLiteral nvcc;
  llvm::StringLiteral clang;
};

// Folders given with -isystem hold libraries that step zero must flatten like the user's own code.
constexpr Spelling preprocessorFlags[] = {
    {"--include-path", "-I"},   {"-I", "-I"},
    {"--system-include", "-I"}, {"-isystem", "-I"},
    {"--define-macro", "-D"},   {"-D", "-D"},
    {"--undefine-macro", "-U"}, {"-U", "-U"},
    {"-include", "-include"},   {"--pre-include", "-include"},
};

/// The value of a flag with this name, with or without an equals sign before it.
std::optional<llvm::StringRef> valueOf(llvm::StringRef flag, llvm::StringRef name) {
  if (!flag.consume_front(name))
    return std::nullopt;
  flag.consume_front("=");
  return flag.ltrim();
}

bool isAnyOf(std::string_view flag, std::initializer_list<std::string_view> spellings) {
  return llvm::is_contained(spellings, flag);
}

} // namespace

bool actsOnPreprocessor(std::string_view flag) {
  return llvm::any_of(preprocessorFlags, [&](Spelling name) { return valueOf(flag, name.nvcc); });
}

std::vector<std::string> sourceFlags(const std::vector<std::string>& nvccFlags) {
  std::string standard = "c++17";
  std::vector<std::string> flags;
  for (const std::string& flag : nvccFlags) {
    for (const Spelling& name : preprocessorFlags)
      if (const auto value = valueOf(flag, name.nvcc))
        flags.insert(flags.end(), {name.clang.str(), value->str()});
    for (const char* name : {"-std", "--std"})
      if (const auto value = valueOf(flag, name))
        standard = *value;
    if (isAnyOf(flag, {"-rdc=true", "--relocatable-device-code=true", "-dc", "--device-c"}))
      flags.emplace_back("-D__CUDACC_RDC__");
  }
  flags.push_back("-std=" + standard);
  return flags;
}

} // namespace cureduce::frontend
