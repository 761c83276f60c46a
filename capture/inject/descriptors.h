// Shows cureduce the program's tensor maps, textures and surfaces as plain data, in place of the
// driver's opaque forms.
#pragma once

#include "capture/inject/calls.h"
#include "capture/inject/protocol.h"

namespace cureduce::capture {

/// After a call that has made or changed a tensor map.
void followTensorMaps(nvidia::Role role, const void* arguments);
/// Puts a `TensorMap` in place of each known map among these bytes, which lie at `start`.
void describeTensorMapsIn(std::span<std::byte> bytes, Address start);

/// For an address that `isMadeUp`: a texture's description, or the texels of an array. It is empty
/// where a case cannot describe the texture.
Stretch madeUpStretchAt(Address address);
/// Reads the whole of such a stretch. Returns the driver's result.
int readMadeUp(Address address, std::span<std::byte> bytes);

} // namespace cureduce::capture
