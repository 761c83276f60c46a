#include "reducer/result/repro/data.h"

#include "kernel/values/decoding.h"
#include "reducer/result/repro/host_copy.h"

#include <fmt/ranges.h>
#include <llvm/Support/MathExtras.h>

namespace cureduce::repro {
namespace {

constexpr std::uint64_t mostZerosUploaded = 4096;

/// Whole elements, up to the last that is not zero.
std::uint64_t bytesToUpload(const Inputs& inputs, const Region& buffer) {
  std::uint64_t end = bytesInUse(buffer.content.bytes());
  for (const Relocation& relocation : buffer.relocations)
    end = std::max(end, relocation.at + 1);
  return llvm::alignTo(end, inputs.types[buffer.type].size);
}

void uploadBuffer(Draft& draft, std::uint32_t index) {
  const Region& buffer = draft.inputs().buffers[index];
  const std::string& pointer = draft.pointerTo(index);
  const bool runtime = draft.api() == Api::Runtime;
  std::uint64_t size = bytesToUpload(draft.inputs(), buffer);
  if (size != 0 && buffer.size - size <= mostZerosUploaded)
    size = buffer.size;
  if (size < buffer.size)
    draft.call("{}({}, 0, {})", runtime ? "cudaMemset" : "cuMemsetD8", pointer, buffer.size);
  if (size == 0)
    return;
  const HostVariable host = declareHostCopy(draft, buffer, size);
  if (runtime)
    draft.call("cudaMemcpy({}, {}, sizeof {}, cudaMemcpyHostToDevice)", pointer, host.address(),
               host.name);
  else
    draft.call("cuMemcpyHtoD({}, {}, sizeof {})", pointer, host.address(), host.name);
}

std::string globalAddress(Draft& draft, const std::string& name) {
  const std::string& addressOf = draft.helper(
      "addressOf",
      R"(CUdeviceptr {0}(CUmodule module, nvrtcProgram program, const char* expression) {{
  const char* symbol;
  check(nvrtcGetLoweredName(program, expression, &symbol));
  CUdeviceptr address;
  check(cuModuleGetGlobal(&address, nullptr, module, symbol));
  return address;
}}
)");
  return fmt::format("{}(module, program, \"&{}\")", addressOf, name);
}

std::string globalUpload(Draft& draft, const std::string& global, const HostVariable& host) {
  const bool runtime = draft.api() == Api::Runtime;
  return fmt::format("{}({}, {}, sizeof {})", runtime ? "cudaMemcpyToSymbol" : "cuMemcpyHtoD",
                     runtime ? draft.names().renamed(global) : globalAddress(draft, global),
                     host.address(), host.name);
}

} // namespace

void allocateBuffers(Draft& draft) {
  const std::vector<Region>& buffers = draft.inputs().buffers;
  const bool runtime = draft.api() == Api::Runtime;
  std::map<std::string, std::vector<std::string>> pointersByType;
  for (std::uint32_t index = 0; index < buffers.size(); ++index)
    pointersByType[runtime ? draft.pointeeOf(index) : "CUdeviceptr"].push_back(
        draft.pointerTo(index));
  for (const auto& [type, pointers] : pointersByType) {
    // In `T **a, *b`, b would not get the type of a.
    const std::size_t perLine = type.find('*') == std::string::npos ? 4 : 1;
    for (std::size_t first = 0; first < pointers.size(); first += perLine)
      draft.line(
          "{} {}{};", type, runtime ? "*" : "",
          fmt::join(std::span(pointers).subspan(first, std::min(perLine, pointers.size() - first)),
                    runtime ? ", *" : ", "));
  }
  // An empty buffer still has an address.
  for (std::uint32_t index = 0; index < buffers.size(); ++index)
    draft.call("{}(&{}, {})", runtime ? "cudaMalloc" : "cuMemAlloc", draft.pointerTo(index),
               std::max<std::uint64_t>(buffers[index].size, 1));
}

void uploadInputs(Draft& draft) {
  for (std::uint32_t index = 0; index < draft.inputs().buffers.size(); ++index)
    uploadBuffer(draft, index);
  for (const Region& global : draft.inputs().globals)
    draft.call("{}", globalUpload(draft, global.name, declareHostCopy(draft, global, global.size)));
}

std::vector<std::string> saveOtherGlobals(Draft& draft, const Signature& signature) {
  std::vector<std::string> restores;
  for (const Variable& global : signature.globals) {
    if (std::ranges::count(draft.inputs().globals, global.name, &Region::name) != 0)
      continue;
    const std::string host = draft.names().fresh("first_" + global.name);
    const std::uint64_t size = signature.types[global.type].size;
    draft.line("{}char {}[{}];", storageFor(size), host, size);
    if (draft.api() == Api::Runtime)
      draft.call("cudaMemcpyFromSymbol({0}, {1}, sizeof {0})", host,
                 draft.names().renamed(global.name));
    else
      draft.call("cuMemcpyDtoH({0}, {1}, sizeof {0})", host, globalAddress(draft, global.name));
    restores.push_back(globalUpload(draft, global.name, {host}));
  }
  return restores;
}

} // namespace cureduce::repro
