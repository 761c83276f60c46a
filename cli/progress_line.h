// Shows on standard error what a command is doing, and how far it is.
#pragma once

#include "reducer/run/reduction.h"

namespace cureduce::cli {

/// On a terminal one line is redrawn; elsewhere plain lines follow each other, far less often.
class ProgressLine {
public:
  explicit ProgressLine(Workers& workers);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(const Progress& progress);
  /// Says what is being done while there are no figures to show. A log gets it only if it lasts.
  void announce(std::string_view activity);
  /// The same in lines that stay, for work that prints lines of its own.
  void announceAbove(std::string_view activity);
  /// Prints a note above the line.
  void note(const std::string& text);
  /// Makes room for other output, until the next call.
  void clear();

private:
  void repeatActivity();
  void print(std::string_view line);

  Workers& workers_;
  const bool terminal_;
  const Stopwatch clock_;
  std::mutex mutex_;
  std::string activity_;
  bool linesStay_;
  bool drawn_ = false;
  bool hasShownFigures_ = false;
  double printedAt_ = 0;
  std::jthread ticker_;
};

} // namespace cureduce::cli
