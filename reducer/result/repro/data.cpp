#include "reducer/result/repro/data.h"

#include "kernel/values/decoding.h"
#include "reducer/result/repro/descriptors.h"
#include "reducer/result/repro/host_copy.h"

#include <fmt/ranges.h>
#include <llvm/Support/MathExtras.h>

namespace cureduce::repro {
namespace {

constexpr std::uint64_t mostZerosUploaded = 4096;

/// Whole elements, up to the last that is not zero.
std::uint64_t bytesToUpload(const Inputs& inputs, const Region& buffer) {
  std::uint64_t end = bytesInUse(buffer.content);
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
  if (draft.api() == Api::DriverWithPtx)
    return fmt::format(
        "{}(module, \"{}\")",
        draft.helper("addressOf", R"(CUdeviceptr {0}(CUmodule module, const char* symbol) {{
  CUdeviceptr address;
  check(cuModuleGetGlobal(&address, nullptr, module, symbol));
  return address;
}}
)"),
        name);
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
  const std::span<const Region> buffers = allocatedBuffers(draft.inputs());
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
  // A texture needs its data, and a buffer with pointers may need its handle.
  enum class Turn { Data, Texture, Pointers };
  const auto turnOf = [&](const Region& buffer) {
    return describesTexture(draft.inputs(), buffer) ? Turn::Texture
           : buffer.relocations.empty()             ? Turn::Data
                                                    : Turn::Pointers;
  };
  for (const Turn turn : {Turn::Data, Turn::Texture, Turn::Pointers})
    for (const auto [index, buffer] : llvm::enumerate(allocatedBuffers(draft.inputs())))
      if (turnOf(buffer) == turn)
        (turn == Turn::Texture ? createTexture : uploadBuffer)(draft, index);
  for (const Region& global : draft.inputs().globals)
    draft.call("{}", globalUpload(draft, global.name, declareHostCopy(draft, global, global.size)));
}

void locateVariable(Draft& draft, const Signature& signature, std::uint32_t buffer) {
  const Variable& variable = *draft.inputs().buffers[buffer].variable;
  const auto global = std::ranges::find(signature.globals, variable.symbol, &Variable::symbol);
  const bool hasName = global != signature.globals.end();
  const std::string& pointer = draft.pointerTo(buffer);
  if (draft.api() != Api::Runtime && hasName)
    return draft.line("CUdeviceptr {} = {};", pointer, globalAddress(draft, global->name));
  if (draft.api() != Api::Runtime) {
    draft.line("CUdeviceptr {};", pointer);
    return draft.call(R"(cuModuleGetGlobal(&{}, nullptr, module, "{}"))", pointer, variable.symbol);
  }
  draft.line("{} *{};", draft.pointeeOf(buffer), pointer);
  if (hasName)
    return draft.call("cudaGetSymbolAddress((void**)&{}, {})", pointer,
                      draft.names().renamed(variable.name));
  const std::string& find = draft.helper("find_" + variable.name,
                                         R"(// Only PTX can name a function's static variable.
__device__ void* {0}_result;
__global__ void {0}() {{ asm("cvta.global.u64 %0, )" +
                                             variable.symbol + R"(;" : "=l"({0}_result)); }}
)");
  draft.line("{}<<<1, 1>>>();", find);
  draft.call("cudaMemcpyFromSymbol(&{0}, {1}_result, sizeof {0})", pointer, find);
}

std::string saveVariable(Draft& draft, std::uint32_t buffer) {
  const Region& variable = draft.inputs().buffers[buffer];
  const std::string& pointer = draft.pointerTo(buffer);
  const std::string host = draft.names().fresh("first_" + variable.name);
  draft.line("{}char {}[{}];", storageFor(variable.size), host, variable.size);
  if (draft.api() != Api::Runtime) {
    draft.call("cuMemcpyDtoH({0}, {1}, sizeof {0})", host, pointer);
    return fmt::format("cuMemcpyHtoD({1}, {0}, sizeof {0})", host, pointer);
  }
  draft.call("cudaMemcpy({0}, {1}, sizeof {0}, cudaMemcpyDeviceToHost)", host, pointer);
  return fmt::format("cudaMemcpy({1}, {0}, sizeof {0}, cudaMemcpyHostToDevice)", host, pointer);
}

} // namespace cureduce::repro
