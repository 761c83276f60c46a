// What every check works with: the user's functions in both forms, and ways to report a fault.
#pragma once

#include "frontend/frontend.h"
#include "oracle/emulator/observer.h"
#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/locations.h"
#include "oracle/reference/markers.h"

#include <clang/AST/Decl.h>

namespace cureduce::checks {

/// Each run gets observers of its own.
using emulator::MakeObserver;

/// What the checks add to a unit, beside the markers in its IR. It does not refer to the unit.
struct Instrumentation {
  std::vector<MakeObserver> observers;
  std::vector<Warning> warnings;
  /// For `emulator::Options`.
  bool punsPadding = true;
};

struct UserFunction {
  llvm::Function& ir;
  const clang::FunctionDecl& declaration;
};

/// What one lane gave to a fault's operands.
using Values = std::span<const std::uint64_t>;

enum class Standing : std::uint8_t {
  Finding,
  /// The check cannot tell whether it is a fault.
  BlindSpot,
  /// Its result is marked `Undefined`. It is a finding if that mark decides or outputs anything.
  FindingIfUsed,
};

struct Fault {
  FindingKind kind = FindingKind::Assumption;
  /// The message, to which the thread is added.
  std::variant<std::string, std::function<std::string(Values)>> wording;
  std::vector<llvm::Value*> operands;
  std::vector<Related> related;
  /// By default, that of the place where it is reported.
  std::optional<Location> location;
  /// Where it is set, only the lanes that it returns are at fault.
  std::function<emulator::LaneMask(std::span<const emulator::MarkerOperand>)> lanes;
  /// Whether it is none unless `lanes` returns all that run together.
  bool needsAllLanes = false;
  Standing standing = Standing::Finding;
  /// Where it is set, it gives the `Finding::cause`.
  std::function<std::string(Values)> cause;
};

class Instrumenter {
public:
  Instrumenter(const Unit& unit, const Case& kernelCase);

  llvm::Module& module() const { return unit_.ir(); }
  clang::ASTContext& ast() const { return unit_.ast(); }
  const std::vector<UserFunction>& functions() const { return functions_; }
  UserFunction kernel() const;
  /// Whether the case gives the kernel more than one way into some buffer.
  bool sharesBuffers() const { return sharesBuffers_; }
  /// Whether a buffer may have another type than a pointer into it has.
  bool retypesBuffers() const { return retypesBuffers_; }

  /// The variable whose storage an alloca or a global is; null for a temporary or a library's.
  const clang::VarDecl* variableIn(const llvm::Value& storage) const;
  /// Null for `this`, and in library code.
  const clang::ParmVarDecl* parameterIn(const llvm::Argument& argument) const;
  /// "`name` is declared here".
  Related declarationOf(const clang::NamedDecl& declaration) const;

  /// A thread that gets to `place` has the fault.
  void report(llvm::Instruction& place, Fault fault);
  void reportUnless(llvm::Instruction& place, llvm::Value* holds, Fault fault);
  /// For what is accepted, but what no edit should bring in.
  void warn(Warning warning) { added_.warnings.push_back(std::move(warning)); }

  /// Each run gets a `Checker` that is made from the plan.
  template <class Checker, class Plan>
  void observe(Plan plan) {
    added_.observers.push_back([shared = std::make_shared<const Plan>(std::move(plan))] {
      return std::make_unique<Checker>(*shared);
    });
  }

  Instrumentation finish() &&;

private:
  void addFunction(const UserFunction& function);
  void findStaticLocals(const clang::FunctionDecl& function);

  const Unit& unit_;
  bool sharesBuffers_;
  bool retypesBuffers_;
  std::vector<UserFunction> functions_;
  std::map<const llvm::Value*, const clang::VarDecl*> globals_;
  std::vector<Fault> faults_;
  Instrumentation added_;
};

/// Whether it holds for some node that one of the user's functions evaluates.
bool anyEvaluated(const Instrumenter& instrumenter, llvm::function_ref<bool(Path)> holds);

/// Reports a finding whose message ends with the lane's thread.
void reportIn(emulator::WarpView& warp, unsigned lane, Finding finding);

/// The number that a check gives as a marker's first operand, to tell its sites apart.
inline std::size_t siteOf(const emulator::WarpView& warp, const emulator::Marker& marker) {
  return (*marker.operands.front().values)[std::countr_zero(warp.active())];
}

} // namespace cureduce::checks
