#include "frontend/parse/budget.h"
#include "support/process.h"

#include <csignal>
#include <future>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/ProgramStack.h>
#include <llvm/Support/thread.h>
#include <unistd.h>

namespace cureduce::frontend {
namespace {

constexpr std::string_view wholeSource = "the source";
constexpr std::chrono::milliseconds betweenChecks{20};

/// Safe in a signal handler, and where no memory is left.
[[noreturn]] void endWith(std::string_view line) {
  std::ignore = write(STDERR_FILENO, line.data(), line.size());
  _exit(pastLimitStatus);
}

std::string lineFor(const Limit& limit, std::string_view subject) {
  return fmt::format("\n{}: {}\n", subject, limit.passed());
}

/// While it lives, an overflow of this thread's stack or a failed allocation ends the process with
/// a message, where either would be a crash.
class Traps {
public:
  explicit Traps(const Budget& budget)
      : overflow_(lineFor(budget.stack, wholeSource)),
        exhaustion_(fmt::format("\n{}: past the memory of this process, or the limit of {}\n",
                                wholeSource, budget.memory.text())),
        stackEnd_(llvm::getStackPointer() - budget.stack.most) {
    active = this;
    const stack_t spare{.ss_sp = spareStack_.data(), .ss_size = spareStack_.size()};
    sigaltstack(&spare, &formerStack_);
    struct sigaction action{};
    action.sa_sigaction = onFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &formerAction_);
    formerNewHandler_ = std::set_new_handler(onExhaustion);
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { onExhaustion(); });
  }
  Traps(const Traps&) = delete;
  Traps& operator=(const Traps&) = delete;

  ~Traps() {
    llvm::remove_bad_alloc_error_handler();
    std::set_new_handler(formerNewHandler_);
    sigaction(SIGSEGV, &formerAction_, nullptr);
    sigaltstack(&formerStack_, nullptr);
    active = nullptr;
  }

  static inline const Traps* active = nullptr;

private:
  static void onExhaustion() { endWith(active->exhaustion_); }

  static void onFault(int, siginfo_t* fault, void*) {
    constexpr std::uintptr_t nearby = limits::mib;
    const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
    if (address > active->stackEnd_ - nearby && address < active->stackEnd_ + nearby)
      endWith(active->overflow_);
    // Any other fault is a real crash, and happens again once this returns.
    sigaction(SIGSEGV, &active->formerAction_, nullptr);
  }

  const std::string overflow_;
  const std::string exhaustion_;
  const std::uintptr_t stackEnd_;
  std::array<char, 64 * limits::kib> spareStack_;
  stack_t formerStack_{};
  struct sigaction formerAction_{};
  std::new_handler formerNewHandler_ = nullptr;
};

/// Processor time, so that a busy machine refuses no more than an idle one.
void supervise(const std::future<void>& work, const Budget& budget) {
  const std::clock_t start = std::clock();
  const std::uint64_t bytesBefore = residentBytesOf(getpid());
  while (work.wait_for(betweenChecks) == std::future_status::timeout) {
    if (double(std::clock() - start) / CLOCKS_PER_SEC > double(budget.seconds.most))
      endPastLimit(budget.seconds, wholeSource);
    if (residentBytesOf(getpid()) > bytesBefore + budget.memory.most)
      endPastLimit(budget.memory, wholeSource);
  }
}

} // namespace

void runWithinBudget(llvm::function_ref<void()> work, const Budget& budget) {
  if (Traps::active != nullptr)
    return work();
  std::packaged_task<void()> task([&] {
    const Traps traps(budget);
    work();
  });
  std::future<void> done = task.get_future();
  llvm::thread thread(std::optional<unsigned>(budget.stack.most), [&] { task(); });
  supervise(done, budget);
  thread.join();
  done.get();
}

void endPastLimit(const Limit& limit, std::string_view subject) {
  endWith(lineFor(limit, subject));
}

} // namespace cureduce::frontend
