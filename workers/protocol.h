// What the coordinator and its workers say to each other. Both ends are the same binary, so the
// encoding needs no version; nothing in this form is ever stored.
#pragma once

#include "oracle/nvidia/gpu.h"
#include "oracle/reference/explain/derivation.h"
#include "oracle/trial/tools.h"
#include "support/error.h"
#include "workers/proposal.h"

namespace cureduce {

/// Step zero.
struct PrepareRequest {
  Toolkit toolkit;
  std::string sourcePath;
  Case outline;
  /// For a case that is not trusted: the only folders of the user's that may be read.
  std::vector<std::string> confinedTo;
};

/// For a source on which step zero has failed.
struct FileSignatureRequest {
  Toolkit toolkit;
  std::string sourcePath;
  Case outline;
};

struct NormalFormRequest {
  Toolkit toolkit;
  Case kernelCase;
};

struct SignatureRequest {
  Toolkit toolkit;
  Case kernelCase;
};

struct AnalyseRequest {
  Toolkit toolkit;
  Case kernelCase;
  std::optional<emulator::Options> options;
};

struct ProposeRequest {
  Toolkit toolkit;
  ProposalQuery query;
};

struct RepairRequest {
  Toolkit toolkit;
  Case kernelCase;
  std::vector<Finding> findings;
};

struct DeriveRequest {
  Toolkit toolkit;
  Case kernelCase;
  ElementId element;
  /// NVIDIA's build, with lines. Without one, the reference is explained.
  std::optional<Module> module;
  std::uint64_t maxSteps = 0;
};

struct PatternRequest {
  Toolkit toolkit;
  Case kernelCase;
  /// As for `patternOf`.
  std::uint32_t buffer = 0;
  std::vector<std::uint64_t> wrong;
  std::uint64_t compared = 0;
  std::uint64_t maxSteps = 0;
};

struct EmulateRequest {
  Module module;
  Inputs inputs;
  std::uint64_t maxSteps = 0;
};

struct LaunchRequest {
  Module module;
  Inputs inputs;
  std::uint32_t runs = 1;
  double seconds = 0;
};

struct ScriptRequest {
  Files files;
  std::string command;
  unsigned seconds = 0;
};

struct DescribeGpuRequest {};

struct NvrtcVersionRequest {
  Toolkit toolkit;
};

using Request = std::variant<PrepareRequest, SignatureRequest, AnalyseRequest, ProposeRequest,
                             CompileRequest, EmulateRequest, LaunchRequest, ScriptRequest,
                             DescribeGpuRequest, NvrtcVersionRequest, NormalFormRequest,
                             RepairRequest, DeriveRequest, PatternRequest, FileSignatureRequest>;

/// An `Error` that the worker caught.
struct Refusal {
  ExitStatus status = ExitStatus::Internal;
  std::string message;
};

/// Stands for the reply of a worker that died, or was killed for taking too long.
struct Loss {
  /// Such as "signal 11 (Segmentation fault)".
  std::string cause;
  /// The end of its standard error.
  std::string log;
};

/// Comes before the reply, again and again, while the emulator gets on with a long run.
struct StillWorking {
  double share = 0;
};

using Reply =
    std::variant<Refusal, Loss, StillWorking, Case, Signature, Analysis, std::vector<Proposal>,
                 Compilation, emulator::Outcome, std::vector<Tally>, CommandResult, GpuDescription,
                 std::string, std::vector<Repair>, Derivation, Pattern>;

/// Both calls throw `Internal` where the other end is gone.
class ByteStream {
public:
  virtual ~ByteStream() = default;
  virtual void read(std::span<std::byte> bytes) = 0;
  virtual void write(std::span<const std::byte> bytes) = 0;

  /// A stream that is no socket cannot carry files.
  virtual void writeFile(const Descriptor& /*file*/) { refuseFiles(); }
  virtual Descriptor readFile() { refuseFiles(); }

  /// The longer blobs and the files of this request and its reply, which both ends hold. Each
  /// travels once, so a buffer that the kernel only reads does not come back.
  std::vector<Blob> blobs;
  std::vector<Blob> files;

private:
  [[noreturn]] static void refuseFiles() { fail(ExitStatus::Internal, "a message holds a file"); }
};

void encode(ByteStream& stream, const Request& request);
void encode(ByteStream& stream, const Reply& reply);
Request decodeRequest(ByteStream& stream);
Reply decodeReply(ByteStream& stream);

} // namespace cureduce
