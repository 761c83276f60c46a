// Has the program make the case's tensor maps, textures and surfaces.
#pragma once

#include "reducer/result/repro/draft.h"

namespace cureduce::repro {

/// Puts the driver's form of each of the region's tensor maps into its copy on the host.
void encodeTensorMaps(Draft& draft, const Region& region, const std::string& hostAddress);

bool describesTexture(const Inputs& inputs, const Region& buffer);
/// Makes the buffer's variable hold the handle. The texture's data must be on the GPU.
void createTexture(Draft& draft, std::uint32_t buffer);
/// After the launch, copies the arrays of surfaces back to their data.
void readSurfaces(Draft& draft);

} // namespace cureduce::repro
