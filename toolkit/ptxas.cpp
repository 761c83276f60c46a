#include "toolkit/ptxas.h"

#include "support/command.h"
#include "support/error.h"
#include "toolkit/arch.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

struct PtxasOption {
  llvm::StringRef name;
  llvm::StringRef shortName;
  bool takesValue = false;
};

constexpr PtxasOption ptxasOptions[] = {
    {"--opt-level", "-O", true},
    {"--gpu-name", "-arch", true},
    {"--Ofast-compile", "-Ofc", true},
    {"--allow-expensive-optimizations", "-allow-expensive-optimizations", true},
    {"--def-load-cache", "-dlcm", true},
    {"--def-store-cache", "-dscm", true},
    {"--force-load-cache", "-flcm", true},
    {"--force-store-cache", "-fscm", true},
    {"--fmad", "-fmad", true},
    {"--maxntid", "-maxntid", true},
    {"--maxrregcount", "-maxrregcount", true},
    {"--minnctapersm", "-minnctapersm", true},
    {"--position-independent-code", "-pic", true},
    {"--register-usage-level", "-regUsageLevel", true},
    {"--device-debug", "-g"},
    {"--disable-optimizer-constants", "-disable-optimizer-consts"},
    {"--dont-merge-basicblocks", "-no-bb-merge"},
    {"--generate-line-info", "-lineinfo"},
    {"--return-at-end", "-ret-end"},
    {"--suppress-debug-info", "-suppress-debug-info"},
    // These change no code, and are dropped.
    {"--machine", "-m", true},
    {"--verbose", "-v"},
    {"--disable-warnings", "-w"},
    {"--warn-on-spills", "-warn-spills"},
    {"--warning-as-error", "-Werror"},
};
constexpr std::ptrdiff_t droppedOptions = 5;

std::vector<llvm::StringRef> ptxasWordsIn(const std::vector<std::string>& items) {
  std::vector<llvm::StringRef> words;
  for (const std::string& item : items) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::SplitString(item, parts, " \t\r\n,=");
    for (const llvm::StringRef part : parts)
      if (part.size() == 3 && part.starts_with("-O"))
        words.insert(words.end(), {part.take_front(2), part.take_back()});
      else if (!llvm::is_contained({"ptxas", "-Xptxas", "--ptxas-options", "-m64"}, part))
        words.push_back(part);
  }
  return words;
}

} // namespace

Flags normalizePtxasFlags(const std::vector<std::string>& words) {
  const std::vector<llvm::StringRef> all = ptxasWordsIn(words);
  Flags flags;
  for (auto word = all.begin(); word != all.end(); ++word) {
    const PtxasOption* option = llvm::find_if(ptxasOptions, [&](const PtxasOption& known) {
      return *word == known.name || *word == known.shortName;
    });
    if (option == std::end(ptxasOptions))
      fail(ExitStatus::BadInput, "the flags of a case in PTX go to ptxas, and '{}' is not known",
           word->str());
    word += option->takesValue;
    if (option->takesValue && (word == all.end() || !llvm::all_of(*word, [](char character) {
                                 return llvm::isAlnum(character) || character == '_';
                               })))
      fail(ExitStatus::BadInput, "the flag {} needs a value", option->name.str());
    if (option->shortName == "-O")
      flags.push_back("-O" + word->str());
    else if (option->shortName == "-arch")
      flags.push_back("-arch=" + normalizeArch(*word));
    else if (std::end(ptxasOptions) - option > droppedOptions)
      flags.push_back(option->name.str() + (option->takesValue ? "=" + word->str() : ""));
  }
  return flags;
}

std::string ptxasFor(const Toolkit& toolkit, const Compile& compile) {
  if (compile.ptxas.empty() && toolkit.ptxas.empty())
    fail(ExitStatus::Lacking, "a case in PTX needs ptxas, and the toolkit has none; --toolkit "
                              "names another toolkit, or a bare ptxas");
  return compile.ptxas.empty() ? toolkit.ptxas : compile.ptxas;
}

std::string releaseOfPtxas(const std::string& program) {
  static const llvm::Regex release(", V([0-9.]+)");
  const std::string output = runCommand({program, "--version"}, "/").output;
  llvm::SmallVector<llvm::StringRef> groups;
  return release.match(output, &groups) ? groups[1].str() : "of an unknown release";
}

} // namespace cureduce
