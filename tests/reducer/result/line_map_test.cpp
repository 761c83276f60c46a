#include "kernel/edit/edit.h"
#include "reducer/result/line_map.h"

#include <nlohmann/json.hpp>

namespace cureduce {
namespace {

TEST(LineMap, LeadsToWhereMostOfALineWasWritten) {
  const Case original{Source::verbatim("int x = max(a, b);\n\n*o = x;\n", "user.cu")};
  const Case inlined =
      applyEdit(original, Edit().remove({0, 20}).replace({25, 26}, {Range{8, 17}}));
  ASSERT_THAT(inlined.source.text, testing::HasSubstr("*o = max(a, b);"));

  const nlohmann::json line = nlohmann::json::parse(lineMapOf(inlined.source))["lines"][0];
  EXPECT_EQ(line["file"], "user.cu");
  EXPECT_EQ(line["line"], 1);
  EXPECT_EQ(line["also"][0]["line"], 3);
}

} // namespace
} // namespace cureduce
