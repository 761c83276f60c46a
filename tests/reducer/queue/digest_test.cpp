#include "reducer/queue/digest/digest.h"

#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

/// Appended to the page, it leaves what the browser sees in the title.
constexpr const char* probe = R"(<script>
const all = selector => [...document.querySelectorAll(selector)];
document.title = [
  'sections=' + all('section').map(section => section.id),
  'cards=' + all('article').length,
  'rows=' + all('tr[id]').length,
  'injected=' + all('img').length,
  'dangling=' + all('a[href^="#"]').filter(a => !document.getElementById(a.hash.slice(1))).length,
  'files=' + all('a:not([href^="#"])').map(a => a.getAttribute('href')),
  'loaded=' + all('[src], link').length,
  'overflows=' + (document.documentElement.scrollWidth > innerWidth)].join(' ');
</script>)";

class DigestOfEachKind : public testing::Test {
protected:
  DigestOfEachKind() {
    fs::create_directory(playground / "1 #a");
    writeFile(playground / "1 #a/ticket.md", "");
    add("miscompile").ticket = playground / "1 #a";
    add("miscompile").result.standing = Standing::BackAgain;
    add("compiler-crash").finished = since - 1;
    add("miscompile").result.standing = Standing::Fixed;
    add("miscompile").duplicateOf = 1;
    add("undefined");
    add("unsupported");
    add("").state = EntryState::Failed;
    add("rounding");
    add("").state = EntryState::Queued;
    add("unexplained");
  }

  QueueEntry& add(const std::string& verdict) {
    const std::string awkward =
        "<img src=x> & \"it's\" \x01\xff\uFFFE\uFFFF\xed\xa0\x80" + std::string(200, 'w');
    return entries.emplace_back(QueueEntry{.id = std::ssize(entries) + 1,
                                           .casePath = "/inbox/" + awkward,
                                           .label = awkward,
                                           .finished = since,
                                           .state = EntryState::Done,
                                           .result = {.verdict = verdict,
                                                      .message = awkward,
                                                      .explanation = awkward,
                                                      .setup = awkward,
                                                      .reproducer = awkward,
                                                      .traits = {{"operations", awkward}},
                                                      .recheck = awkward}});
  }

  Digest digest() const { return digestOf(entries, since + 60, since); }

  static constexpr std::int64_t since = 1'000'000;
  const Playground playground;
  std::vector<QueueEntry> entries;
};

TEST_F(DigestOfEachKind, CountsOneInEachCategoryAndListsTheGroups) {
  const nlohmann::ordered_json json = jsonOf(digest());
  for (const auto& [category, count] : json["counts"].items())
    EXPECT_EQ(count, 1) << category;
  EXPECT_EQ(json["groups"].size(), 4);
  EXPECT_EQ(json["groups"][0]["entries"].dump(), "[1,5]");
}

TEST_F(DigestOfEachKind, IsWellFormedAsJunit) {
  writeFile(playground / "digest.xml", junitOf(digest()));
  const Invocation counts = playground.shell(R"(python3 -c '
import xml.etree.ElementTree as tree
suite = tree.parse("digest.xml").find("testsuite")
for tag, total in ("testcase", "tests"), ("failure", "failures"), ("error", "errors"), ("skipped", "skipped"):
    print(len(suite.findall(".//" + tag)), suite.get(total))')");
  EXPECT_EQ(counts.out, "11 11\n2 2\n1 1\n5 5\n") << counts.err;
}

TEST_F(DigestOfEachKind, KeepsLargeNumbersWholeAndTextOutOfTheTemplate) {
  entries.front().id = 123'456'789;
  entries.front().label = "{{title}} <b>\xff";
  const std::string page = htmlOf(digest(), playground / ".");
  EXPECT_THAT(page, HasSubstr("id=\"entry-123456789\""));
  EXPECT_THAT(page, HasSubstr("[{{title}} &lt;b&gt;\uFFFD]"));
}

TEST_F(DigestOfEachKind, ShowsAsWrittenInAWideAndANarrowBrowser) {
  writeFile(playground / "digest.html", htmlOf(digest(), playground / ".") + probe);
  for (const int width : {1280, 500}) {
    const Invocation page = playground.shell(fmt::format(
        "chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
        "--user-data-dir=profile --window-size={},900 --dump-dom digest.html | grep '<title>'",
        width));
    EXPECT_THAT(page.out,
                HasSubstr("sections=new,back-again,known,fixed,duplicate,unexplained,user-error,"
                          "unsupported,failed,no-bug,waiting cards=4 rows=7 injected=0 dangling=0 "
                          "files=1%20%23a/ticket.md loaded=0 overflows=false"))
        << width << page.err;
  }
}

} // namespace
} // namespace cureduce
