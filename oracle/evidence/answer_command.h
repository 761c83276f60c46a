// Asks the user's `expected_command` for the answer to some inputs.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/inputs.h"
#include "support/answer.h"

namespace cureduce {

struct AnswerFile {
  /// In the buffer's own type.
  Blob content;
  /// Of an .npy file with rows; else 0.
  std::uint64_t rowLength = 0;
};

/// By the names of the buffers.
using AnswerFiles = std::map<std::string, AnswerFile>;

/// It refuses where the command fails, or writes what fits no buffer.
Answer<AnswerFiles> runAnswerCommand(const Oracle& oracle, const Inputs& inputs);

} // namespace cureduce
