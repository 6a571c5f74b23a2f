// Holds a launch against a device's limits, so that a refusal can name its cause.
#pragma once

#include "devices/opencl/loader.h"
#include "devices/traced/driver.h"

namespace ww::opencl {

Result<> check_launch(const Device& device, const KernelCall& call);

}  // namespace ww::opencl
