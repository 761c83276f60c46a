// Turns the lambdas that host code gives to a kernel into structs, so that the host code can go.
#pragma once

#include "frontend/step_zero/prune/survey.h"

namespace cureduce::frontend {

/// The instance of a kernel template that takes a lambda, where `name` means one: by the name of
/// its symbol, or by the bare name of a template that has no other instance. The survey has read
/// the host code.
const clang::FunctionDecl* instanceWithLambda(const Survey& survey, const std::string& name);

/// Adds a struct for each lambda to the end of the program, with the captures as its members in
/// nvcc's order. Returns the kernel's name with those structs. Throws `BadInput` for a lambda that
/// no struct can stand for.
std::string addClosures(Program& program, const Survey& survey, const clang::FunctionDecl& kernel);

} // namespace cureduce::frontend
