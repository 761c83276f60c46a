#include "toolkit/toolkit.h"

#include "support/error.h"
#include "toolkit/flags/environment.h"
#include "toolkit/toolkit_parts.h"

namespace cureduce {
namespace {

/// The first part that a root lacks, of those without which nothing works.
std::optional<std::string_view> missingFrom(const fs::path& prefix) {
  const fs::path root = partsFolderOf(prefix);
  if (!nvrtcIn(root))
    return "libnvrtc.so";
  if (!headersIn(root))
    return "include/cuda_runtime.h and include/crt";
  if (!libdeviceIn(root))
    return "nvvm/libdevice/libdevice.10.bc";
  return std::nullopt;
}

Toolkit toolkitAt(const fs::path& prefix) {
  const fs::path absolute = fs::canonical(prefix);
  const fs::path root = partsFolderOf(absolute);
  // conda has the programs in its prefix.
  const fs::path programs = nvccIn(absolute) || ptxasIn(absolute) ? absolute : root;
  return {.root = root,
          .nvrtcLibrary = *nvrtcIn(root),
          .nvcc = nvccIn(programs).value_or(""),
          .ptxas = ptxasIn(programs).value_or("")};
}

Toolkit defaultToolkit() {
  for (const fs::path& root : defaultRoots())
    if (!missingFrom(root))
      return toolkitAt(root);
  fail(ExitStatus::Lacking, "no CUDA toolkit was found: set CUDA_HOME or pass --toolkit, or see "
                            "`cureduce doctor` for the command that installs one");
}

} // namespace

Toolkit findToolkit(const std::optional<std::string>& path) {
  if (!path)
    return defaultToolkit();
  if (!fs::exists(*path))
    fail(ExitStatus::BadInput, "the toolkit {} does not exist", *path);
  if (!fs::is_directory(*path) && fs::path(*path).filename().string().starts_with("ptxas")) {
    Toolkit toolkit = defaultToolkit();
    toolkit.ptxas = fs::absolute(*path);
    return toolkit;
  }
  if (!fs::is_directory(*path))
    return {defaultToolkit().root, fs::absolute(*path), ""};
  if (const auto missing = missingFrom(*path))
    fail(ExitStatus::BadInput, "{} is not a CUDA root: it has no {}", *path, *missing);
  return toolkitAt(*path);
}

std::vector<std::string> toolkitsPassedOver() {
  const Toolkit used = defaultToolkit();
  std::vector<std::string> notes;
  for (const auto& [chooser, path] : chosenRoots()) {
    const auto missing = missingFrom(path);
    // A prefix may hold nothing but links into the toolkit that is used.
    if (!missing && fs::equivalent(toolkitAt(path).nvrtcLibrary, used.nvrtcLibrary))
      continue;
    notes.push_back(fmt::format("{} leads to {}, {}; the toolkit in {} is used, and --toolkit "
                                "names another",
                                chooser, path.string(),
                                missing ? fmt::format("which has no {}", *missing)
                                        : "but an earlier choice goes first",
                                used.root));
  }
  return notes;
}

std::vector<std::string> nvccCommandOf(const Toolkit& toolkit) {
  std::vector<std::string> command{"env"};
  for (const char* variable : {hostCompilerVariable, prependVariable, appendVariable})
    command.insert(command.end(), {"-u", variable});
  // env would take a path with `=` in it for a variable.
  command.insert(command.end(), {"sh", "-c", R"(exec "$0" "$@")", toolkit.nvcc});
  // nvcc looks for its libraries in lib64, which a wheel does not have.
  if (const fs::path root = toolkit.root;
      !fs::exists(root / "lib64") && fs::exists(root / "lib/libcudart_static.a"))
    command.push_back("-L" + (root / "lib").string());
  command.insert(command.end(), toolkit.hostCompilerFlags.begin(), toolkit.hostCompilerFlags.end());
  return command;
}

} // namespace cureduce
