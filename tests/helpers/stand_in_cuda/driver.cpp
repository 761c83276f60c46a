#include "tests/helpers/stand_in_cuda/driver.h"

#include "capture/inject/divergence_kernel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <list>
#include <memory>
#include <set>
#include <sys/mman.h>
#include <utility>

namespace cureduce::stand_in {
namespace {

using namespace capture::nvidia;

enum Result : int { Success = 0, InvalidValue = 1, InvalidHandle = 400, IllegalAddress = 700 };

struct Handle {
  const Kernel* kernel = nullptr;
  /// Only of a CUkernel.
  const Handle* function = nullptr;
};

/// A graph is a chain of nodes. Its copies share each node's `identity`.
struct Node {
  std::function<void()> work;
  /// Null for a host function.
  std::shared_ptr<Kernel> kernel;
  std::shared_ptr<std::string> parameters;
  std::uint32_t threads = 1;
  std::size_t identity = 0;
  std::list<Node>* graph = nullptr;
};
using Graph = std::list<Node>;
Graph captured;
const Kernel* lastLaunched = nullptr;

constexpr std::size_t pageBytes = 4096;
alignas(pageBytes) std::byte memory[1 << 26];
std::byte* unused = memory;
std::map<std::uintptr_t, std::size_t> allocations;
std::vector<std::function<void()>> pendingWork;
std::set<std::uintptr_t> managed;
int state = Success;
void* capturingStream = nullptr;
constexpr std::size_t segmentBytes = 2 << 20;

Callback subscriber = nullptr;
std::set<std::pair<Domain, std::uint32_t>> enabled;

void tell(Domain domain, std::uint32_t id, const void* data) {
  if (enabled.contains({domain, id}))
    subscriber(nullptr, domain, id, data);
}

template <class Plain>
void append(std::string& file, const Plain& value) {
  file.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// An ELF file with only a table of symbols and their names.
std::string cubinOf(const Kernel& kernel) {
  std::string symbols;
  std::string names;
  for (const auto& [symbol, bytes] : kernel.variables) {
    append(symbols, Elf64_Sym{.st_name = static_cast<Elf64_Word>(names.size()),
                              .st_info = STT_OBJECT,
                              .st_size = bytes.size()});
    names += symbol + '\0';
  }
  constexpr std::size_t start = sizeof(Elf64_Ehdr) + 2 * sizeof(Elf64_Shdr);
  std::string file;
  append(file, Elf64_Ehdr{.e_ident = ELFMAG, .e_shoff = sizeof(Elf64_Ehdr), .e_shnum = 2});
  append(file,
         Elf64_Shdr{
             .sh_type = SHT_SYMTAB, .sh_offset = start, .sh_size = symbols.size(), .sh_link = 1});
  append(file, Elf64_Shdr{.sh_type = SHT_STRTAB, .sh_offset = start + symbols.size()});
  return file + symbols + names;
}

void loadModuleOf(const Kernel& kernel) {
  if (const char* path = std::getenv("STAND_IN_IMAGE")) {
    const Kernel* module = &kernel;
    std::string name = path;
    call("cuModuleLoad", {static_cast<void*>(&module), name.data()});
  }
  const std::string file = cubinOf(kernel);
  const Cubin cubin{1, file.size(), file.data()};
  const Resource resource{.cubin = &cubin};
  tell(Domain::Resource, moduleLoaded, &resource);
}

int fromEnvironment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : otherwise;
}

/// Each parameter has 16 bytes or more to itself.
std::size_t offsetOf(const Kernel& kernel, std::size_t index) {
  return index == 0 ? 0 : offsetOf(kernel, index - 1) + (kernel.parameterSizes[index - 1] | 15) + 1;
}

std::string packed(const Kernel& kernel, const std::vector<void*>& parameters) {
  std::string block(offsetOf(kernel, parameters.size()), '\0');
  for (std::size_t index = 0; index < parameters.size(); ++index)
    std::memcpy(&block[offsetOf(kernel, index)], parameters[index], kernel.parameterSizes[index]);
  return block;
}

} // namespace

void start() {
  if (const char* path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
}

void* allocate(std::size_t bytes) {
  allocations[std::bit_cast<std::uintptr_t>(unused)] = bytes;
  return std::exchange(unused, unused + (bytes + 255) / 256 * 256);
}

void* allocateManaged(std::size_t bytes) {
  const auto startPage = [] { unused += (memory - unused) & (pageBytes - 1); };
  startPage();
  managed.insert(std::bit_cast<std::uintptr_t>(unused));
  void* start = allocate(bytes);
  startPage();
  return start;
}

void* allocatePool(std::size_t gibibytes) {
  const std::size_t poolBytes = gibibytes << 30;
  void* pool = mmap(nullptr, poolBytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  allocations[std::bit_cast<std::uintptr_t>(pool)] = poolBytes;
  return pool;
}

void call(std::string_view name, std::vector<void*> arguments) {
  const DriverCall& row = *std::ranges::find(driverCalls, name, &DriverCall::name);
  const int result = Success;
  ApiCall api{ApiCall::Site::Enter, "", static_cast<void*>(arguments.data()), &result};
  tell(Domain::DriverApi, row.id, &api);
  if (row.role == Role::GraphLaunch && arguments[0] != nullptr)
    for (const Node& node : *static_cast<Graph*>(arguments[0]))
      pendingWork.push_back(node.work);
  if (row.role == Role::BeginGraph || row.role == Role::EndGraph)
    capturingStream = row.role == Role::BeginGraph ? arguments[0] : nullptr;
  api.site = ApiCall::Site::Exit;
  tell(Domain::DriverApi, row.id, &api);
}

void launch(const Kernel& kernel, std::uint32_t threads, std::vector<void*> parameters,
            std::function<void()> work, const Style& style) {
  loadModuleOf(kernel);
  lastLaunched = &kernel;
  Handle function{&kernel};
  Handle kernelHandle{nullptr, &function};
  std::string block = packed(kernel, parameters);
  std::size_t size = block.size();
  std::vector<void*> extra{std::bit_cast<void*>(Extra::Buffer), block.data(),
                           std::bit_cast<void*>(Extra::BufferSize), &size, nullptr};

  LaunchArguments plain{style.byKernelHandle ? &kernelHandle : &function,
                        {.grid = {style.blocks}, .block = {threads}, .stream = style.stream},
                        style.packed ? nullptr : parameters.data(),
                        style.packed ? extra.data() : nullptr};
  const Configuration configuration{plain.shape, style.attributes.data(),
                                    static_cast<std::uint32_t>(style.attributes.size())};
  ExtendedArguments extended{&configuration, plain.function, plain.parameters, plain.extra};
  const bool isExtended =
      style.entry == Function::Extended || style.entry == Function::ExtendedPerThread;

  ApiCall call{ApiCall::Site::Enter, "", isExtended ? static_cast<void*>(&extended) : &plain,
               &style.result};
  tell(Domain::DriverApi, static_cast<std::uint32_t>(style.entry), &call);
  if (style.result == Success && (style.stream == nullptr || style.stream != capturingStream))
    pendingWork.push_back(std::move(work));
  else if (style.result == Success)
    captured.push_back({std::move(work), std::make_shared<Kernel>(kernel),
                        std::make_shared<std::string>(block), threads, captured.size()});
  call.site = ApiCall::Site::Exit;
  tell(Domain::DriverApi, static_cast<std::uint32_t>(style.entry), &call);
}

void* instantiateGraph() {
  void* executable = &captured;
  call("cuGraphInstantiateWithFlags", {static_cast<void*>(&executable), &captured});
  return executable;
}

void launchGraph(void* executable) { call("cuGraphLaunch", {executable, nullptr}); }

void fail(int error) { state = error; }

extern "C" {

int cuptiSubscribe(void** /*handle*/, Callback callback, void* /*user*/) {
  subscriber = callback;
  return std::getenv("STAND_IN_PROFILER") != nullptr ? anotherSubscriber : Success;
}

int cuptiEnableCallback(unsigned /*enable*/, void* /*handle*/, Domain domain, std::uint32_t id) {
  enabled.emplace(domain, id);
  return std::getenv("STAND_IN_NO_CALLBACKS") != nullptr ? InvalidValue : Success;
}

// Every texture is an array of two by two bytes.
int cuTexObjectGetResourceDesc(ResourceDescription* resource, std::uint64_t handle) {
  *resource = {.data = handle};
  return Success;
}

int cuTexObjectGetTextureDesc(TextureDescription* how, std::uint64_t /*handle*/) {
  *how = {.filter = 1};
  return Success;
}

// NOLINTNEXTLINE(readability-identifier-naming): the driver's name.
int cuArray3DGetDescriptor_v2(ArrayDescription* array, std::uint64_t /*handle*/) {
  *array = {{2, 2}, int(Texture::Element::Uint8), 1};
  return Success;
}

// NOLINTNEXTLINE(readability-identifier-naming): the driver's name.
int cuMemcpy3D_v2(const ArrayCopy* copy) {
  std::memset(copy->to.host, 9, copy->rowBytes * copy->height);
  return Success;
}

int cuGetErrorName(int result, const char** name) {
  *name = result == IllegalAddress ? "CUDA_ERROR_ILLEGAL_ADDRESS" : nullptr;
  return Success;
}

int cuCtxSynchronize() {
  // This would spoil the graph.
  if (capturingStream != nullptr)
    std::abort();
  for (const auto& work : std::exchange(pendingWork, {}))
    work();
  return state;
}

int cuStreamIsCapturing(void* stream, int* status) {
  *status = stream == capturingStream ? 1 : 0;
  return Success;
}

int cuStreamGetId(std::uintptr_t stream, std::uint64_t* id) {
  *id = stream;
  return Success;
}

int cuStreamGetFlags(std::uintptr_t stream, unsigned* flags) {
  *flags = stream > threadsOwnStream ? nonBlocking : 0;
  return Success;
}

int cuCtxGetLimit(std::size_t* bytes, Limit limit) {
  *bytes = limit == Limit::PrintBytes  ? fromEnvironment("STAND_IN_PRINT_BYTES", 1 << 20)
           : limit == Limit::HeapBytes ? fromEnvironment("STAND_IN_HEAP_BYTES", 8 << 20)
                                       : fromEnvironment("STAND_IN_STACK_BYTES", 1 << 10);
  return Success;
}

int cuCtxGetDevice(int* /*device*/) { return Success; }

int cuDeviceGetAttribute(int* usesMps, DeviceAttribute /*attribute*/, int /*device*/) {
  *usesMps = fromEnvironment("STAND_IN_MPS", 0);
  return Success;
}

int cuKernelGetFunction(const Handle** function, const Handle* kernel) {
  *function = kernel->function;
  return Success;
}

int cuFuncGetModule(const Kernel** module, const Handle* function) {
  *module = function->kernel;
  return *module != nullptr ? Success : InvalidHandle;
}

int cuFuncGetName(const char** name, const Handle* function) {
  *name = function->kernel->symbol.c_str();
  return Success;
}

int cuFuncGetAttribute(int* arch, FunctionAttribute attribute, const Handle* /*function*/) {
  *arch = attribute == FunctionAttribute::PtxVersion ? fromEnvironment("STAND_IN_PTX", 90) : 90;
  return Success;
}

int cuFuncGetParamInfo(const Handle* function, std::size_t index, std::size_t* offset,
                       std::size_t* size) {
  if (index >= function->kernel->parameterSizes.size())
    return InvalidValue;
  *offset = offsetOf(*function->kernel, index);
  *size = function->kernel->parameterSizes[index];
  return Success;
}

int cuModuleGetGlobal_v2(void** address, std::size_t* size, const Kernel* module,
                         const char* symbol) {
  const auto variable = module->variables.find(symbol);
  if (variable == module->variables.end())
    return InvalidValue;
  *address = variable->second.data();
  *size = variable->second.size();
  return Success;
}

int cuPointerGetAttribute(std::uint64_t* value, PointerAttribute attribute,
                          std::uintptr_t address) {
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin())
    return InvalidValue;
  auto [start, size] = std::pair<std::uintptr_t, std::size_t>(*std::prev(after));
  if (address >= start + size)
    return InvalidValue;
  if (attribute <= PointerAttribute::IsManaged) {
    *value = attribute == PointerAttribute::HostPointer ? address : 1;
    return managed.contains(start) ? Success : InvalidValue;
  }
  if (size > sizeof memory &&
      (attribute == PointerAttribute::MappingStart || attribute == PointerAttribute::MappingSize)) {
    start = address - (address - start) % segmentBytes;
    size = segmentBytes;
  }
  const bool isStart =
      attribute == PointerAttribute::RangeStart || attribute == PointerAttribute::MappingStart;
  *value = isStart ? start : size;
  return Success;
}

int cuStreamSynchronize() { return cuCtxSynchronize(); }

int cuGraphClone(Graph** copy, const Graph* graph) {
  *copy = new Graph(*graph);
  for (Node& node : **copy)
    node.graph = *copy;
  return Success;
}

int cuGraphCreate(Graph** graph) {
  *graph = new Graph;
  return Success;
}

int cuGraphInstantiateWithFlags(Graph** executable, const Graph* graph) {
  return cuGraphClone(executable, graph);
}

int cuGraphDestroy(Graph* graph) {
  delete graph;
  return Success;
}

int cuGraphExecDestroy(Graph* executable) { return cuGraphDestroy(executable); }

int cuGraphAddHostNode(Node** /*node*/, Graph* graph, void* /*after*/, std::size_t /*count*/,
                       const HostNode* host) {
  graph->push_back({[own = *host] { own.function(own.argument); }});
  return Success;
}

int cuGraphGetNodes(Graph* graph, Node** nodes, std::size_t* count) {
  *count = graph->size();
  // No order is promised.
  if (nodes != nullptr)
    std::transform(graph->rbegin(), graph->rend(), nodes, [](Node& node) { return &node; });
  return Success;
}

int cuGraphNodeFindInClone(Node** same, const Node* node, Graph* copy) {
  *same = &*std::ranges::find(*copy, node->identity, &Node::identity);
  return Success;
}

int cuGraphNodeGetDependencies_v2(Node* node, Node** before, void* /*edges*/, std::size_t* count) {
  *count = node->identity == 0 ? 0 : 1;
  if (before != nullptr)
    *before = &*std::ranges::find(*node->graph, node->identity - 1, &Node::identity);
  return Success;
}

int cuGraphDestroyNode(Node* node) {
  node->graph->remove_if([&](const Node& own) { return &own == node; });
  return Success;
}

int cuGraphNodeGetType(const Node* /*node*/, NodeType* type) {
  *type = NodeType::Kernel;
  return Success;
}

int cuGraphKernelNodeGetParams_v2(const Node* node, KernelNode* described) {
  static std::list<Handle> functions;
  static std::list<std::vector<void*>> lists;
  std::vector<void*>& parameters = lists.emplace_back();
  for (std::size_t index = 0; index < node->kernel->parameterSizes.size(); ++index)
    parameters.push_back(node->parameters->data() + offsetOf(*node->kernel, index));
  *described = {.function = &functions.emplace_back(Handle{node->kernel.get()}),
                .block = {node->threads},
                .parameters = parameters.data()};
  return Success;
}

int cuGraphLaunch(const Graph* executable) {
  for (const Node& node : *executable)
    pendingWork.push_back(node.work);
  return Success;
}

int cuCtxGetId() { return Success; }
int cuFuncSetAttribute() { return Success; }

int cuMemAlloc_v2(void** address, std::size_t size) {
  *address = std::aligned_alloc(pageBytes, size + -size % pageBytes);
  return Success;
}

int cuMemFree_v2(void* address) {
  std::free(address);
  return Success;
}

int cuModuleLoadData(const void** module, const void* image) {
  *module = image;
  return Success;
}

int cuModuleGetFunction(const Handle** function, void* /*module*/, const char* symbol) {
  // It knows only bytes. The real one is tested on the emulator.
  static const Kernel divergence{.optimised = [](void** parameters) {
    const auto at = [&](int index) { return *static_cast<char**>(parameters[index]); };
    if (std::memcmp(at(0), at(1), *static_cast<std::uint64_t*>(parameters[2])) != 0)
      reinterpret_cast<capture::DivergenceSums*>(at(6))->largest = INFINITY;
  }};
  static const Kernel secondOpinion{
      .optimised = [](void** parameters) { lastLaunched->unoptimised(parameters); }};
  static const Handle ofDivergence{&divergence};
  static const Handle ofSecondOpinion{&secondOpinion};
  *function =
      std::string_view(symbol) == capture::divergenceKernelName ? &ofDivergence : &ofSecondOpinion;
  return Success;
}

int cuLaunchKernelEx(const Configuration* /*configuration*/, const Handle* function,
                     void** parameters) {
  function->kernel->optimised(parameters);
  return Success;
}

int cuMemcpy(void* to, const void* from, std::size_t size) {
  std::memcpy(to, from, size);
  return state;
}

} // extern "C"

} // namespace cureduce::stand_in
