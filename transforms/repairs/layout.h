// Adds statements in the layout of the code around them, since the kernel's author reads a repair.
#pragma once

#include "transforms/rewrite/code.h"

namespace cureduce::transforms::repairs {

/// What goes between statements that are added beside this one: a new line with its indentation,
/// or a space where it shares its line.
std::string separatorAt(const Syntax& syntax, const clang::Stmt& statement);

/// Both add braces where the statement does not stand in a block. A line end in `statements`
/// separates two of them.
void addBefore(const Syntax& syntax, const clang::Stmt& statement, std::string_view statements,
               Edit& edit);
void addAfter(const Syntax& syntax, const clang::Stmt& statement, std::string_view statements,
              Edit& edit);

} // namespace cureduce::transforms::repairs
