// An edit of one function while it takes shape. A transform says what changes, and the draft adds
// the removal of all that has become useless by that.
#pragma once

#include "transforms/ptx/subject.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace cureduce::transforms::assembly {

using ptx::LineId;

class Draft {
public:
  Draft(const PtxSubject& subject, const PtxFunction& function)
      : subject_(subject), function_(function) {}

  /// `text` is one or more instructions, or none.
  Draft& replace(LineId line, std::string text);
  Draft& remove(LineId line) { return replace(line, ""); }
  /// The text stores what the line has just set, so the line stays.
  void storeAfter(LineId line, const std::string& text);
  /// For declarations, and instructions that use only new registers.
  void addAtStart(const std::string& text) { start_ += text + "\n  "; }

  /// Makes the branch always jump, or never; or the instruction always run, or never.
  Draft& fixGuard(LineId line, bool holds);
  /// Does that wherever the trace shows only one way.
  Draft& followTrace();
  /// Keeps only the stores at these lines, those of `storeAfter`, and what they were seen to need.
  Draft& keepOnly(const std::set<LineId>& stores);
  Draft& keepOnlyWrongWrites();

  /// Each gives the name of a new parameter of the kernel, which is made for this line.
  std::string addNumber(LineId line, unsigned bits, std::uint64_t value);
  std::string addBuffer(LineId line, std::string type, std::uint64_t count);
  /// The instruction that loads one of the line's results from a new parameter, or sets it.
  std::string passing(LineId line, std::uint64_t value, std::size_t result = 0);

  Edit& settings() { return edit_; }
  /// Nothing where nothing changes.
  std::optional<Edit> finish();
  void addTo(Edits& edits);

private:
  class Sweep;

  std::string addParameter(LineId line, std::string_view type, Value value);
  void removeUnusedParameters(const std::vector<bool>& kept, const Sweep& sweep);

  const PtxSubject& subject_;
  const PtxFunction& function_;
  /// In the order in which they were made, as the first tells the edit's site.
  std::vector<LineId> changed_;
  std::map<LineId, std::string> texts_;
  std::map<LineId, std::string> stores_;
  std::optional<std::set<LineId>> onlyStores_;
  std::string start_;
  std::string parameters_;
  Edit edit_;
};

/// The instruction with these operands.
std::string withOperands(const ptx::Line& line, llvm::ArrayRef<std::string> operands);
/// The text with a new spelling for each name for which `rename` gives one.
std::string renamed(std::string_view text,
                    llvm::function_ref<std::optional<std::string>(std::string_view)> rename);

/// Of matrices.
bool isProduct(const ptx::Line& line);
/// The register that the line sets, where that is its only result and has a known type.
const ptx::NamedRegister* onlyResultOf(const PtxFunction& function, LineId line);
/// The value that the culprit gave that register, where it is a plain number.
std::optional<std::uint64_t> valueAt(const PtxSubject& subject, const PtxFunction& function,
                                     LineId line);

} // namespace cureduce::transforms::assembly
