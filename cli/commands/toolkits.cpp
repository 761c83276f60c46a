// cureduce toolkits

#include "cli/command.h"
#include "toolkit/ptxas.h"
#include "toolkit/releases.h"

namespace cureduce::cli {
namespace {

ExitStatus listToolkits(const Common& common) {
  Workers workers = common.workers();
  std::vector<Toolkit> toolkits{workers.toolkit()};
  llvm::append_range(toolkits, common.otherToolkits());
  Json list = Json::array();
  for (const Toolkit& toolkit : toolkits) {
    const std::string nvrtc = workers.nvrtcVersion(toolkit);
    const std::string ptxas = toolkit.ptxas.empty() ? "" : releaseOfPtxas(toolkit.ptxas);
    if (!common.json)
      fmt::print("NVRTC {:<6} ptxas {:<9} {}{}\n", nvrtc, ptxas.empty() ? "none" : ptxas,
                 toolkit.nvrtcLibrary, list.empty() ? " (default)" : "");
    list.push_back({{"nvrtc", nvrtc},
                    {"ptxas", ptxas.empty() ? Json() : Json(ptxas)},
                    {"path", toolkit.nvrtcLibrary},
                    {"default", list.empty()}});
  }
  if (common.json)
    printJson({{"toolkits", list}});
  return ExitStatus::Done;
}

} // namespace

void addToolkits(Program& program) {
  CLI::App& list =
      program.add("toolkits", "List the releases on which a ticket tries its bug", listToolkits);
  const auto releases = std::make_shared<std::vector<std::string>>();
  const auto fetch = [releases](const Common& common) {
    printNote("the toolkit is under NVIDIA's own licence: https://docs.nvidia.com/cuda/eula/");
    for (const std::string& release : *releases) {
      printNote("fetching CUDA " + release);
      addRelease(release);
    }
    return listToolkits(common);
  };
  CLI::App& add = program.add("add", "Fetch NVRTC and ptxas from NVIDIA's wheels", fetch, &list);
  addOption(add, "RELEASE", "RELEASE", *releases, "Such as 12.9 or 13.0.88")->required();
}

} // namespace cureduce::cli
