#include "cli/progress_line.h"

#include "cli/common.h"
#include "cli/safe_output.h"
#include "support/ticker.h"

#include <llvm/Support/Process.h>

namespace cureduce::cli {

ProgressLine::ProgressLine(Workers& workers)
    : workers_(workers), terminal_(llvm::sys::Process::StandardErrIsDisplayed()),
      linesStay_(!terminal_),
      ticker_(startTicker(std::chrono::milliseconds(250), [this] { repeatActivity(); })) {}

void ProgressLine::show(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  activity_ = "judging candidates";
  // In a log, a long run gets ever fewer lines.
  const double pause = terminal_ ? 0.05 : std::clamp(progress.seconds / 10, 1.0, 60.0);
  if (!std::exchange(hasShownFigures_, true) || clock_.seconds() - printedAt_ >= pause)
    print(fmt::format("{:.1f} s  {} tokens  {} thread{}  {} candidates ({:.0f}/s)  {}",
                      progress.seconds, progress.size.tokens, progress.size.threads,
                      progress.size.threads == 1 ? "" : "s", progress.workload.candidates,
                      progress.workload.candidates / progress.seconds, progress.transform));
}

void ProgressLine::announce(std::string_view activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = activity;
  linesStay_ = !terminal_;
  if (terminal_)
    print(fmt::format("{} ...", activity));
}

void ProgressLine::announceAbove(std::string_view activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = activity;
  linesStay_ = true;
  if (terminal_)
    print(fmt::format("{} ...", activity));
}

void ProgressLine::repeatActivity() {
  const std::scoped_lock lock(mutex_);
  const double now = clock_.seconds();
  if (activity_.empty() || now - printedAt_ < (linesStay_ ? std::clamp(now / 3, 2.0, 60.0) : 0.5))
    return;
  const double share = std::min(workers_.shareDone(), 0.99);
  print(fmt::format("{:.0f} s  {}{} ...", now, activity_,
                    share >= 0.01 ? fmt::format(" (the emulator's run is at {:.0f}%)", 100 * share)
                                  : ""));
}

void ProgressLine::print(std::string_view line) {
  printedAt_ = clock_.seconds();
  drawn_ = !linesStay_;
  if (linesStay_)
    return fmt::print(stderr, "{}\n", line);
  // With wrapping off, a narrow terminal cuts the line and can still redraw it.
  printControls(fmt::format("\r\x1b[?7l{}\x1b[K\x1b[?7h", line));
}

void ProgressLine::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(drawn_, false))
    printControls("\r\x1b[K");
  printNote(text);
}

void ProgressLine::clear() {
  const std::scoped_lock lock(mutex_);
  activity_.clear();
  if (std::exchange(drawn_, false))
    printControls("\r\x1b[K");
}

} // namespace cureduce::cli
