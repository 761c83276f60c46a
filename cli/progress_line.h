// Shows a reduction's progress on standard error.
#pragma once

#include "reducer/run/reduction.h"

namespace cureduce::cli {

/// On a terminal one line is redrawn; elsewhere plain lines follow each other, far less often.
class ProgressLine {
public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(const Progress& progress);
  /// Says what is being done while there are no figures to show. A log does not get it.
  void announce(std::string_view activity);
  /// The same on a line that stays, for work that prints lines of its own.
  void announceAbove(std::string_view activity) const;
  /// Makes room for other output.
  void clear();

private:
  void draw(std::string_view line);

  const bool terminal_;
  bool drawn_ = false;
  std::optional<double> shownAt_;
};

} // namespace cureduce::cli
