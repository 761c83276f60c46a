// The names within one function: registers, places in the frame, variables and labels.
#pragma once

#include "oracle/emulator/code/code.h"

#include <llvm/ADT/StringMap.h>
#include <variant>

namespace cureduce::emulator {

/// A function whose registers have no slots yet, and whose branches still name labels.
struct Draft {
  Function& function;
  /// The width of each register.
  std::vector<std::uint8_t> registerBits;
  /// For each label, the one that it stands for: a reference is a label until its scope closes.
  std::vector<std::uint32_t> labels;

  Slot newRegister(unsigned bits) {
    registerBits.push_back(bits);
    return registerBits.size() - 1;
  }
  std::uint32_t newLabel() { return labels.emplace_back(labels.size()); }
};

class Scopes {
public:
  using Meaning = std::variant<Slot, FrameRange, Constant>;

  explicit Scopes(Draft& draft) : draft_(draft), scopes_(1) {}

  void open();
  void close();

  void declareRegisters(const ptx::Declaration& declaration);
  /// A place that is given back when its scope closes.
  FrameRange declareInFrame(const ptx::Declaration& declaration);
  void declare(std::string_view name, Constant address) { names_.push_back({name, 0, address}); }
  std::optional<Meaning> find(std::string_view name) const;

  std::uint32_t defineLabel(llvm::StringRef name);
  std::uint32_t referToLabel(std::string_view name);

private:
  struct Name {
    std::string_view text;
    /// How many numbered registers it stands for; else 0.
    std::uint32_t series;
    Meaning meaning;
  };
  struct Scope {
    std::size_t firstName = 0;
    std::size_t firstReference = 0;
    std::uint32_t frameTop = 0;
    llvm::StringMap<std::uint32_t> labels;
  };

  Draft& draft_;
  std::vector<Name> names_;
  std::vector<Scope> scopes_;
  std::vector<std::pair<std::string_view, std::uint32_t>> references_;
  std::uint32_t frameTop_ = 0;
};

} // namespace cureduce::emulator
