#include "oracle/nvidia/nvcc.h"

#include "support/command.h"
#include "support/error.h"
#include "toolkit/flags/targets.h"

#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

/// nvcc mangles internal names in its own way, so the source gets a table of addresses, from which
/// the PTX then tells each symbol. The table also instantiates a template kernel.
std::string withAddressTable(const CompileRequest& request) {
  // An overloaded kernel is named by a cast, which gives its address already.
  const std::string& kernel = request.kernel.name;
  std::string text = fmt::format("{}\n__device__ const void* {}[] = {{(void*){}{}", request.source,
                                 symbolTableName, kernel.starts_with('(') ? "" : "&", kernel);
  for (const Variable& global : request.globals)
    text += fmt::format(", (void*)&{}", global.name);
  return text + "};\n";
}

void readSymbols(Module& module, const CompileRequest& request) {
  llvm::SmallVector<llvm::StringRef> table;
  llvm::SmallVector<llvm::StringRef> entries;
  if (llvm::Regex(std::string(symbolTableName) + R"(\[[0-9]+\] = \{([^}]*)\})")
          .match(module.ptx, &table))
    table[1].split(entries, ", ");
  if (entries.size() != request.globals.size() + 1)
    fail(ExitStatus::Internal, "nvcc's PTX does not name the kernel {}", request.kernel.name);
  const auto symbolAt = [&](std::size_t index) {
    llvm::StringRef entry = entries[index];
    entry.consume_front("generic(");
    return entry.rtrim(')').str();
  };
  module.kernelSymbol = symbolAt(0);
  for (std::size_t index = 0; index < request.globals.size(); ++index)
    module.globalSymbols[request.globals[index].name] = symbolAt(index + 1);
}

} // namespace

Compilation compileWithNvcc(const CompileRequest& request) {
  if (request.toolkit.nvcc.empty())
    fail(ExitStatus::Lacking, "the case asks for nvcc, and the toolkit in {} has none",
         request.toolkit.root);
  const TemporaryFolder folder;
  writeFile(folder.path() / "kernel.cu",
            request.kernel.name.empty() ? request.source : withAddressTable(request));

  std::vector<std::string> command = nvccCommandOf(request.toolkit);
  command.insert(command.end(), {request.cubin ? "-cubin" : "-ptx",
                                 nvccTargetOption(request.compile), "--keep", "kernel.cu"});
  std::ranges::copy(nvccOptions(request.compile.flags), std::back_inserter(command));
  CommandResult result = runCommand(command, folder.path());
  if (result.status != 0)
    return failedCompilation(std::move(result.output));

  Module module{readFile(folder.path() / "kernel.ptx")};
  if (request.cubin) {
    const std::string cubin = readFile(folder.path() / "kernel.cubin");
    module.cubin = Blob(Bytes(cubin.begin(), cubin.end()));
  }
  if (!request.kernel.name.empty())
    readSymbols(module, request);
  findVariables(module, request.outputVariables);
  return {Compilation::Status::Compiled, std::move(module), std::move(result.output)};
}

} // namespace cureduce
