#include "capture/held_launch.h"

#include "kernel/case/symbols.h"
#include "oracle/nvidia/driver.h"
#include "support/error.h"

#include <fstream>

namespace cureduce::capture {
namespace {

/// The reference could not run a kernel that takes longer.
constexpr unsigned kernelSeconds = 60;
/// So much stays in the caches, and needs no fresh memory in the program.
constexpr std::uint64_t bytesOfOneRead = 4 << 20;

/// Throws `Lacking` where it is the machine's.
Blame blameInProgram(int number, const std::string& name) {
  const Driver::Result result{number};
  const Blame blame = blameFor(result);
  if (const char* cause = causeOf(result); blame == Blame::Machine)
    fail(ExitStatus::Lacking, "{} ({} in the program)",
         cause != nullptr ? cause : "the GPU or its driver fails, through no fault of a kernel",
         name);
  return blame;
}

} // namespace

HeldLaunch::Result HeldLaunch::attempt(const Request& request, const std::string& text) const {
  line_.send(request);
  line_.sendText(text);
  return {line_.receive<int>(), line_.receiveText()};
}

void HeldLaunch::require(const Request& request, const std::string& text) const {
  const auto [number, name] = attempt(request, text);
  if (number == 0)
    return;
  if (number == deviceIsBusy)
    fail(ExitStatus::BadInput, "earlier work on the GPU does not end, and may be waiting for it");
  if (number == graphIsOpen)
    fail(ExitStatus::BadInput, "the program is capturing a graph on another stream");
  const bool faulted = blameInProgram(number, name) == Blame::Kernel;
  fail(ExitStatus::BadInput, "{}: {}",
       faulted || request.kind == Request::Kind::Settle ? "earlier work on the GPU has failed"
                                                        : "its memory cannot be read",
       name);
}

void HeldLaunch::settle() const { require({Request::Kind::Settle}); }

std::vector<Bytes> HeldLaunch::parameters() const {
  require({Request::Kind::Parameters});
  std::vector<Bytes> all;
  for (const std::string& bytes : line_.receiveTexts())
    all.emplace_back(bytes.begin(), bytes.end());
  return all;
}

Stretch HeldLaunch::allocationAt(Address address) const {
  require({Request::Kind::Allocation, {address, address}});
  return line_.receive<Stretch>();
}

Stretch HeldLaunch::variable(const Variable& variable) const {
  require({Request::Kind::Symbols});
  const std::string wanted = variableNameOf(variable.symbol);
  // Other modules may have a variable of this name too.
  for (const std::string& symbol : line_.receiveTexts()) {
    if (variableNameOf(symbol) != wanted)
      continue;
    require({Request::Kind::Variable}, symbol);
    if (const auto stretch = line_.receive<Stretch>(); !stretch.empty())
      return stretch;
  }
  return {};
}

void HeldLaunch::readInto(Address begin, std::span<std::uint8_t> bytes) const {
  const std::uint64_t each = isMadeUp(begin) ? bytes.size() : bytesOfOneRead;
  for (std::uint64_t at = 0; at < bytes.size(); at += each) {
    const std::span<std::uint8_t> piece = bytes.subspan(at, std::min(each, bytes.size() - at));
    require({Request::Kind::Read, {begin + at, begin + at + piece.size()}});
    line_.receiveBytes(std::as_writable_bytes(piece));
  }
}

Blob HeldLaunch::read(Stretch stretch) const {
  return Blob::filled(stretch.size(),
                      [&](std::span<std::uint8_t> bytes) { readInto(stretch.begin, bytes); });
}

Blob HeldLaunch::readAgain(Stretch stretch, const Blob& before) const {
  if (!before.isLarge() || isMadeUp(stretch.begin))
    return read(stretch);
  Bytes piece;
  for (std::uint64_t at = 0; at < stretch.size(); at += piece.size()) {
    piece.resize(std::min(bytesOfOneRead, stretch.size() - at));
    readInto(stretch.begin + at, piece);
    if (asText(piece) != asText(before.bytes().subspan(at, piece.size())))
      return read(stretch);
  }
  return before;
}

LoadedImage HeldLaunch::image() const {
  require({Request::Kind::Image});
  return {line_.receiveText(), line_.receiveText()};
}

std::vector<std::string> HeldLaunch::ptxInMemory() const {
  require({Request::Kind::PtxInMemory});
  return line_.receiveTexts();
}

std::set<std::string> HeldLaunch::loadedFiles() const {
  std::set<std::string> paths;
  std::ifstream mappings(fmt::format("/proc/{}/maps", process()));
  for (std::string line; std::getline(mappings, line);)
    if (const std::size_t start = line.find('/'); start != std::string::npos)
      paths.insert(line.substr(start));
  return paths;
}

std::optional<double> HeldLaunch::compare(const ComparisonPlan& plan, double seconds) const try {
  settle();
  line_.waitAtMost(unsigned(seconds) + 10);
  line_.send(Request{Request::Kind::Compare});
  line_.sendText("");
  plan.sendOver(line_);
  line_.send(seconds);
  const int result = line_.receive<int>();
  line_.receiveText();
  const auto divergence = line_.receive<double>();
  if (blameFor(Driver::Result{result}) == Blame::Kernel)
    throw InputsLost{};
  return result == 0 ? std::optional(divergence) : std::nullopt;
} catch (const HungUp& hungUp) {
  if (hungUp.timedOut)
    throw InputsLost{};
  throw;
}

Execution HeldLaunch::run(bool mayPrint) const {
  line_.waitAtMost(kernelSeconds);
  try {
    const auto [number, name] =
        attempt({mayPrint ? Request::Kind::LaunchAndListen : Request::Kind::Launch});
    if (number != 0 && blameInProgram(number, name) == Blame::Request)
      fail(ExitStatus::BadInput, "the driver refuses it ({}), so the kernel has not run", name);
    Execution execution{number == 0 ? End::Finished : End::Fault, name};
    execution.printCapacity = line_.receive<std::uint64_t>();
    execution.printed = line_.receiveText();
    return execution;
  } catch (const HungUp& hungUp) {
    if (!hungUp.timedOut)
      throw;
    return {End::Hang};
  }
}

} // namespace cureduce::capture
