// The promises that a function's attributes make to the compiler.

#include "oracle/reference/checks/accesses.h"
#include "oracle/reference/checks/checks.h"
#include "oracle/reference/checks/source_walk.h"

#include <llvm/IR/IntrinsicsNVPTX.h>

namespace cureduce::checks {
namespace {

/// Whether the object is surely the caller's or a global, and one that can change.
bool isOutside(const llvm::Value& object) {
  if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(&object))
    return !parameter->hasByValAttr() && !parameter->hasStructRetAttr();
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&object);
  return global != nullptr && !global->isConstant();
}

void checkPurity(Instrumenter& instrumenter, const UserFunction& function) {
  const bool isConst = function.declaration.hasAttr<clang::ConstAttr>();
  if (!isConst && !function.declaration.hasAttr<clang::PureAttr>())
    return;
  const auto report = [&](llvm::Instruction& place, std::string_view deed) {
    instrumenter.report(
        place, {.kind = FindingKind::Assumption,
                .wording = fmt::format("`{}` is declared {}, but {} memory that is not its own",
                                       function.declaration.getNameAsString(),
                                       isConst ? "const" : "pure", deed),
                .related = {instrumenter.declarationOf(function.declaration)}});
  };
  for (const MemoryAccess& access : accessesOf(function.ir))
    if ((access.writes || isConst) && isOutside(*access.object()))
      report(access.instruction, access.writes ? "writes" : "reads");
}

void checkLaunchBounds(Instrumenter& instrumenter) {
  using namespace llvm::Intrinsic;
  const auto [ir, declaration] = instrumenter.kernel();
  const std::uint64_t limit = ir.getFnAttributeAsParsedInteger("nvvm.maxntid");
  if (limit == 0)
    return;
  // With it the launch would only fail, and say nothing of where the fault is.
  ir.removeFnAttr("nvvm.maxntid");
  llvm::IRBuilder<> builder(&entryOf(ir));
  llvm::Value* threads = builder.getInt32(1);
  for (const ID size :
       {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y, nvvm_read_ptx_sreg_ntid_z})
    threads = builder.CreateMul(threads, builder.CreateIntrinsic(size, {}));
  const auto wording = [limit](Values values) {
    return fmt::format("the block has {} threads, but __launch_bounds__ allows {}", values[0],
                       limit);
  };
  instrumenter.reportUnless(*builder.GetInsertPoint(),
                            builder.CreateICmpULE(threads, builder.getInt32(limit)),
                            {.kind = FindingKind::Assumption,
                             .wording = wording,
                             .operands = {threads},
                             .location = instrumenter.declarationOf(declaration).location});
}

} // namespace

void checkAttributes(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    checkPurity(instrumenter, function);
  checkLaunchBounds(instrumenter);
}

} // namespace cureduce::checks
