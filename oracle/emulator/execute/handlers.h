// One function for each opcode. It runs an instruction for the machine's running lanes, and gives
// the next one, which may be of other lanes; null ends the warp's turn.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

using Handler = const Instruction*(Machine& machine, const Instruction& instruction);

class Handlers {
public:
  Handler*& operator[](Opcode opcode) { return table_[static_cast<std::size_t>(opcode)]; }
  Handler* operator[](Opcode opcode) const { return table_[static_cast<std::size_t>(opcode)]; }

private:
  std::array<Handler*, static_cast<std::size_t>(Opcode::Label)> table_{};
};

// Each file of this folder enters its own, which suit the machine's options and observers.
void addComputations(Handlers& handlers, const Machine& machine);
void addFrameAccesses(Handlers& handlers, const Machine& machine);
void addBranches(Handlers& handlers, const Machine& machine);
void addCalls(Handlers& handlers);
void addSpecials(Handlers& handlers);
void addAccesses(Handlers& handlers);
void addAtomics(Handlers& handlers);
void addAsyncCopies(Handlers& handlers);
void addMatrixAccesses(Handlers& handlers);
void addBarriers(Handlers& handlers);
void addCollectives(Handlers& handlers);
void addMarkers(Handlers& handlers);
void addTextures(Handlers& handlers);
// So does each file of async/.
void addPhases(Handlers& handlers);
void addClusters(Handlers& handlers);
void addBulkCopies(Handlers& handlers);
void addTensorMaps(Handlers& handlers);
void addProducts(Handlers& handlers);

} // namespace cureduce::emulator
