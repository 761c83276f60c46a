// Compares a launch with its second opinion inside the program, so that no data leaves the GPU.
// Both builds run on copies of the arrays, and the program's own memory stays as it is.
#pragma once

#include "capture/inject/comparison_plan.h"
#include "capture/inject/device.h"

namespace cureduce::capture {

/// Returns the driver's result, or `takesTooLong`. The device must be idle.
int compareBuilds(const PendingLaunch& launch, const ComparisonPlan& plan, double seconds,
                  double& divergence);

} // namespace cureduce::capture
