// The names within one function: registers, places in the frame, variables and labels.
#pragma once

#include "oracle/emulator/code/code.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <variant>

namespace cureduce::emulator {

/// A function whose registers have no slots yet, and whose branches still name labels.
struct Draft {
  /// A scope is named by a label at its start.
  static constexpr std::uint32_t functionScope = 0;

  Function& function;
  /// The width and the scope of each register.
  std::vector<std::uint8_t> registerBits;
  std::vector<std::uint32_t> registerScopes;
  /// For each label, the one that it stands for: a reference is a label until its scope closes.
  std::vector<std::uint32_t> labels{functionScope};

  Slot newRegister(unsigned bits, std::uint32_t scope = functionScope) {
    registerBits.push_back(bits);
    registerScopes.push_back(scope);
    return registerBits.size() - 1;
  }
  std::uint32_t newLabel() { return labels.emplace_back(labels.size()); }
};

class Scopes {
public:
  using Meaning = std::variant<Slot, FrameRange, Constant>;

  explicit Scopes(Draft& draft) : draft_(draft), scopes_(1) {}

  /// Gives the label that must stand at its start.
  std::uint32_t open();
  void close();
  /// Throws `ptx::Unreadable` where a scope is still open, or a label is undefined.
  void finish() const;

  void declareRegisters(const ptx::Declaration& declaration);
  /// A place that is given back when its scope closes.
  FrameRange declareInFrame(const ptx::Declaration& declaration);
  void declare(std::string_view name, Constant address) { names_.push_back({name, address}); }
  std::optional<Meaning> find(std::string_view name);
  /// A register of 128 bits is two of 64, and its name stands for the lower. None for any other.
  std::optional<Slot> upperHalfOf(std::string_view name);

  std::uint32_t defineLabel(llvm::StringRef name);
  std::uint32_t referToLabel(std::string_view name);

private:
  Slot newRegister(unsigned bits, std::uint32_t scope);

  /// The registers of `%r<n>`. Each is made when it is first named, as `n` may be any number.
  struct Series {
    std::uint32_t count = 0;
    std::uint8_t bits = 0;
    std::uint32_t scope = 0;
    llvm::DenseMap<std::uint64_t, Slot> slots{0};
  };
  struct Name {
    std::string_view text;
    std::variant<Meaning, Series> content;
  };
  struct Scope {
    std::uint32_t start = Draft::functionScope;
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
  llvm::DenseMap<Slot, Slot> upperHalves_;
};

} // namespace cureduce::emulator
