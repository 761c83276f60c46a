// The trial of a planted fault: the reference runs a correct kernel and its faulty twin.
#pragma once

#include "tests/helpers/lawful/campaign.h"

namespace cureduce::planted {

/// The correct kernel must have no finding, and its twin the one that the loss brings about. A
/// twin whose loss is harmless must also give the right values in several orders of threads. The
/// verdict is `undefined` for a finding, `order-dependent` for the warning of a missing fence, and
/// `agrees` for a harmless loss.
lawful::TrialResult checkPlantedFault(lawful::Device& device, std::uint64_t seed);

} // namespace cureduce::planted
