#include "workers/workers.h"

#include <fmt/ranges.h>

namespace cureduce {
namespace {

const std::string referenceRole = "the reference";
const std::string transformsRole = "the worker for transforms";
const std::string runnerRole = "the GPU's runner";
const std::string scriptRole = "the oracle's command";

/// For a worker to start, to load a module and to move large buffers.
constexpr double graceSeconds = 120;
constexpr unsigned mostSpareRunners = 4;
constexpr unsigned repeatsOfSharedFault = 2;

/// What is wrong with the machine is no answer of the tool's, and ends the command.
template <class Value>
Answer<Value> answerOf(std::string_view role, Reply reply) {
  if (const auto* refusal = std::get_if<Refusal>(&reply)) {
    if (refusal->status == ExitStatus::BadInput)
      return NoAnswer{NoAnswer::Kind::Refusal, refusal->message};
    if (refusal->status == ExitStatus::Internal)
      return NoAnswer{NoAnswer::Kind::Loss, refusal->message};
    throw Error(refusal->status, refusal->message);
  }
  if (const auto* loss = std::get_if<Loss>(&reply))
    return NoAnswer{NoAnswer::Kind::Loss, fmt::format("{} ended with {}{}{}", role, loss->cause,
                                                      loss->log.empty() ? "" : ": ", loss->log)};
  return std::get<Value>(std::move(reply));
}

template <class Value>
Value expect(std::string_view role, Reply reply) {
  return answerOf<Value>(role, std::move(reply)).orFail();
}

bool endsInTrouble(Runs& runs) {
  return runs && !runs->empty() && runs->back().execution.end != End::Finished;
}

/// One compile can spoil later ones with other flags in the same process, so they never share one.
std::string compilerRole(const Toolkit& toolkit, const Compile& compile) {
  return compile.isPtx() ? "ptxas" : fmt::format("{} {}", toolkit.nvrtcLibrary, compile.flags);
}

} // namespace

Workers::Workers(fs::path program, Toolkit toolkit, std::optional<double> patience)
    : toolkit_(std::move(toolkit)), pool_(std::move(program), patience) {}

Reply Workers::timed(double Effort::* account, const std::string& role, const Request& request,
                     std::optional<double> seconds) {
  const auto start = std::chrono::steady_clock::now();
  Reply reply = pool_.ask(role, request, seconds);
  const std::scoped_lock lock(effortMutex_);
  effort_.*account +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return reply;
}

Effort Workers::takeEffort() {
  const std::scoped_lock lock(effortMutex_);
  return std::exchange(effort_, {});
}

Answer<Analysis> Workers::analyse(const Case& kernelCase,
                                  const std::optional<emulator::Options>& options) {
  const AnalyseRequest request{toolkit_, kernelCase, options};
  return analyses_.get(request, [&] {
    return answerOf<Analysis>(referenceRole, timed(&Effort::reference, referenceRole, request));
  });
}

/// A worker of the reference has read the case's headers already.
Answer<std::vector<Repair>> Workers::repairsOf(const Case& kernelCase,
                                               const std::vector<Finding>& findings) {
  return answerOf<std::vector<Repair>>(
      transformsRole,
      timed(&Effort::transforms, referenceRole, RepairRequest{toolkit_, kernelCase, findings}));
}

Compilation Workers::compile(const CompileRequest& request) {
  const auto attempt = [&]() -> Compilation {
    Reply reply = timed(&Effort::nvidia, compilerRole(request.toolkit, request.compile), request);
    if (auto* loss = std::get_if<Loss>(&reply))
      return {Compilation::Status::Crashed, {}, std::move(loss->log), std::move(loss->cause)};
    Answer<Compilation> answer = answerOf<Compilation>("NVIDIA's compiler", std::move(reply));
    return answer ? std::move(*answer)
                  : Compilation{Compilation::Status::Rejected, {}, answer.why().message};
  };
  return modules_.get(request, [&] {
    // A system that is short of memory kills any process, so a kill counts only if it repeats.
    Compilation first = attempt();
    return wasKilled(first) ? attempt() : std::move(first);
  });
}

Answer<emulator::Outcome> Workers::emulate(const Module& module, const Inputs& inputs,
                                           std::uint64_t maxSteps) {
  return answerOf<emulator::Outcome>(
      "the emulator",
      timed(&Effort::device, referenceRole, EmulateRequest{module, inputs, maxSteps}));
}

Runs Workers::launch(const Module& module, const Inputs& inputs, std::uint32_t runs,
                     double seconds) {
  const std::scoped_lock lock(gpuMutex_);
  const LaunchRequest request{module, inputs, runs, seconds};
  Runs tallies = launchOnRunner(request);
  // A fault that may be a neighbour's is the kernel's only if it keeps coming in new contexts.
  for (unsigned repeat = 0; gpuSharesFaults_ && repeat < repeatsOfSharedFault &&
                            endsInTrouble(tallies) && tallies->back().execution.end == End::Fault;
       ++repeat)
    tallies = launchOnRunner(request);
  return tallies;
}

Runs Workers::launchOnRunner(const LaunchRequest& request) {
  auto tallies = answerOf<std::vector<Tally>>(
      runnerRole,
      timed(&Effort::device, runnerRole, request, graceSeconds + request.runs * request.seconds));
  // A context takes far longer to make than a launch, so spares wait where faults keep coming.
  // Where faults are shared, the next one would spoil the spares too.
  if (!gpuSharesFaults_ && endsInTrouble(tallies))
    pool_.keepSpares(runnerRole, std::min(++faultsSeen_, mostSpareRunners), DescribeGpuRequest{});
  return tallies;
}

Answer<CommandResult> Workers::runScript(const Files& files, const std::string& command,
                                         unsigned seconds) {
  return answerOf<CommandResult>(scriptRole, timed(&Effort::device, scriptRole,
                                                   ScriptRequest{files, command, seconds},
                                                   graceSeconds + seconds));
}

Case Workers::stepZero(const fs::path& source, const Case& outline,
                       const std::vector<std::string>& confinedTo) {
  return expect<Case>("Clang", timed(&Effort::reference, referenceRole,
                                     PrepareRequest{toolkit_, source, outline, confinedTo}));
}

Answer<Signature> Workers::signatureDespiteErrors(const fs::path& source, const Case& outline) {
  return answerOf<Signature>("Clang", timed(&Effort::reference, referenceRole,
                                            FileSignatureRequest{toolkit_, source, outline}));
}

std::string Workers::normalFormOf(const Case& kernelCase) {
  return expect<std::string>(
      "Clang", timed(&Effort::reference, referenceRole, NormalFormRequest{toolkit_, kernelCase}));
}

Signature Workers::signatureOf(const Case& kernelCase) {
  return expect<Signature>(
      "Clang", timed(&Effort::reference, referenceRole, SignatureRequest{toolkit_, kernelCase}));
}

Answer<std::vector<Proposal>> Workers::propose(const ProposalQuery& query) {
  return answerOf<std::vector<Proposal>>(
      transformsRole, timed(&Effort::transforms, transformsRole, ProposeRequest{toolkit_, query}));
}

Answer<Derivation> Workers::derive(const DeriveRequest& request) {
  return answerOf<Derivation>(referenceRole, timed(&Effort::reference, referenceRole, request));
}

Answer<Pattern> Workers::patternOf(const PatternRequest& request) {
  return answerOf<Pattern>(referenceRole, timed(&Effort::reference, referenceRole, request));
}

std::string Workers::nvrtcVersion(const Toolkit& toolkit) {
  return expect<std::string>("NVRTC",
                             pool_.ask(compilerRole(toolkit, {}), NvrtcVersionRequest{toolkit}));
}

GpuDescription Workers::gpu() {
  const std::scoped_lock lock(gpuMutex_);
  auto description =
      expect<GpuDescription>(runnerRole, pool_.ask(runnerRole, DescribeGpuRequest{}, graceSeconds));
  gpuSharesFaults_ = description.sharesFaults;
  return description;
}

void Workers::warmUpGpu() { pool_.keepSpares(runnerRole, 1, DescribeGpuRequest{}); }

void Workers::warmUp(const Case& kernelCase, unsigned jobs) {
  const SignatureRequest parse{toolkit_,
                               {kernelCase.source, kernelCase.kernel, {}, kernelCase.compile}};
  pool_.keepSpares(transformsRole, 1, parse);
  pool_.keepSpares(referenceRole, jobs, parse);
  if (kernelCase.compile.isPtx())
    pool_.keepSpares(compilerRole(toolkit_, kernelCase.compile), jobs, parse);
  else if (kernelCase.compile.compiler != Compiler::Nvcc)
    pool_.keepSpares(
        compilerRole(toolkit_, kernelCase.compile), jobs,
        CompileRequest{toolkit_, kernelCase.compile, "__global__ void idle() {}", {"idle"}});
}

void Workers::startAfresh() {
  modules_.clear();
  pool_.retireAllBut(runnerRole);
}

} // namespace cureduce
