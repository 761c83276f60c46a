#include "oracle/nvidia/loaded_module.h"

#include "support/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cureduce {
namespace {

using enum Driver::Result;

/// As the first lines of its PTX name it; 0 where they do not.
llvm::VersionTuple releaseOf(const Module& module) {
  const llvm::StringRef rest =
      llvm::StringRef(module.ptx).split("// Cuda compilation tools, release ").second;
  llvm::VersionTuple release;
  return release.tryParse(rest.split(',').first) ? llvm::VersionTuple() : release;
}

[[noreturn]] void failAsTooOld(llvm::VersionTuple driver, llvm::VersionTuple code) {
  fail(ExitStatus::Lacking,
       "the driver is for CUDA {0}, and cannot run this code of CUDA {1}; update it, or pass a "
       "--toolkit of {0} or older, or --device emulator",
       driver.getAsString(), code.getAsString());
}

} // namespace

llvm::VersionTuple releaseOf(const Driver& driver) {
  int version = 0;
  driver.version(&version);
  return llvm::VersionTuple(version / 1000, version % 1000 / 10);
}

LoadedModule::LoadedModule(const Driver& driver, const Module& module)
    : driver_(driver), module_(module) {
  // NVIDIA promises that a cubin runs on any driver of its major release. On an older one it is not
  // even tried: if it loaded and went wrong, that would pass for a miscompile.
  const llvm::VersionTuple supported = releaseOf(driver);
  const llvm::VersionTuple needed = releaseOf(module);
  if (supported.getMajor() < needed.getMajor())
    failAsTooOld(supported, needed);

  const void* image = module.ptx.c_str();
  if (!module.cubin.empty())
    image = module.cubin.bytes().data();
  const Driver::Result result = driver.loadModule.attempt(&handle_, image);
  if (supported < needed &&
      llvm::is_contained({RequiresNewerDriver, InvalidImage, NoBinaryForGpu, UnsupportedPtxVersion},
                         result))
    failAsTooOld(supported, needed);
  driver.loadModule.require(result);
}

LoadedModule::~LoadedModule() {
  if (handle_ != nullptr)
    driver_.unloadModule.attempt(handle_);
}

void* LoadedModule::function(const std::string& symbol) const {
  void* function = nullptr;
  driver_.function(&function, handle_, symbol.c_str());
  return function;
}

DeviceAddress LoadedModule::addressOf(const Region& variable) const {
  const auto symbol = module_.globalSymbols.find(variable.name);
  if (symbol == module_.globalSymbols.end())
    return 0;
  DeviceAddress address = 0;
  std::size_t size = 0;
  const Driver::Result result =
      driver_.global.attempt(&address, &size, handle_, symbol->second.c_str());
  if (result == NotFound)
    return 0;
  driver_.global.require(result);
  return !variable.variable || size == variable.size ? address : 0;
}

} // namespace cureduce
