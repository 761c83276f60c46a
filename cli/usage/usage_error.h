// A mistake on the command line, in the user's terms.
#pragma once

#include "support/error.h"

#include <CLI/CLI.hpp>

namespace cureduce::cli {

/// For the line on which `program` has just failed with `error`.
Error usageError(const CLI::App& program, const CLI::ParseError& error);

} // namespace cureduce::cli
