#include "oracle/emulator/code/specials.h"

#include <llvm/ADT/StringSwitch.h>

namespace cureduce::emulator {

std::optional<SpecialRegister> specialRegisterNamed(std::string_view name) {
  using enum SpecialRegister;
  const auto [stem, axis] = llvm::StringRef(name).split('.');
  const auto special = llvm::StringSwitch<std::optional<SpecialRegister>>(stem)
                           .Case("%tid", Thread)
                           .Case("%ntid", BlockSize)
                           .Case("%ctaid", Block)
                           .Case("%nctaid", GridSize)
                           .Case("%cluster_ctaid", BlockInCluster)
                           .Case("%cluster_nctaid", ClusterSize)
                           .Case("%clusterid", Cluster)
                           .Case("%nclusterid", Clusters)
                           .Case("%cluster_ctarank", RankInCluster)
                           .Case("%cluster_nctarank", BlocksInCluster)
                           .Case("%is_explicit_cluster", HasClusters)
                           .Case("%laneid", Lane)
                           .Case("%lanemask_eq", LanesEqual)
                           .Case("%lanemask_lt", LanesBelow)
                           .Case("%lanemask_le", LanesUpTo)
                           .Case("%lanemask_gt", LanesAbove)
                           .Case("%lanemask_ge", LanesFrom)
                           .Case("%dynamic_smem_size", DynamicSharedSize)
                           .Case("%reserved_smem_offset_1", ReservedShared)
                           .Case("%envreg1", WorkspaceHigh)
                           .Case("%envreg2", WorkspaceLow)
                           .Case("%warpid", Warp)
                           .Cases({"%smid", "%gridid"}, Processor)
                           .Cases({"%nsmid", "%nwarpid"}, Capacity)
                           .Cases({"%clock", "%globaltimer_lo"}, Clock32)
                           .Cases({"%clock64", "%globaltimer"}, Clock64)
                           .Default(std::nullopt);
  if (!special || *special >= Lane)
    return axis.empty() ? special : std::nullopt;
  if (axis != "x" && axis != "y" && axis != "z")
    return std::nullopt;
  return SpecialRegister(static_cast<int>(*special) + (axis[0] - 'x'));
}

} // namespace cureduce::emulator
