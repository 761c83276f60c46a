// Completion of commands, options and their values. Each shell's script only asks the program.
#pragma once

#include "cli/usage/outline.h"

#include <map>

namespace cureduce::cli {

/// By the name of the shell.
extern const std::map<std::string, std::string_view> completionScripts;

/// What may stand for the last of the words after `cureduce`. The first line says which paths may:
/// `none`, `files` or `folders`. Each other line has a word, a tab and the word's meaning.
std::string offersFor(const Outline& program, std::vector<std::string> words);

} // namespace cureduce::cli
