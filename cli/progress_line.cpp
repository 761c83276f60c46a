#include "cli/progress_line.h"

#include "cli/safe_output.h"

#include <llvm/Support/Process.h>

namespace cureduce::cli {

ProgressLine::ProgressLine() : terminal_(llvm::sys::Process::StandardErrIsDisplayed()) {}

void ProgressLine::show(const Progress& progress) {
  // In a log, a long run gets ever fewer lines.
  const double pause = terminal_ ? 0.05 : std::clamp(progress.seconds / 10, 1.0, 60.0);
  if (shownAt_ && progress.seconds - *shownAt_ < pause)
    return;
  shownAt_ = progress.seconds;
  const std::string line =
      fmt::format("{:.1f} s  {} tokens  {} thread{}  {} candidates ({:.0f}/s)  {}",
                  progress.seconds, progress.size.tokens, progress.size.threads,
                  progress.size.threads == 1 ? "" : "s", progress.workload.candidates,
                  progress.workload.candidates / progress.seconds, progress.transform);
  if (terminal_)
    draw(line);
  else
    fmt::print(stderr, "{}\n", line);
}

void ProgressLine::announce(std::string_view activity) {
  if (terminal_)
    draw(fmt::format("{} ...", activity));
}

void ProgressLine::announceAbove(std::string_view activity) const {
  if (terminal_)
    fmt::print(stderr, "{} ...\n", activity);
}

void ProgressLine::draw(std::string_view line) {
  // With wrapping off, a narrow terminal cuts the line and can still redraw it.
  printControls(fmt::format("\r\x1b[?7l{}\x1b[K\x1b[?7h", line));
  drawn_ = true;
}

void ProgressLine::clear() {
  if (std::exchange(drawn_, false))
    printControls("\r\x1b[K");
}

} // namespace cureduce::cli
