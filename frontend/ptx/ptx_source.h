// A source in PTX: its step zero, and the signature of its kernel.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/signature.h"
#include "ptx/listing.h"
#include "support/files.h"

namespace cureduce {

/// Gives the case its source, with one statement on each line, and with no comment and no folder of
/// the user's. It also names the kernel, and the architecture if the outline names none. Throws
/// `ptx::Unreadable`, and `BadInput` where there is no such kernel.
Case stepZeroOfPtx(const fs::path& sourcePath, Case outline);

/// The one of this name, or the only one. Throws `BadInput`.
const ptx::Item& kernelAmong(const std::vector<ptx::Item>& items, const std::string& name);

/// PTX does not say which parameters are pointers or floats, so the case's arguments decide that.
/// A parameter `NAME_param_N` is called `argN`.
Signature signatureOfPtx(const std::vector<ptx::Item>& items, const Case& kernelCase);
std::string nameOfParameter(std::string_view symbol);

} // namespace cureduce
