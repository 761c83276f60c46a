#include "reducer/result/repro/launch.h"

#include "reducer/result/repro/host_copy.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce::repro {
namespace {

std::string textOf(const Dim3& size) {
  if (size.z != 1)
    return fmt::format("dim3({}, {}, {})", size.x, size.y, size.z);
  return size.y != 1 ? fmt::format("dim3({}, {})", size.x, size.y) : std::to_string(size.x);
}

bool takesAnyLiteral(const Type& type) {
  return llvm::all_of(llvm::split(type.spelling, ' '), [](llvm::StringRef word) {
    return llvm::is_contained(
        {"signed", "unsigned", "char", "short", "int", "long", "bool", "float", "double"}, word);
  });
}

std::string pointerArgument(Draft& draft, const Type& pointer, const Relocation& target) {
  const Inputs& inputs = draft.inputs();
  const TypeId element = inputs.buffers[target.buffer].type;
  std::string address = draft.address(target.buffer, target.offset);
  const bool converts = inputs.types[pointer.element].spelling == "void" ||
                        (element == pointer.element && draft.hasOwnType(target.buffer) &&
                         target.offset % inputs.types[element].size == 0);
  if (converts)
    return address;
  return fmt::format("({}){}", draft.names().renamed(pointer.spelling),
                     target.offset == 0 ? address : "(" + address + ")");
}

/// Empty where no plain expression gives the parameter its bytes.
std::optional<std::string> argumentFor(Draft& draft, const Region& parameter) {
  const Type& type = draft.inputs().types[parameter.type];
  if (isAggregate(type) || type.size > 8 ||
      type.spelling.find_first_of("(&") != std::string::npos || type.spelling.ends_with("::*"))
    return std::nullopt;
  if (!parameter.relocations.empty())
    return pointerArgument(draft, type, parameter.relocations.front());
  const Scalar scalar = scalarAt(draft.inputs().types, {parameter.type});
  const Bits bits = load(scalar, parameter.content.bytes());
  if (!hasLiteral(scalar, bits))
    return std::nullopt;
  if (type.kind == Type::Kind::Pointer || takesAnyLiteral(type))
    return draft.literal(scalar, bits);
  for (const Type::Constant& constant : type.enumerators)
    if (constant.value == integerOf(scalar, bits))
      return draft.names().renamed(type.spelling + "::" + constant.name);
  return fmt::format("({})({})", draft.names().renamed(type.spelling), draft.literal(scalar, bits));
}

bool launchWithChevrons(Draft& draft, const std::string& kernel) {
  const Launch& launch = draft.inputs().launch;
  std::vector<std::string> arguments;
  for (const Region& parameter : draft.inputs().parameters)
    if (std::optional<std::string> argument = argumentFor(draft, parameter))
      arguments.push_back(std::move(*argument));
  if (launch.cooperative || launch.cluster != Dim3{} ||
      arguments.size() != draft.inputs().parameters.size())
    return false;
  draft.line("{}<<<{}, {}{}>>>({});", kernel, textOf(launch.grid), textOf(launch.block),
             launch.sharedBytes == 0 ? "" : fmt::format(", {}", launch.sharedBytes),
             fmt::join(arguments, ", "));
  draft.call("cudaGetLastError()");
  return true;
}

/// An array with the address of each argument.
std::string declareArguments(Draft& draft) {
  std::vector<std::string> addresses;
  for (const Region& parameter : draft.inputs().parameters) {
    const bool isBuffer = !isAggregate(draft.inputs().types[parameter.type]) &&
                          !parameter.relocations.empty() &&
                          parameter.relocations.front().offset == 0;
    addresses.push_back(isBuffer ? "&" + draft.pointerTo(parameter.relocations.front().buffer)
                                 : declareHostCopy(draft, parameter, parameter.size).address());
  }
  if (addresses.empty())
    return "nullptr";
  std::string name = draft.names().fresh("arguments");
  draft.list(fmt::format("void* {}[]", name), addresses);
  return name;
}

void launchWithRuntime(Draft& draft, const std::string& kernel) {
  const Launch& launch = draft.inputs().launch;
  // The 48 KB that need no opt-in cover static shared memory too, whose size is not known here.
  if (launch.sharedBytes != 0)
    draft.call("cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {})", kernel,
               launch.sharedBytes);
  if (launchWithChevrons(draft, kernel))
    return;
  const std::string arguments = declareArguments(draft);
  if (launch.cluster != Dim3{}) {
    draft.call("cudaFuncSetAttribute({}, cudaFuncAttributeNonPortableClusterSizeAllowed, 1)",
               kernel);
    draft.line("cudaLaunchAttribute attributes[2] = {{{{cudaLaunchAttributeClusterDimension}}, "
               "{{cudaLaunchAttributeCooperative}}}};");
    draft.line(
        "attributes[0].val.clusterDim = {{{}, {}, {}}}, attributes[1].val.cooperative = {:d};",
        launch.cluster.x, launch.cluster.y, launch.cluster.z, launch.cooperative);
    draft.line("cudaLaunchConfig_t config{{{}, {}, {}, nullptr, attributes, 2}};",
               textOf(launch.grid), textOf(launch.block), launch.sharedBytes);
    return draft.call("cudaLaunchKernelExC(&config, (void*){}, {})", kernel, arguments);
  }
  draft.call("{}((void*){}, {}, {}, {}, {})",
             launch.cooperative ? "cudaLaunchCooperativeKernel" : "cudaLaunchKernel", kernel,
             textOf(launch.grid), textOf(launch.block), arguments, launch.sharedBytes);
}

void launchWithDriver(Draft& draft) {
  const auto& [grid, block, sharedBytes, cooperative, cluster, stack, heap] = draft.inputs().launch;
  if (sharedBytes != 0)
    draft.call("cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, {})",
               sharedBytes);
  const std::string arguments = declareArguments(draft);
  if (cluster != Dim3{}) {
    draft.call(
        "cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1)");
    draft.line("CUlaunchAttribute attributes[2] = {{{{CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION}}, "
               "{{CU_LAUNCH_ATTRIBUTE_COOPERATIVE}}}};");
    draft.line(
        "attributes[0].value.clusterDim = {{{}, {}, {}}}, attributes[1].value.cooperative = {:d};",
        cluster.x, cluster.y, cluster.z, cooperative);
    draft.line("CUlaunchConfig config{{{}, {}, {}, {}, {}, {}, {}, nullptr, attributes, 2}};",
               grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes);
    return draft.call("cuLaunchKernelEx(&config, kernel, {}, nullptr)", arguments);
  }
  draft.call("{}(kernel, {}, {}, {}, {}, {}, {}, {}, nullptr, {}{})",
             cooperative ? "cuLaunchCooperativeKernel" : "cuLaunchKernel", grid.x, grid.y, grid.z,
             block.x, block.y, block.z, sharedBytes, arguments, cooperative ? "" : ", nullptr");
}

} // namespace

void launchKernel(Draft& draft, const Signature& signature) {
  const bool runtime = draft.api() == Api::Runtime;
  const auto setLimit = [&](std::string_view limit, std::uint64_t bytes) {
    if (bytes != 0)
      draft.call("{}({}, {})", runtime ? "cudaDeviceSetLimit" : "cuCtxSetLimit", limit, bytes);
  };
  setLimit(runtime ? "cudaLimitStackSize" : "CU_LIMIT_STACK_SIZE",
           draft.inputs().launch.stackBytes);
  setLimit(runtime ? "cudaLimitMallocHeapSize" : "CU_LIMIT_MALLOC_HEAP_SIZE",
           draft.inputs().launch.heapBytes);
  if (runtime)
    launchWithRuntime(draft, draft.names().renamed(signature.kernel));
  else
    launchWithDriver(draft);
}

} // namespace cureduce::repro
