// cureduce init

#include "cli/case_argument.h"
#include "frontend/symbols.h"
#include "kernel/case_file/case_file.h"
#include "kernel/case_file/case_template.h"
#include "support/shell.h"
#include "toolkit/flags/environment.h"

namespace cureduce::cli {
namespace {

struct InitArguments {
  std::string source;
  std::string output = "case.toml";
  std::string kernel;
};

/// So that the case can move with its headers. A path outside its folder that the user gave in full
/// stays so.
fs::path relativeTo(const fs::path& folder, const Flags& given, const fs::path& path) {
  const fs::path relative = path.is_relative() ? path : fs::proximate(path, folder);
  const bool isGivenInFull = std::ranges::any_of(given, [&](llvm::StringRef word) {
    return word.contains(llvm::StringRef(path.native()).rtrim('/'));
  });
  return isGivenInFull && *relative.begin() == ".." ? path : relative;
}

ExitStatus init(const InitArguments& arguments, const Common& common) {
  const fs::path output = fs::is_directory(arguments.output)
                              ? fs::path(arguments.output) / "case.toml"
                              : fs::path(arguments.output);
  // A link that leads nowhere would be written through.
  if (fs::exists(fs::symlink_status(output)))
    fail(ExitStatus::BadInput, "{} exists already; name another file with -o", output.string());

  Case outline{.kernel = arguments.kernel, .compile = compileFor(arguments.source)};
  const Flags given = flagsFor(arguments.source, common);
  addFlags(outline.compile, given);
  if (common.arch)
    outline.compile.arch = normalizeArch(*common.arch);
  // The file names an architecture only where the user did, and the environment is read with it.
  Compile chosen = outline.compile;
  if (!chosen.isPtx())
    outline.compile = withEnvironmentFlags(chosen);

  Workers workers = common.workers();
  Signature signature = workers.signatureOf(workers.stepZero(arguments.source, outline));
  // Only step zero's source has the structs that stand for lambdas.
  if (llvm::StringRef(signature.kernel).split('<').second.contains(closureName))
    signature.kernel = arguments.kernel.empty()
                           ? signature.kernel.substr(0, signature.kernel.find('<'))
                           : arguments.kernel;
  const fs::path folder = fs::absolute(output).parent_path();
  fs::create_directories(folder);
  chosen.flags = withPaths(chosen.flags, std::bind_front(relativeTo, folder, given));
  writeFile(output, caseTemplate(signature, fs::proximate(arguments.source, folder), chosen));
  if (common.json)
    printJson({{"case", output.string()}, {"kernel", signature.kernel}});
  else
    fmt::print("Wrote {} for {}. Fill in the launch and the sizes, then run: {}\n", output.string(),
               signature.kernel, shellLine({"cureduce", "check", output}));
  return ExitStatus::Done;
}

} // namespace

void addInit(Program& program) {
  auto [command, arguments] =
      program.add("init", "Write a commented case file from a kernel's signature", init);
  command.add_option("FILE", arguments.source, "The source, in CUDA C++ or PTX")->required();
  addOption(command, "-o,--output", "CASEFILE", arguments.output,
            "The case file; by default case.toml");
  addOption(command, "--kernel", "NAME", arguments.kernel,
            "Which kernel, where the source has several");
}

} // namespace cureduce::cli
