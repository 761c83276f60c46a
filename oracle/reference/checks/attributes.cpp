// The promises that the kernel's attributes make to the compiler.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/IR/IntrinsicsNVPTX.h>

namespace cureduce::checks {
namespace {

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

/// Clang leaves `__cluster_dims__` out of PTX, and the emulator must see it to refuse the kernel.
void declareClusters(Instrumenter& instrumenter) {
  const auto [ir, declaration] = instrumenter.kernel();
  const auto* cluster = declaration.getAttr<clang::CUDAClusterDimsAttr>();
  if (cluster == nullptr)
    return;
  std::vector<std::uint64_t> sizes;
  for (const clang::Expr* size : {cluster->getX(), cluster->getY(), cluster->getZ()})
    if (size != nullptr)
      sizes.push_back(size->EvaluateKnownConstInt(instrumenter.ast()).getZExtValue());
  ir.addFnAttr("nvvm.cluster_dim", fmt::to_string(fmt::join(sizes, ",")));
}

} // namespace

void checkAttributes(Instrumenter& instrumenter) {
  checkLaunchBounds(instrumenter);
  declareClusters(instrumenter);
}

} // namespace cureduce::checks
