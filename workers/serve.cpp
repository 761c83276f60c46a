#include "workers/serve.h"

#include "frontend/parse/shared_preambles.h"
#include "frontend/step_zero/step_zero.h"
#include "kernel/values/binding.h"
#include "oracle/emulator/emulator.h"
#include "oracle/emulator/progress.h"
#include "oracle/nvidia/nvcc.h"
#include "oracle/nvidia/nvlink.h"
#include "oracle/nvidia/nvrtc.h"
#include "oracle/nvidia/ptxas.h"
#include "oracle/reference/explain/explain.h"
#include "support/process.h"
#include "support/ticker.h"
#include "workers/channel.h"
#include "workers/language.h"

#include <csignal>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>

namespace cureduce {
namespace {

/// Each tool starts when it is first asked for. The coordinator gives a worker one toolkit and one
/// set of flags only.
class Services {
public:
  Reply operator()(PrepareRequest& request) {
    return languageOf(request.outline, request.toolkit).stepZero(request);
  }

  Reply operator()(const FileSignatureRequest& request) const {
    Frontend frontend(request.toolkit);
    return signatureDespiteErrors(frontend, request.sourcePath, request.outline);
  }

  Reply operator()(const NormalFormRequest& request) {
    return languageOf(request.kernelCase, request.toolkit).normalFormOf(request.kernelCase);
  }

  Reply operator()(const SignatureRequest& request) {
    return languageOf(request.kernelCase, request.toolkit).signatureOf(request.kernelCase);
  }

  Reply operator()(const AnalyseRequest& request) {
    return languageOf(request.kernelCase, request.toolkit).analyse(request);
  }

  Reply operator()(const ProposeRequest& request) {
    return languageOf(request.query.kernelCase, request.toolkit).propose(request.query);
  }

  Reply operator()(const RepairRequest& request) {
    return languageOf(request.kernelCase, request.toolkit).repairsOf(request);
  }

  Reply operator()(const DeriveRequest& request) {
    const Case& kernelCase = request.kernelCase;
    Language& language = languageOf(kernelCase, request.toolkit);
    return derive(request.module ? *request.module : language.plainModuleOf(kernelCase),
                  bind(kernelCase, language.signatureOf(kernelCase)), request.element,
                  request.maxSteps);
  }

  Reply operator()(const PatternRequest& request) {
    const Case& kernelCase = request.kernelCase;
    Language& language = languageOf(kernelCase, request.toolkit);
    return patternOf(language.plainModuleOf(kernelCase),
                     bind(kernelCase, language.signatureOf(kernelCase)), kernelCase.source,
                     request.buffer, request.wrong, request.compared, request.maxSteps);
  }

  Reply operator()(const CompileRequest& request) {
    return linked(request.compile.isPtx() ? compileWithPtxas(request)
                  : request.compile.compiler == Compiler::Nvcc
                      ? compileWithNvcc(request)
                      : nvrtc(request.toolkit).compile(request),
                  request);
  }

  Reply operator()(const EmulateRequest& request) const {
    return emulator::Program(request.module)
        .runOnAllCores(
            request.inputs,
            {.check = false, .maxSteps = request.maxSteps, .blocks = request.inputs.blocks});
  }

  Reply operator()(const LaunchRequest& request) {
    std::vector<Tally> tallies;
    for (std::uint32_t run = 0; run < request.runs; ++run) {
      Execution execution = gpu().run(request.module, request.inputs, request.seconds);
      if (execution.end != End::Finished) {
        tallies.push_back({std::move(execution)});
        break;
      }
      const auto same = std::ranges::find_if(tallies, [&](const Tally& tally) {
        return tally.execution.buffers == execution.buffers &&
               tally.execution.printed == execution.printed;
      });
      if (same != tallies.end())
        ++same->count;
      else
        tallies.push_back({std::move(execution)});
    }
    return tallies;
  }

