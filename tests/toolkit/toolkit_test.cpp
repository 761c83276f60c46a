#include "support/error.h"
#include "toolkit/toolkit_parts.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class ToolkitLookup : public testing::Test {
protected:
  ToolkitLookup() {
    for (const char* file : {"lib/libnvrtc.so.12", "include/cuda_runtime.h",
                             "include/crt/host_defines.h", "nvvm/libdevice/libdevice.10.bc"})
      add(file);
    if (const char* value = std::getenv("CUDA_HOME"))
      cudaHome_ = value;
  }
  ~ToolkitLookup() override { setCudaHome(cudaHome_); }

  static void setCudaHome(const std::string& value) { setenv("CUDA_HOME", value.c_str(), 1); }

  fs::path add(const fs::path& file) const {
    fs::create_directories((root / file).parent_path());
    writeFile(root / file, "");
    return root / file;
  }

  const TemporaryFolder folder;
  const fs::path root = fs::canonical(folder.path());

private:
  std::string cudaHome_;
};

TEST_F(ToolkitLookup, TakesARootWithoutNvcc) {
  const Toolkit toolkit = findToolkit(root);
  EXPECT_EQ(toolkit.nvrtcLibrary, root / "lib/libnvrtc.so.12");
  EXPECT_EQ(toolkit.nvcc, "");
  EXPECT_EQ(cuptiOf(toolkit), std::nullopt);
}

TEST_F(ToolkitLookup, FindsTheOptionalParts) {
  const fs::path nvcc = add("bin/nvcc");
  const fs::path nvdisasm = add("bin/nvdisasm");
  const fs::path cupti = add("extras/CUPTI/lib64/libcupti.so.12");
  const Toolkit toolkit = findToolkit(root);
  EXPECT_EQ(toolkit.nvcc, nvcc);
  EXPECT_EQ(nvdisasmOf(toolkit), nvdisasm);
  EXPECT_EQ(cuptiOf(toolkit), cupti);
}

TEST_F(ToolkitLookup, RefusesARootWithOnlyTheRuntimesHeaders) {
  fs::remove_all(root / "include/crt");
  EXPECT_THAT([&] { findToolkit(root); }, ThrowsMessage<Error>(HasSubstr("include/crt")));
}

TEST_F(ToolkitLookup, PrefersCudaHomeUnlessItIsEmpty) {
  setCudaHome(root);
  EXPECT_EQ(findToolkit().root, root);
  setCudaHome("");
  EXPECT_THAT(defaultRoots(), testing::Not(testing::Contains(fs::path())));
}

TEST_F(ToolkitLookup, TakesTheWheelsOfCuda13AsTheyLie) {
  for (const char* file :
       {"lib/libnvrtc.so.13", "include/cuda_runtime.h", "include/crt/host_defines.h",
        "nvvm/libdevice/libdevice.10.bc", "bin/nvcc", "lib/libcudart_static.a"})
    add(fs::path("site/nvidia/cu13") / file);
  const Toolkit toolkit = findToolkit(root / "site");
  EXPECT_EQ(toolkit.nvcc, root / "site/nvidia/cu13/bin/nvcc");
  EXPECT_THAT(nvccCommandOf(toolkit), testing::Contains("-L" + toolkit.root + "/lib"));
}

TEST_F(ToolkitLookup, GathersTheWheelsOfCuda12AndThoseThatPytorchBrings) {
  setenv("XDG_CACHE_HOME", (root / "cache").c_str(), 1);
  for (const char* file :
       {"own/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
        "own/nvidia/cuda_runtime/include/cuda_runtime.h",
        "own/nvidia/cuda_nvcc/include/crt/host_defines.h", "own/nvidia/cuda_nvcc/bin/ptxas",
        "own/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc",
        "own/nvidia/cuda_cupti/lib/libcupti.so.12", "torch/nvidia/cu13/lib/libnvrtc.so.13",
        "torch/nvidia/cu13/lib/libcupti.so.13", "torch/nvidia/cu13/include/cuda_runtime.h",
        "torch/triton/backends/nvidia/bin/ptxas",
        "torch/triton/backends/nvidia/include/crt/host_defines.h",
        "torch/triton/backends/nvidia/lib/libdevice.10.bc"})
    add(file);
  writeFile(add("torch/triton/backends/nvidia/include/cuda_runtime.h"), "Triton's");
  for (const char* site : {"own", "torch"}) {
    const Toolkit toolkit = findToolkit(root / site);
    for (const fs::path part : {toolkit.nvrtcLibrary, toolkit.ptxas, toolkit.libdevice(),
                                cuptiOf(toolkit).value_or("").string()})
      EXPECT_THAT(fs::weakly_canonical(part).string(), testing::StartsWith(root / site));
  }
  EXPECT_EQ(readFile(findToolkit(root / "torch").includeFolder() + "/cuda_runtime.h"), "Triton's");
  unsetenv("XDG_CACHE_HOME");
}

TEST_F(ToolkitLookup, TakesACondaPrefix) {
  for (const char* file : {"lib/libnvrtc.so.12", "include/cuda_runtime.h",
                           "include/crt/host_defines.h", "nvvm/libdevice/libdevice.10.bc"})
    add(fs::path("conda/targets/x86_64-linux") / file);
  const fs::path nvcc = add("conda/bin/nvcc");
  setCudaHome(root / "conda");
  for (const Toolkit& toolkit : {findToolkit(), findToolkit(root / "conda")}) {
    EXPECT_EQ(toolkit.root, root / "conda/targets/x86_64-linux");
    EXPECT_EQ(toolkit.nvcc, nvcc);
  }
}

TEST_F(ToolkitLookup, SaysWhyAChosenToolkitIsNotUsed) {
  const auto noteOnCudaHome = testing::StartsWith("CUDA_HOME leads to " + root.string());
  setCudaHome(root);
  EXPECT_THAT(toolkitsPassedOver(), testing::Not(testing::Contains(noteOnCudaHome)));
  fs::remove(root / "lib/libnvrtc.so.12");
  EXPECT_THAT(toolkitsPassedOver(),
              testing::Contains(testing::AllOf(noteOnCudaHome, HasSubstr("has no libnvrtc.so"))));
}

TEST_F(ToolkitLookup, APrefixOfLinksIntoTheToolkitIsNoOtherToolkit) {
  const fs::path links = root / "links";
  fs::create_directories(links / "include");
  for (const char* part : {"lib", "nvvm", "include/crt", "include/cuda_runtime.h"})
    fs::create_symlink(root / part, links / part);
  setCudaHome(root);
  setenv("CUDA_PATH", links.c_str(), 1);
  const std::vector<std::string> notes = toolkitsPassedOver();
  unsetenv("CUDA_PATH");
  EXPECT_THAT(notes, testing::Not(testing::Contains(testing::StartsWith("CUDA_PATH"))));
}

TEST_F(ToolkitLookup, LendsTheDefaultRootToABareLibrary) {
  setCudaHome(root);
  const Toolkit toolkit = findToolkit(add("other/libnvrtc.so.13"));
  EXPECT_EQ(toolkit.root, root);
  EXPECT_EQ(toolkit.nvrtcLibrary, root / "other/libnvrtc.so.13");
}

} // namespace
} // namespace cureduce
