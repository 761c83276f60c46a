#include "toolkit/flags/targets.h"

#include "support/error.h"
#include "toolkit/arch.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <set>

namespace cureduce {
namespace {

constexpr llvm::StringLiteral gencodePrefix = "-gencode=";

/// One piece of code in a fat binary. Both architectures are spelt `sm_NN`.
struct Gencode {
  /// In the order in which the driver prefers them, the last first.
  enum class Form { Ptx, Lto, Cubin };

  std::string ptxArch;
  std::string arch;
  Form form = Form::Cubin;
};

using Gencodes = std::vector<Gencode>;

std::vector<std::string> namesIn(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(list, names, ",=[]\"'\\ ");
  return {names.begin(), names.end()};
}

std::string oneArch(llvm::StringRef name) {
  std::string arch = normalizeArch(name.consume_front("lto_") ? "sm_" + name.str() : name.str());
  if (arch.empty())
    fail(ExitStatus::BadInput, "'{}' can be the value of -arch only, with no -code", name.str());
  return arch;
}

Gencode gencodeOf(llvm::StringRef arch, llvm::StringRef code) {
  using enum Gencode::Form;
  return {oneArch(arch.empty() ? code : arch), oneArch(code),
          code.starts_with("compute_") ? Ptx
          : code.starts_with("lto_")   ? Lto
                                       : Cubin};
}

/// Such as `arch=compute_90,code=[sm_90,compute_90]`, in either order.
void addGencodes(llvm::StringRef value, Gencodes& gencodes) {
  std::map<std::string, std::vector<std::string>> parts;
  std::string key;
  for (const std::string& name : namesIn(value)) {
    if (name == "arch" || name == "code")
      key = name;
    else
      parts[key].push_back(name);
  }
  if (parts["arch"].size() != 1 || parts["code"].empty() || parts.size() != 2)
    fail(ExitStatus::BadInput,
         "-gencode takes a value such as arch=compute_90,code=sm_90, not '{}'", value.str());
  for (const std::string& code : parts["code"])
    gencodes.push_back(gencodeOf(parts["arch"].front(), code));
}

Gencodes gencodesIn(const Flags& flags) {
  Gencodes gencodes;
  for (llvm::StringRef flag : flags)
    if (flag.consume_front(gencodePrefix))
      addGencodes(flag, gencodes);
  return gencodes;
}

std::string flagOf(const Gencode& gencode) {
  constexpr std::array forms{"compute", "lto", "sm"};
  return fmt::format("{}arch=compute{},code={}{}", gencodePrefix.str(), gencode.ptxArch.substr(2),
                     forms.at(static_cast<std::size_t>(gencode.form)), gencode.arch.substr(2));
}

bool isSpecific(llvm::StringRef arch) { return !llvm::isDigit(arch.back()); }

/// The driver compiles PTX for any later GPU, unless it has features that those may lack.
bool runsOn(const Gencode& gencode, const std::string& gpuArch) {
  if (isSpecific(gpuArch))
    return gencode.arch == gpuArch;
  if (gencode.form == Gencode::Form::Ptx && !isSpecific(gencode.arch))
    return numberOfArch(gencode.arch) <= numberOfArch(gpuArch);
  return cureduce::runsOn(gencode.arch, gpuArch);
}

auto preferenceFor(const Gencode& gencode) {
  return std::tuple(gencode.form != Gencode::Form::Ptx, numberOfArch(gencode.arch),
                    gencode.arch.ends_with('a'), isSpecific(gencode.arch), gencode.form,
                    numberOfArch(gencode.ptxArch));
}

std::optional<Gencode> chosenBy(const std::string& gpuArch, Gencodes gencodes) {
  std::erase_if(gencodes, [&](const Gencode& gencode) { return !runsOn(gencode, gpuArch); });
  if (gencodes.empty())
    return std::nullopt;
  return std::ranges::max(gencodes, {}, preferenceFor);
}

} // namespace

Flags normalizeTargets(const ArchOptions& options) {
  Gencodes gencodes;
  for (const std::string& value : options.gencodes)
    addGencodes(value, gencodes);
  for (const std::string& codes : options.codes)
    for (const std::string& code : namesIn(codes))
      gencodes.push_back(gencodeOf(options.arch, code));
  if (options.codes.empty() && !options.arch.empty()) {
    // `native` and `all` build for the device's own architecture.
    if (!options.arch.starts_with("lto_") && normalizeArch(options.arch).empty())
      return {};
    gencodes.push_back(gencodeOf(options.arch, options.arch));
    gencodes.push_back({gencodes.back().arch, gencodes.back().arch, Gencode::Form::Ptx});
  }

  const auto isPlain = [&](const Gencode& gencode) {
    return gencode.ptxArch == gencodes.front().arch && gencode.arch == gencode.ptxArch &&
           gencode.form != Gencode::Form::Lto;
  };
  if (!gencodes.empty() && llvm::all_of(gencodes, isPlain))
    return {std::string(archPrefix) + gencodes.front().arch};
  Flags flags;
  for (const Gencode& gencode : gencodes)
    appendFlag(flags, flagOf(gencode));
  return flags;
}

std::string archToJudge(const Flags& flags, const std::string& gpuArch) {
  const Gencodes gencodes = gencodesIn(flags);
  if (gencodes.empty() || chosenBy(gpuArch, gencodes))
    return gpuArch;
  return std::ranges::max(gencodes, {}, preferenceFor).arch;
}

Compile runningOn(Compile compile, const std::string& gpuArch) {
  const std::string own = compile.arch;
  if (!own.empty() && numberOfArch(own) == numberOfArch(gpuArch))
    return compile;
  if (!own.empty())
    for (const Gencode::Form form : {Gencode::Form::Cubin, Gencode::Form::Ptx})
      appendFlag(compile.flags, flagOf({own, own, form}));
  compile.arch = gpuArch;
  // The flags are those of another build.
  if (!chosenBy(gpuArch, gencodesIn(compile.flags)))
    return withOneTarget(std::move(compile));
  return compile;
}

Target targetOf(const Compile& compile) {
  const std::string gpuArch =
      compile.arch.empty() ? archToJudge(compile.flags, defaultArch) : compile.arch;
  const std::optional<Gencode> chosen = chosenBy(gpuArch, gencodesIn(compile.flags));
  if (!chosen)
    return {gpuArch, gpuArch};
  const bool isCompiledByDriver = chosen->form == Gencode::Form::Ptx && !isSpecific(chosen->arch);
  return {chosen->ptxArch, isCompiledByDriver ? gpuArch : chosen->arch};
}

Compile withOneTarget(Compile compile) {
  const Target target = targetOf(compile);
  if (std::erase_if(compile.flags,
                    [](llvm::StringRef flag) { return flag.starts_with(gencodePrefix); }) != 0)
    compile.arch = target.arch;
  if (target.ptxArch != target.arch)
    compile.flags.push_back(flagOf({target.ptxArch, target.arch}));
  return compile;
}

std::string nvccTargetOption(const Compile& compile) {
  const auto [ptxArch, arch] = targetOf(compile);
  // `-arch=sm_90a` would also build PTX for plain `sm_90`, which lacks the instructions.
  return ptxArch == arch && !isSpecific(arch) ? std::string(archPrefix) + arch
                                              : flagOf({ptxArch, arch});
}

std::string archListOf(const Compile& compile) {
  std::set<unsigned> numbers{numberOfArch(targetOf(compile).ptxArch) * 10};
  for (const Gencode& gencode : gencodesIn(compile.flags))
    numbers.insert(numberOfArch(gencode.ptxArch) * 10);
  return fmt::to_string(fmt::join(numbers, ","));
}

std::optional<std::string> noteOnTarget(const Compile& compile) {
  const Gencodes gencodes = gencodesIn(compile.flags);
  const Target target = targetOf(compile);
  if (llvm::is_contained(llvm::map_range(gencodes, std::mem_fn(&Gencode::form)),
                         Gencode::Form::Lto))
    return fmt::format("the code for {} is judged without link-time optimisation", target.arch);
  if (llvm::all_of(gencodes, [&](const Gencode& other) { return other.ptxArch == target.ptxArch; }))
    return std::nullopt;
  return fmt::format("the flags build for other architectures too; the code for {} is judged, and "
                     "--arch picks another",
                     target.ptxArch);
}

} // namespace cureduce
