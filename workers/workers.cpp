#include "workers/workers.h"

#include "frontend/parse/source_flags.h"
#include "support/parallel.h"
#include "support/stopwatch.h"

#include <fmt/ranges.h>

namespace cureduce {
namespace {

const std::string referenceRole = "the reference";
const std::string transformsRole = "the worker for transforms";
const std::string runnerRole = "the GPU's runner";
const std::string scriptRole = "the oracle's command";

/// For a worker to start, to load a module and to move large buffers.
constexpr double graceSeconds = 120;
constexpr std::size_t bytesOfLongCompile = 2500;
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
                     std::optional<double> seconds, const std::stop_token& stale) {
  const auto start = std::chrono::steady_clock::now();
  Reply reply = pool_.ask(role, request, seconds, stale);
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

Compilation Workers::compile(const CompileRequest& request, const std::stop_token& stale) try {
  // A new worker costs as much as a small compile, and has to read any headers again.
  const bool isWorthStopping = request.source.size() > bytesOfLongCompile &&
                               request.source.find("#include") == std::string::npos;
  const auto attempt = [&]() -> Compilation {
    Reply reply = timed(&Effort::nvidia, compilerRole(request.toolkit, request.compile), request,
                        std::nullopt, isWorthStopping ? stale : std::stop_token());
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
} catch (const Unwanted&) {
  // Candidates with one source share its compile, which another of them may have stopped.
  if (stale.stop_requested())
    throw;
  return Workers::compile(request, stale);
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
  // Other users of the GPU slow every launch down, which the last one that ended has shown.
  const LaunchRequest request{module, inputs, runs, seconds + 4 * secondsOfLastLaunch_};
  const Stopwatch clock;
  Runs tallies = launchOnRunner(request);
  if (tallies && !endsInTrouble(tallies))
    secondsOfLastLaunch_ = std::min(clock.seconds() / runs, 2 * secondsOfLastLaunch_ + 0.005);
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
                       const std::vector<std::string>& confinedTo, const std::stop_token& stale) {
  return expect<Case>("Clang", timed(&Effort::reference, referenceRole,
                                     PrepareRequest{toolkit_, source, outline, confinedTo},
                                     std::nullopt, stale));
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

void Workers::warmUp(const Compile& compile, unsigned jobs) {
  const Compile plain = frontend::afterPreprocessing(compile);
  const char* idle = "__global__ void idle() {}";
  const SignatureRequest parse{
      toolkit_, {compile.isPtx() ? Source{} : Source::verbatim(idle), "idle", {}, plain}};
  pool_.keepSpares(referenceRole, jobs, parse);
  pool_.keepSpares(transformsRole, jobs >= manyJobs ? 3 : 1, parse);
  if (compile.isPtx())
    pool_.keepSpares(compilerRole(toolkit_, compile), jobs, parse);
  else if (compile.compiler != Compiler::Nvcc)
    pool_.keepSpares(compilerRole(toolkit_, plain), jobs,
                     CompileRequest{toolkit_, plain, idle, {"idle"}});
}

void Workers::startAfresh() {
  modules_.clear();
  pool_.retireAllBut({runnerRole, referenceRole, transformsRole});
}

} // namespace cureduce
