#include "reducer/result/repro/descriptors.h"

#include "kernel/case/driver_descriptors.h"
#include "kernel/values/descriptor_types.h"

#include <fmt/ranges.h>

namespace cureduce::repro {
namespace {

/// The start of a call that ends the program if it fails. With the runtime, the program is not
/// linked with the driver.
std::string driverCall(Draft& draft, std::string_view function) {
  draft.include("cuda.h");
  if (draft.api() != Api::Runtime)
    return fmt::format("{}({}", draft.checkName(), function);
  draft.include("dlfcn.h");
  const std::string& find = draft.helper("inDriver", R"(void* {0}(const char* name) {{
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}}
)");
  return fmt::format(R"({0}((cudaError_t)((decltype(&{1})){2}("{1}")))", draft.checkName(),
                     function, find);
}

std::string dataOf(const Draft& draft, const Region& region, std::uint64_t offset) {
  const Relocation& data = *dataOfDescriptor(region, offset);
  return fmt::format("(CUdeviceptr)({})", draft.address(data.buffer, data.offset));
}

std::string copyNameOf(Draft& draft, const Region& buffer) {
  return draft.pointerTo(dataOfDescriptor(buffer, 0)->buffer) + "_copy";
}

void describeArray(Draft& draft, const Region& buffer, const Texture& texture) {
  const std::string copy = copyNameOf(draft, buffer);
  draft.line("if (!{}.dstArray) {{", copy);
  draft.line(
      "  CUDA_ARRAY3D_DESCRIPTOR shape{{{}, (CUarray_format){}, {}, CUDA_ARRAY3D_SURFACE_LDST{}}};",
      fmt::join(texture.size, ", "), int(texture.element), texture.channelCount(),
      texture.isLayered != 0 ? " | CUDA_ARRAY3D_LAYERED" : "");
  draft.line("  {}(&{}.dstArray, &shape));", driverCall(draft, "cuArray3DCreate_v2"), copy);
  draft.line("}}");
  draft.line("{0}.srcMemoryType = CU_MEMORYTYPE_DEVICE, {0}.dstMemoryType = CU_MEMORYTYPE_ARRAY;",
             copy);
  draft.line("{}.srcDevice = {};", copy, dataOf(draft, buffer, 0));
  draft.line(
      "{0}.srcPitch = {0}.WidthInBytes = {1}, {0}.srcHeight = {0}.Height = {2}, {0}.Depth = {3};",
      copy, texture.rowBytes(), texture.extent(1), texture.extent(2));
  draft.line("{}(&{}));", driverCall(draft, "cuMemcpy3D_v2"), copy);
  draft.line("resource.res.array.hArray = {}.dstArray;", copy);
}

} // namespace

void encodeTensorMaps(Draft& draft, const Region& region, const std::string& hostAddress) {
  using namespace cuda_driver;
  for (const std::uint64_t offset : region.tensorMaps) {
    const auto map = descriptorAt<TensorMap>(region, offset);
    const auto first = [&](const auto& all, unsigned count) {
      return fmt::to_string(fmt::join(all.begin(), all.begin() + count, ", "));
    };
    std::vector<unsigned> steps(map.rank());
    std::ranges::generate(steps, [&, at = 0U]() mutable { return map.strideOfElements(at++); });
    draft.include("cstring");
    draft.line("{{");
    draft.line("  CUtensorMap map;");
    draft.line("  cuuint64_t dims[] = {{{}}}, strides[4] = {{{}}};", first(map.dims, map.rank()),
               first(map.strides, map.rank() - 1));
    draft.line("  cuuint32_t box[] = {{{}}}, steps[] = {{{}}};", first(map.box, map.rank()),
               first(steps, map.rank()));
    draft.line("  {}(&map, (CUtensorMapDataType){}, {}, (void*){}, dims, strides, box, steps,",
               driverCall(draft, "cuTensorMapEncodeTiled"), int(map.element), map.rank(),
               dataOf(draft, region, offset));
    draft.line("    (CUtensorMapInterleave){}, (CUtensorMapSwizzle){}, {{}}, "
               "(CUtensorMapFloatOOBfill){}));",
               modeOfBytes(map.interleave, leastInterleave), modeOfBytes(map.swizzle, leastSwizzle),
               map.fillsNan);
    draft.line("  memcpy((char*){} + {}, &map, sizeof map);", hostAddress, offset);
    draft.line("}}");
  }
}

