// cureduce doctor

#include "cli/command.h"
#include "db/database.h"

namespace cureduce::cli {
namespace {

/// It fills the folder in which `findToolkit` looks last.
constexpr const char* installToolkitCommand =
    "python3 -m pip install --target ~/.local/share/cureduce "
    "'cuda-toolkit[nvrtc,nvvm,cudart,crt,cccl,curand]==13.0.1'";

struct Part {
  std::string name;
  /// What was found, or why nothing was.
  std::string detail;
  bool found = false;
  /// Without it nothing works.
  bool required = false;
  std::string remedy;
};

Part examine(Part part, const std::function<std::string()>& describe) {
  try {
    part.detail = describe();
    part.found = true;
    part.remedy.clear();
  } catch (const Error& error) {
    part.detail = error.what();
  }
  return part;
}

std::vector<Part> examineMachine(const Common& common) {
  std::vector<Part> parts;
  std::vector<std::optional<std::string>> paths(common.toolkits.begin(), common.toolkits.end());
  paths.resize(std::max<std::size_t>(paths.size(), 1));
  parts.reserve(paths.size());
  Workshop workshop(ownProgram, {});
  std::optional<Toolkit> first;
  for (const std::optional<std::string>& path : paths)
    parts.push_back(
        examine({.name = "toolkit", .required = true, .remedy = installToolkitCommand}, [&] {
          const Toolkit toolkit = findToolkit(path);
          first = first.value_or(toolkit);
          return fmt::format("NVRTC {} ({}), headers and libdevice in {}",
                             workshop.nvrtcVersion(toolkit), toolkit.nvrtcLibrary, toolkit.root);
        }));

  parts.push_back(examine(
      {.name = "nvcc",
       .remedy =
           "install the full CUDA toolkit, to confirm repro.cu and to see bugs that only nvcc has"},
      [&] {
        if (!first || first->nvcc.empty())
          fail(ExitStatus::Lacking, "the toolkit has none");
        return first->nvcc;
      }));
  parts.push_back(
      examine({.name = "gpu",
               .remedy = "install NVIDIA's driver on a machine with a GPU; until then the emulator "
                         "runs NVIDIA's PTX, and bugs of ptxas cannot be seen"},
              [&] {
                const GpuDescription gpu = workshop.gpu();
                return fmt::format("{} ({}), with a driver for CUDA {}", gpu.name, gpu.arch,
                                   gpu.driverVersion);
              }));
  parts.push_back(
      examine({.name = "database", .required = true, .remedy = "name another file with --db"},
              [&] { return Database(common.databasePath()).path().string(); }));
  return parts;
}

ExitStatus doctor(const Common& common) {
  const std::vector<Part> parts = examineMachine(common);
  const bool ready =
      std::ranges::all_of(parts, [](const Part& part) { return part.found || !part.required; });
  Json list = Json::array();
  for (const auto& [name, detail, found, required, remedy] : parts) {
    list.push_back({{"name", name},
                    {"found", found},
                    {"required", required},
                    {"detail", detail},
                    {"remedy", remedy}});
    if (!common.json)
      fmt::print("{:<9} {}{}\n{}", name, found ? "" : "missing: ", detail,
                 found ? "" : fmt::format("{:<9} to get it: {}\n", "", remedy));
  }
  if (common.json)
    printJson({{"ready", ready}, {"parts", list}});
  return ready ? ExitStatus::Done : ExitStatus::Lacking;
}

} // namespace

void addDoctor(Program& program) {
  program.add("doctor",
              "Show which toolkit, driver and GPU were found, and how to get what is missing",
              doctor);
}

} // namespace cureduce::cli
