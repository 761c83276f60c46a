// Reads the tables of a case file that need no types.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case_file/toml_entry.h"

namespace cureduce {

/// Of the whole file, or of one of the tables below.
void checkKeys(const Entry& table);

/// Rejects a launch that no CUDA device takes.
Launch readLaunch(const Entry& table);
ByteRanges readByteRanges(const Entry& list);
/// `compile` tells the language.
void readCompile(const Entry& table, Compile& compile);
/// Without `expected`, and with `outputs` as they are written.
Oracle readOracle(const Entry& table, const Compile& compile);

/// The names that case files use.
const std::string& nameOf(Compiler compiler);
const std::string& nameOf(Oracle::Kind kind);

} // namespace cureduce
