#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(Sequencing, FindsAChangeBesideAnotherUse) {
  expectFinding(Unsequenced, "`n` is changed", "*out = n++ + n++;");
  expectFinding(Unsequenced, "`n`", "*out = n * (n = 2);");
  expectFinding(Unsequenced, "`n`", "*out = max(n++, n);");
  expectFinding(Unsequenced, "`p`", "int* p = out; n = *p++ - *p;");
}

TEST(Sequencing, ComparesAddressesAtRunTime) {
  const std::string source = "out[2] = out[0]++ + out[n];";
  expectFinding(Unsequenced, "", source, {0});
  expectAccepted(source, {1});
}

TEST(Sequencing, CountsOnlyOperandsThatRun) {
  const std::string source = "int i = 0; *out = (n && i++) + i;";
  expectFinding(Unsequenced, "`i`", source, {1});
  expectAccepted(source, {0});
  expectAccepted("for (int c = 0; c < 2; ++c) *out = (c ? n++ : 0) + (c ? 0 : n++);");
}

TEST(Sequencing, FollowsTheStandardInUse) {
  expectAccepted("out[n] = n++;");
  expectFinding(Unsequenced, "`n`", "out[n] = n++;", {.flags = {"-std=c++14"}});
}

TEST(Sequencing, AcceptsWhatIsOrderedOrApart) {
  expectAccepted("int a[2] = {n++, n++}; *out = (n++, n) + a[0]; *out = n++ && n++;");
  expectAccepted("struct { int a : 4, b : 4; } s = {}; *out = s.a++ + s.b++;");
}

} // namespace
} // namespace cureduce
