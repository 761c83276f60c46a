#include "toolkit/flags/table.h"

#include <array>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

using enum FlagOption::Takes;
using enum FlagOption::Use;

constexpr auto options = std::to_array<FlagOption>({
    // The preprocessor and the language.
    {"-D", "--define-macro", Macros, Both},
    {"-U", "--undefine-macro", Macros, Both},
    {"-I", "--include-path", Paths, Both},
    {"-isystem", "--system-include", Paths, Both},
    {"-include", "--pre-include", Paths, Both},
    {"-std", "--std", Value, Both, "c++03|c++11|c++14|c++17|c++20|c++23"},
    {"--expt-relaxed-constexpr", "", Nothing, NvccOnly},
    {"--extended-lambda", "", Nothing, NvccOnly},
    {"--expt-extended-lambda", "", Nothing, NvccOnly},
    {"--ftemplate-depth", "", Value, NvccOnly},
    {"--no-host-device-initializer-list", "-nohdinitlist", Nothing, NvccOnly},
    {"--no-host-device-move-forward", "-nohdmoveforward", Nothing, NvccOnly},
    {"--default-stream", "", Value, NvccOnly, "legacy|null|per-thread"},
    {"--device-int128", "", Nothing, NvrtcOnly},
    {"--device-float128", "", Nothing, NvrtcOnly},
    {"--device-as-default-execution-space", "-default-device", Nothing, NvrtcOnly},

    // Code generation.
    {"-arch", "--gpu-architecture", Value, Arch},
    {"-code", "--gpu-code", Value, Arch},
    {"-gencode", "--generate-code", Value, Arch},
    {"-G", "--device-debug", Nothing, Both},
    {"-lineinfo", "--generate-line-info", Nothing, Both},
    {"-rdc", "--relocatable-device-code", Value, Both, "true|false"},
    {"-dc", "--device-c", Nothing, Shorthand, "-rdc=true"},
    {"-dw", "--device-w", Nothing, Shorthand, "-rdc=false"},
    {"--dopt", "", Value, Both, "on"},
    {"--Ofast-compile", "-Ofc", Value, Both, "0|min|mid|max"},
    {"--maxrregcount", "", Value, Both},
    {"--use_fast_math", "--use-fast-math", Nothing, Both},
    {"--fmad", "", Value, Both, "true|false"},
    {"--ftz", "", Value, Both, "true|false"},
    {"--prec-div", "", Value, Both, "true|false"},
    {"--prec-sqrt", "", Value, Both, "true|false"},
    {"--restrict", "", Nothing, Both},
    {"--extra-device-vectorization", "", Nothing, Both},
    {"--extensible-whole-program", "-ewp", Nothing, Both},
    {"--split-compile", "", Value, Both},
    {"--split-compile-extended", "", Value, NvccOnly},
    {"--jump-table-density", "-jtd", Value, Both},
    {"--device-stack-protector", "", Value, Both, "true|false"},
    {"--keep-device-functions", "", Nothing, NvccOnly},
    {"-Xptxas", "--ptxas-options", Options, Both},
    {"-Xcicc", "", Options, NvccOnly},

    // The host compiler, which preprocesses device code too, and where more flags come from.
    {"-Xcompiler", "--compiler-options", Options, Host},
    {"-O", "--optimize", Value, Host},
    {"-ccbin", "--compiler-bindir", Value, HostCompiler},
    {"--allow-unsupported-compiler", "", Nothing, HostCompiler},
    {"--forward-unknown-opts", "", Nothing, Forward},
    {"--forward-unknown-to-host-compiler", "", Nothing, Forward},
    {"--options-file", "-optf", Paths, OptionsFile},

    {"--dlink-time-opt", "-dlto", Nothing, NvccOnly},
    {"--lto", "", Nothing, Shorthand, "--dlink-time-opt"},

    // These change device code in ways that one compiled file cannot repeat.
    {"--optix-ir", "", Nothing, Refused},
    {"--sanitize", "", Value, Refused},
    {"--fdevice-sanitize", "", Value, Refused},
    {"--apply-controls", "", Value, Refused},
    {"--compile-as-tools-patch", "-astoolspatch", Nothing, Refused},

    // Host code, linking, output files and messages.
    {"-l", "--library", Value},
    {"-L", "--library-path", Value},
    {"-m", "--machine", Value},
    {"-t", "--threads", Value},
    {"-o", "--output-file", Value},
    {"-x", "", Value},
    {"-MF", "--dependency-output", Value},
    {"-MT", "--dependency-target-name", Value},
    {"-odir", "--output-directory", Value},
    {"-arbin", "--archiver-binary", Value},
    {"-ldir", "--libdevice-directory", Value},
    {"-target-dir", "--target-directory", Value},
    {"-idp", "--input-drive-prefix", Value},
    {"-ddp", "--dependency-drive-prefix", Value},
    {"-dp", "--drive-prefix", Value},
    {"-hls", "--host-linker-script", Value},
    {"--entries", "-e", Value},
    {"--run-args", "", Value},
    {"--time", "", Value},
    {"--fdevice-time-trace", "", Value},
    {"-Xlinker", "--linker-options", Value},
    {"-Xnvlink", "--nvlink-options", Value},
    {"-Xarchive", "--archive-options", Value},
    {"-Xfatbin", "--fatbin-options", Value},
    {"-Xcudafe", "", Value},
    {"--cudart", "", Value},
    {"--cudadevrt", "", Value},
    {"--keep-dir", "", Value},
    {"--Werror", "", Value},
    {"--diag-error", "", Value},
    {"--diag-suppress", "", Value},
    {"--diag-warn", "", Value},
    {"--brief-diagnostics", "-brief-diag", Value},
    {"--optimization-info", "-opt-info", Value},
    {"--compress-mode", "", Value},
    {"--frandom-seed", "", Value},
    {"--ftemplate-backtrace-limit", "", Value},
    {"--static-global-template-stub", "", Value},
    {"--device-entity-has-hidden-visibility", "", Value},
    {"-c", "--compile"},
    {"-E", "--preprocess"},
    {"-M", "--generate-dependencies"},
    {"-MM", "--generate-nonsystem-dependencies"},
    {"-dlink", "--device-link"},
    {"-nodlink", "--no-device-link"},
    {"-r", "--relocatable-link"},
    {"-aug-hls", "--augment-host-linker-script"},
    {"-objtemp", "--objdir-as-tempdir"},
    {"-noprof", "--dont-use-profile"},
    {"-clean", "--clean-targets"},
    {"-code-ls", "--list-gpu-code"},
    {"-arch-ls", "--list-gpu-arch"},
    {"-h", "--help"},
    {"-V", "--version"},
    {"--relocatable-ptx", "-reloc-ptx"},
    {"--no-display-error-number", "-no-err-no"},
    {"--m64"},
    {"--cuda"},
    {"--ltoir"},
    {"--gen-opt-lto"},
    {"--link"},
    {"--lib"},
    {"--dryrun"},
    {"--jobserver"},
    {"--qpp-config", "", Value},
    {"--no-align-double"},
    {"--force-cl-env-setup"},
    {"--fdevice-syntax-only"},
    {"-g", "--debug"},
    {"-pg", "--profile"},
    {"-v", "--verbose"},
    {"-w", "--disable-warnings"},
    {"-MD", "--generate-dependencies-with-compile"},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile"},
    {"-MP", "--generate-dependency-targets"},
    {"--cubin"},
    {"--fatbin"},
    {"--ptx"},
    {"--run"},
    {"--shared"},
    {"--keep"},
    {"--save-temps"},
    {"--source-in-ptx", "-src-in-ptx"},
    {"--resource-usage", "-res-usage"},
    {"--display-error-number", "-err-no"},
    {"--no-exceptions", "-noeh"},
    {"--no-compress"},
    {"--no-cache"},
    {"--use-local-env"},
    {"--forward-unknown-to-host-linker"},
});

