// A case as the files that `CaseFile` reads back.
#pragma once

#include "kernel/case.h"
#include "kernel/files.h"
#include "kernel/signature.h"

namespace cureduce {

/// `kernel.cu`, `case.toml`, and a data file for each buffer that is too long to be written out.
Files filesOf(const Case& kernelCase, const Signature& signature);

} // namespace cureduce
