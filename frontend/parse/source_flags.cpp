#include "frontend/parse/source_flags.h"

#include "toolkit/flags/table.h"
#include "toolkit/flags/targets.h"

namespace cureduce::frontend {
namespace {

struct Spelling {
  llvm::StringLiteral nvcc;
  llvm::StringLiteral clang;
};

// Folders given with -isystem hold libraries that step zero must flatten like the user's own code.
constexpr Spelling preprocessorFlags[] = {
    {"-I", "-I"}, {"-isystem=", "-I"}, {"-D", "-D"}, {"-U", "-U"}, {"-include=", "-include"}};

constexpr Spelling announcedFlags[] = {
    {"-rdc=true", "-D__CUDACC_RDC__"},
    {"--expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"--extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"--expt-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"}};

} // namespace

Flags withoutPreprocessorFlags(Flags flags) {
  for (const Spelling& prefix : preprocessorFlags)
    std::erase_if(flags, [&](llvm::StringRef flag) { return flag.starts_with(prefix.nvcc); });
  std::erase_if(flags, [](llvm::StringRef flag) {
    return hasUse(flag, FlagOption::Use::Host) || hasUse(flag, FlagOption::Use::HostCompiler) ||
           flag.starts_with("--default-stream=");
  });
  return flags;
}

Compile afterPreprocessing(const Compile& compile) {
  Compile plain = withOneTarget(compile);
  plain.flags = withoutPreprocessorFlags(std::move(plain.flags));
  return plain;
}

std::vector<std::string> sourceFlags(const Flags& flags) {
  std::vector<std::string> result = {"-std=c++17"};
  // Folders given with -I are searched first, wherever they stand.
  const auto isSystemFolder = [](llvm::StringRef flag) { return flag.starts_with("-isystem="); };
  Flags ordered = flags;
  std::erase_if(ordered, isSystemFolder);
  llvm::copy_if(flags, std::back_inserter(ordered), isSystemFolder);
  for (const llvm::StringRef flag : ordered) {
    for (const Spelling& prefix : preprocessorFlags)
      if (flag.starts_with(prefix.nvcc))
        result.insert(result.end(),
                      {prefix.clang.str(), withPlainCommas(flag.substr(prefix.nvcc.size()))});
    for (const Spelling& announced : announcedFlags)
      if (flag == announced.nvcc)
        result.push_back(announced.clang.str());
    if (flag.starts_with("-std="))
      result.front() = flag;
  }
  return result;
}

} // namespace cureduce::frontend
