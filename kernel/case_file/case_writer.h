// A case as the files that `CaseFile` reads back.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/signature.h"
#include "support/files.h"

namespace cureduce {

/// `kernel.cu` or `kernel.ptx`, `case.toml`, and a data file for each buffer that is too long to be
/// written out.
Files filesOf(const Case& kernelCase, const Signature& signature);

/// The text of the source among such files.
const std::string& sourceIn(const Files& files);

} // namespace cureduce
