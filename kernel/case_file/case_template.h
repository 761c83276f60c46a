// The commented case file that `init` writes.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/signature.h"

namespace cureduce {

/// Gives every parameter a stand-in value, so the file can be read as it is. `source` is the path
/// from the case file's folder.
std::string caseTemplate(const Signature& signature, const std::string& source,
                         const Compile& compile);

/// Whether `text` is such a file, and its launch was never filled in.
bool hasStandInLaunch(std::string_view text, const Launch& launch, const Signature& signature);

} // namespace cureduce