/// nvcc takes most long names after one dash too.
const FlagOption* optionNamed(llvm::StringRef name) {
  for (const FlagOption& option : options)
    for (const llvm::StringRef known : {option.name, option.alias})
      if (name.starts_with("-") && !known.empty() && known.ltrim('-') == name.ltrim('-'))
        return &option;
  return nullptr;
}

/// A misspelt -lineinfo is not the library "ineinfo", nor -march a machine, nor -Og a level.
bool isJoinedValue(const FlagOption& letter, llvm::StringRef word) {
  return letter.use == Both || letter.name == "-L" ||
         llvm::all_of(word.drop_front(2), llvm::isDigit) ||
         (letter.name == "-l" && word.edit_distance("-lineinfo") > 2);
}

} // namespace

std::span<const FlagOption> flagOptions() { return options; }

std::optional<Flag> parseFlag(llvm::StringRef word) {
  const llvm::StringRef name = word.take_until([](char c) { return c == '=' || c == ' '; });
  if (const FlagOption* option = optionNamed(name)) {
    if (name == word)
      return Flag{option};
    return Flag{option, word.drop_front(name.size() + 1).trim().str()};
  }
  const FlagOption* letter = optionNamed(word.take_front(2));
  if (letter == nullptr || letter->takes == Nothing || !isJoinedValue(*letter, word))
    return std::nullopt;
  return Flag{letter, word.drop_front(2).str()};
}

bool hasUse(llvm::StringRef flag, FlagOption::Use use) {
  const std::optional<Flag> parsed = parseFlag(flag);
  return parsed && parsed->option->use == use;
}

} // namespace cureduce
