// Files as one zip archive.
#pragma once

#include "kernel/case_file/case_writer.h"

namespace cureduce {

/// The same files give the same bytes: it holds no owner, and no time but a fixed one.
std::string zipOf(const Files& files);

} // namespace cureduce
