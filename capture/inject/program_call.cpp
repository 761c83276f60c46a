#include "capture/inject/program_call.h"

#include "capture/inject/descriptors.h"

#include <cstring>

namespace cureduce::capture {
namespace {

using nvidia::Role;

std::atomic<Serial> launches = 0;
/// Up to this one, a launch may have been followed by one that was not held.
std::atomic<Serial> lastBeforePause = 0;

void* streamIn(const nvidia::DriverCall& row, const void* arguments) {
  const auto* bytes = static_cast<const char*>(arguments);
  if (nvidia::Function{row.id} == nvidia::Function::Extended) {
    const auto* given = static_cast<const nvidia::ExtendedArguments*>(arguments)->configuration;
    return given != nullptr ? given->shape.stream : nullptr;
  }
  void* stream = nullptr;
  if (row.streamAt != nvidia::defaultStream)
    std::memcpy(static_cast<void*>(&stream), bytes + row.streamAt, sizeof stream);
  return stream;
}

} // namespace

Overlaps& overlaps() {
  static auto* const all = new Overlaps(
      [](Serial launch, const char* reason) { tell({Greeting::Kind::Overlap, launch}, reason); });
  return *all;
}

Hold::Hold(nvidia::Function entry, const void* arguments) : launch_(entry, arguments, ++launches) {
  if (launch_.startsEarly())
    if (const Serial ahead = overlaps().unawaitedLaunchIn(streamOf(launch_.stream()));
        ahead > lastBeforePause)
      launch_.setLaunchAhead(ahead);
  try {
    call_.emplace(launch_).serveUntilLaunch();
  } catch (const HungUp&) {
    call_.reset();
  }
}

void Hold::release(int result) {
  LaunchMemory memory;
  try {
    if (call_)
      call_->serveAfterLaunch(result);
  } catch (const HungUp&) {
    memory = call_->memory();
  }
  if (result == 0)
    overlaps().afterLaunch(launch_, memory);
}

ProgramCall::ProgramCall(std::uint32_t id, void* arguments)
    : id_(id), arguments_(arguments),
      row_(*std::ranges::find_if(nvidia::driverCalls, [&](const nvidia::DriverCall& row) {
        return row.id == id || row.perThreadId == id;
      })) {
  if (row_.role >= Role::ManageMemory)
    return;
  stream_ = explicitStream(streamIn(row_, arguments), id == row_.perThreadId);
  intoGraph_ = goesIntoGraph(stream_);
}

void ProgramCall::enter() {
  if (row_.role == Role::BeginGraph)
    beginGraph();
  if (intoGraph_ || row_.role > Role::ManageMemory)
    return;
  overlaps().beforeCall(row_.role);
  if (row_.role == Role::GraphLaunch)
    launchGraph();
  else if (row_.role == Role::OldLaunch)
    tell({Greeting::Kind::Unseen}, std::string("a launch by ") + row_.name + " cannot be recorded");
  else if (row_.role == Role::Launch && skipIfPaused(handleIn(nvidia::Function{id_}, arguments_)))
    lastBeforePause = launches.load();
  else if (row_.role == Role::Launch)
    hold_.emplace(nvidia::Function{id_}, arguments_);
}

void ProgramCall::launchGraph() {
  void*& executable = *static_cast<void**>(arguments_);
  const std::optional<SplitGraph> split = splitGraph(executable);
  if (!split || idleGraph_.emplace().executable() == nullptr) {
    idleGraph_.reset();
    return tell({Greeting::Kind::Unseen},
                "a graph was launched that cannot be taken apart, so its kernels are not recorded");
  }
  executable = idleGraph_->executable();
  for (const GraphNode& node : split->nodes)
    launchNode(node, split->allowsOverlap);
}

void ProgramCall::launchNode(const GraphNode& node, bool mayOverlap) const {
  overlaps().beforeCall(Role::Launch);
  std::optional<Hold> hold;
  if (const std::optional<nvidia::KernelNode>& kernel = node.kernel) {
    const nvidia::Configuration configuration{
        {kernel->grid, kernel->block, kernel->sharedBytes, stream_},
        node.attributes.data(),
        static_cast<std::uint32_t>(node.attributes.size())};
    const nvidia::ExtendedArguments extended{
        &configuration, kernel->function != nullptr ? kernel->function : kernel->kernel,
        kernel->parameters, kernel->extra};
    hold.emplace(nvidia::Function::Extended, &extended);
  }
  const int result = node.launch(stream_);
  if (hold)
    hold->release(result);
  if (hold && mayOverlap)
    tell({Greeting::Kind::Overlap, hold->serial()},
         "its graph lets nodes overlap, and under capture it ran alone");
  if (result != 0 && settle() == 0)
    tell({Greeting::Kind::Trouble}, "a node of a graph does not run alone: " + errorNameOf(result));
}

void ProgramCall::exit(int result) {
  const Role role = row_.role;
  if (role == Role::BeginGraph || role == Role::EndGraph) {
    if (role == Role::BeginGraph ? result != 0 : intoGraph_ && !goesIntoGraph(stream_))
      endGraph();
    return;
  }
  if (hold_)
    return hold_->release(result);
  if (result != 0 || role == Role::ManageMemory || role == Role::Launch)
    return;
  if (concernsModules(role))
    return followModules(role, arguments_);
  if (role == Role::MakeTensorMap || role == Role::MoveTensorMap)
    return followTensorMaps(role, arguments_);
  if (concernsGraphs(role))
    return followGraphs(row_, arguments_);
  if (idleGraph_ && !idleGraph_->hasRunIn(stream_))
    tell({Greeting::Kind::Trouble}, "this driver ran a graph again after its nodes had run");
  // Waiting for an event may have drawn the stream into a graph.
  if (goesIntoGraph(stream_))
    return;
  if (role == Role::AwaitEvent || role == Role::AwaitContext)
    overlaps().afterCall(role, {.context = currentContext()}, arguments_);
  else
    overlaps().afterCall(role, streamOf(stream_), arguments_);
}

} // namespace cureduce::capture
