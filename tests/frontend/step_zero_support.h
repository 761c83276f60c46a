// Runs step zero on files that a test writes.
#pragma once

#include "frontend/step_zero/step_zero.h"
#include "tests/frontend/support.h"

namespace cureduce {

class StepZeroTest : public testing::Test {
protected:
  fs::path write(const fs::path& name, std::string_view content) const {
    fs::create_directories((folder() / name).parent_path());
    writeFile(folder() / name, content);
    return folder() / name;
  }

  Case run(const std::string& text, const Case& outline) const {
    return stepZero(sharedFrontend(), write("main.cu", text), outline);
  }
  Case run(const std::string& text, const std::string& kernel = "",
           const std::vector<std::string>& flags = {}) const {
    return run(text, caseOf("", kernel, flags));
  }

  std::string textOf(const std::string& text, const std::string& kernel = "",
                     const std::vector<std::string>& flags = {}) const {
    return run(text, kernel, flags).source.text;
  }

  std::string refusal(const std::string& text, const std::string& kernel = "") const {
    return refusalOf([&] { run(text, kernel); });
  }

  fs::path folder() const { return fs::canonical(folder_.path()); }

private:
  TemporaryFolder folder_;
};

} // namespace cureduce
