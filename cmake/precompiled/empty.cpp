// CMake needs a source file for a target that only builds a precompiled header.