bool describesTexture(const Inputs& inputs, const Region& buffer) {
  return isTextureOrSurface(inputs.types[buffer.type]);
}

void createTexture(Draft& draft, std::uint32_t index) {
  const Region& buffer = draft.inputs().buffers[index];
  const auto texture = descriptorAt<Texture>(buffer, 0);
  if (const std::string declaration =
          fmt::format("static CUDA_MEMCPY3D {};", copyNameOf(draft, buffer));
      texture.memory == Texture::Memory::Array &&
      draft.body().find(declaration) == std::string::npos)
    draft.line("{}", declaration);
  draft.line("{{");
  draft.indent(1);
  draft.line("CUDA_RESOURCE_DESC resource{{}};");
  if (texture.memory == Texture::Memory::Array)
    describeArray(draft, buffer, texture);
  else if (texture.memory == Texture::Memory::Linear)
    draft.line("resource.resType = CU_RESOURCE_TYPE_LINEAR, resource.res.linear = {{{}, "
               "(CUarray_format){}, {}, {}}};",
               dataOf(draft, buffer, 0), int(texture.element), texture.channelCount(),
               texture.bytes());
  else
    draft.line("resource.resType = CU_RESOURCE_TYPE_PITCH2D, resource.res.pitch2D = {{{}, "
               "(CUarray_format){}, {}, {}, {}, {}}};",
               dataOf(draft, buffer, 0), int(texture.element), texture.channelCount(),
               texture.size[0], texture.extent(1), texture.pitch);
  const std::string handle = fmt::format("(unsigned long long*)&{}", draft.pointerTo(index));
  if (isSurface(draft.inputs().types[buffer.type])) {
    draft.line("{}({}, &resource));", driverCall(draft, "cuSurfObjectCreate"), handle);
  } else {
    draft.line("CUDA_TEXTURE_DESC how{{{{(CUaddress_mode){}, (CUaddress_mode){}, "
               "(CUaddress_mode){}}}, (CUfilter_mode){}, 0{}{}, 0, {{}}, 0, 0, 0, {{{}}}}};",
               int(texture.edges[0]), int(texture.edges[1]), int(texture.edges[2]),
               texture.filtersLinearly,
               texture.readsNormalized != 0 ? "" : " | CU_TRSF_READ_AS_INTEGER",
               texture.hasNormalizedCoordinates != 0 ? " | CU_TRSF_NORMALIZED_COORDINATES" : "",
               fmt::join(texture.border, ", "));
    draft.line("{}({}, &resource, &how, nullptr));", driverCall(draft, "cuTexObjectCreate"),
               handle);
  }
  draft.indent(-1);
  draft.line("}}");
}

void readSurfaces(Draft& draft) {
  for (const Region& buffer : allocatedBuffers(draft.inputs())) {
    if (!isSurface(draft.inputs().types[buffer.type]))
      continue;
    draft.line("{{");
    draft.line("  CUDA_MEMCPY3D back = {};", copyNameOf(draft, buffer));
    draft.line(
        "  back.srcMemoryType = CU_MEMORYTYPE_ARRAY, back.dstMemoryType = CU_MEMORYTYPE_DEVICE;");
    draft.line("  back.srcArray = back.dstArray, back.dstDevice = back.srcDevice;");
    draft.line("  back.dstPitch = back.srcPitch, back.dstHeight = back.srcHeight;");
    draft.line("  {}(&back));", driverCall(draft, "cuMemcpy3D_v2"));
    draft.line("}}");
  }
}

} // namespace cureduce::repro
