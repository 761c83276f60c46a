// Headers of the command line.
#pragma once

#include "cmake/precompiled/standard.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
