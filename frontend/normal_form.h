// A source as it reads without the names that its author chose.
#pragma once

#include "frontend/frontend.h"

namespace cureduce {

/// What stands for each name that the source declares, before its number.
inline constexpr char ownNameMark = '@';

/// The tokens of the source and then of the kernel's name, one on each line. Two cases have the
/// same normal form only where their sources differ in nothing but layout and their own names.
std::string normalFormOf(Frontend& frontend, const Case& kernelCase);

} // namespace cureduce
