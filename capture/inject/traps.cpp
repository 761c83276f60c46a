#include "capture/inject/traps.h"

#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <sys/mman.h>

namespace cureduce::capture {
namespace {

struct Trap {
  Stretch pages;
  std::uint64_t id = 0;
  std::atomic<bool> isSprung = false;
};

/// Of a fixed size, as the signal's handler reads it.
std::array<Trap, 256> traps;
std::atomic<std::size_t> trapCount = 0;
struct sigaction programsAction;

bool protect(Stretch pages, int rights) {
  return mprotect(std::bit_cast<void*>(pages.begin), pages.size(), rights) == 0;
}

void onSegmentationFault(int signal, siginfo_t* info, void* /*context*/) {
  const bool isAccess = info->si_code > 0;
  const auto address = std::bit_cast<Address>(info->si_addr);
  const std::span set(traps.data(), trapCount);
  bool isOurs = false;
  for (Trap& trap : set)
    if (isAccess && trap.pages.contains(address))
      isOurs = trap.isSprung = protect(trap.pages, PROT_READ | PROT_WRITE);
  // Another thread may just have removed the trap, so an unknown access gets a second try.
  static std::atomic<Address> retried = 0;
  if (isOurs || (isAccess && retried.exchange(address) != address))
    return;
  for (const Trap& trap : set)
    protect(trap.pages, PROT_READ | PROT_WRITE);
  sigaction(signal, &programsAction, nullptr);
  if (!isAccess)
    std::raise(signal);
}

void handleFaults() {
  struct sigaction ours{};
  ours.sa_sigaction = onSegmentationFault;
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
  struct sigaction before{};
  sigaction(SIGSEGV, &ours, &before);
  if (before.sa_sigaction != onSegmentationFault)
    programsAction = before;
}

} // namespace

void setTrap(Stretch stretch, std::uint64_t id) {
  if (trapCount == traps.size())
    return;
  handleFaults();
  const Address page = getpagesize();
  Trap& trap = traps[trapCount];
  trap.pages = {stretch.begin / page * page, (stretch.end + page - 1) / page * page};
  trap.id = id;
  trap.isSprung = false;
  ++trapCount;
  protect(trap.pages, PROT_NONE);
}

std::vector<std::uint64_t> removeTraps() {
  std::vector<std::uint64_t> sprung;
  for (const Trap& trap : std::span(traps.data(), trapCount)) {
    protect(trap.pages, PROT_READ | PROT_WRITE);
    if (trap.isSprung)
      sprung.push_back(trap.id);
  }
  trapCount = 0;
  return sprung;
}

} // namespace cureduce::capture
