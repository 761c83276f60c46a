#include "oracle/nvidia/nvlink.h"

#include "support/command.h"
#include "support/error.h"

#include <elf.h>

namespace cureduce {

Compilation linked(Compilation compilation, const CompileRequest& request) {
  const std::string_view object = asText(compilation.module.cubin.bytes());
  if (object.size() < sizeof(Elf64_Ehdr) || object[offsetof(Elf64_Ehdr, e_type)] != ET_REL)
    return compilation;
  const fs::path nvlink = fs::path(request.toolkit.ptxas).replace_filename("nvlink");
  if (!fs::exists(nvlink))
    fail(ExitStatus::Lacking,
         "relocatable device code needs nvlink, and the toolkit in {} has none",
         request.toolkit.root);
  const TemporaryFolder folder;
  writeFile(folder.path() / "kernel.cubin", object);
  CommandResult result =
      runCommand({nvlink, "-arch=" + request.compile.arch, "kernel.cubin", "-o", "linked.cubin"},
                 folder.path());
  if (result.status != 0)
    return failedCompilation(std::move(result.output));
  const std::string cubin = readFile(folder.path() / "linked.cubin");
  compilation.module.cubin = Blob(Bytes(cubin.begin(), cubin.end()));
  return compilation;
}

} // namespace cureduce
