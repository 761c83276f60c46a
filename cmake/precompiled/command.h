// Headers of the command line, where speed of building matters more than speed of running.
#pragma once

#include "cmake/precompiled/standard.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