  Reply operator()(const ScriptRequest& request) const {
    const TemporaryFolder folder;
    for (const auto& [name, content] : request.files)
      writeFile(folder.path() / name, content);
    return runCommand({"sh", "-c", request.command}, folder.path(), request.seconds);
  }

  Reply operator()(const DescribeGpuRequest&) { return gpu().description(); }

  Reply operator()(const NvrtcVersionRequest& request) { return nvrtc(request.toolkit).version(); }

private:
  Language& languageOf(const Case& kernelCase, const Toolkit& toolkit) {
    const bool isPtx = kernelCase.compile.isPtx();
    std::unique_ptr<Language>& language = isPtx ? ptx_ : cuda_;
    if (!language)
      language = isPtx ? ptxLanguage(toolkit) : cudaLanguage(toolkit);
    return *language;
  }
  Nvrtc& nvrtc(const Toolkit& toolkit) { return nvrtc_ ? *nvrtc_ : nvrtc_.emplace(toolkit); }
  Gpu& gpu() { return gpu_ ? *gpu_ : gpu_.emplace(); }

  std::unique_ptr<Language> cuda_;
  std::unique_ptr<Language> ptx_;
  std::optional<Nvrtc> nvrtc_;
  std::optional<Gpu> gpu_;
};

Reply answer(Services& services, Request request) {
  try {
    return std::visit(services, request);
  } catch (const Error& error) {
    return Refusal{error.status(), error.what()};
  } catch (const std::exception& error) {
    return Refusal{ExitStatus::Internal, error.what()};
  }
}

void reportProgress(Channel& channel, double share) try {
  encode(channel, Reply{StillWorking{share}});
  channel.flush();
} catch (const Error&) {
  // The coordinator is gone, which ends this process.
  return;
}

/// Waits without end where `milliseconds` is negative.
bool hangsUp(int socket, int milliseconds) {
  pollfd hangUp{socket, POLLRDHUP, 0};
  return TEMP_FAILURE_RETRY(poll(&hangUp, 1, milliseconds)) != 0;
}

/// Even a busy worker, and the programs that it started, must not outlive a killed coordinator.
[[noreturn]] void endWithCoordinator(int socket, const fs::path& scratch) {
  hangsUp(socket, -1);
  std::error_code ignored;
  fs::remove_all(scratch, ignored);
  kill(0, SIGKILL);
  std::abort();
}

} // namespace

void serveAsWorker(const fs::path& scratch) {
  // A group of its own: Ctrl-C is for the coordinator, which kills the group when it sees fit.
  setpgid(0, 0);
  const rlimit noCoreFiles{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFiles);
  // Each compile frees what the next one needs, and getting it back from the kernel is slow.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  const int socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(openDescriptor("/dev/null", O_RDONLY).number(), STDIN_FILENO);

  setenv("TMPDIR", scratch.c_str(), 1);
  frontend::sharePreamblesIn(scratch.parent_path());
  std::thread watchdog(endWithCoordinator, socket, scratch.parent_path());

  Channel channel(socket);
  Services services;
  // Held while the worker is not at work, so that no word of progress follows a reply.
  std::mutex idle;
  std::unique_lock waiting(idle);
  const std::jthread reporter =
      startTicker(std::chrono::milliseconds(500), [&, reported = std::uint64_t{0}]() mutable {
        const std::unique_lock lock(idle, std::try_to_lock);
        const std::uint64_t steps = emulator::stepCounts.steps;
        if (std::exchange(reported, steps) != steps && lock)
          reportProgress(channel, double(steps) / double(emulator::stepCounts.plannedSteps + 1));
      });
  try {
    for (;;) {
      Request request = decodeRequest(channel);
      waiting.unlock();
      const Reply reply = answer(services, std::move(request));
      waiting.lock();
      encode(channel, reply);
      channel.flush();
    }
  } catch (const Error& error) {
    if (hangsUp(socket, 0))
      watchdog.join();
    // The request could not be read, and the coordinator must not wait for its reply.
    std::fputs(error.what(), stderr);
  }
  std::abort();
}

} // namespace cureduce
