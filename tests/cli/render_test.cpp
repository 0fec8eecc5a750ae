// The four formats, each read back by another program, and the page in a browser.
#include <fmt/format.h>

#include "tests/support/browser.hpp"
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Render : public Program {
 protected:
  void SetUp() override {
    write_budgets(
        "own.json",
        json{{"cases", "*/libm/cos/f64"}, {"max_ulp", 2}, {"source", hostile}}.dump() +
            R"(, {"cases": "*/libm/exp/f32", "max_ulp": 1}, {"cases": "*/libm/log/f32", "unbounded": true})");
    const std::string cases =
        "'*/libm/exp/f32' '*/libm/cos/f64' '*/libm/log/f32' '*/libm/acos/f32' '*/libm/log2/f32'";
    ASSERT_EQ(ulpgate("run --out old.json --backend host " + cases).status, 0);
    ASSERT_EQ(ulpgate("run --out new.json --budgets own.json " + cases + faulty_kernels()).status, 1);
    json report = json::parse(read_text(folder / "new.json"));
    report["backend"]["device"] = hostile;
    for (json& result : report["cases"]) {
      if (result["status"] == "error") result["reason"] = hostile;
    }
    write("new.json", report.dump());
    ASSERT_EQ(ulpgate("diff old.json new.json --out diff.json").status, 1);
  }

  std::string rendered(const std::string& file, const std::string& format) const {
    const Outcome outcome = ulpgate(fmt::format("render {} --format {} --out rendered", file, format));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_text(folder / "rendered");
  }

  json python(const std::string& expression) const {
    const Outcome outcome = shell(fmt::format(
        "{} -c {}", shell_word(ULPGATE_PYTHON),
        shell_word("import csv, json, xml.etree.ElementTree as xml; print(json.dumps(" + expression + "))")));
    EXPECT_EQ(outcome.err, "");
    return json::parse(outcome.out);
  }

  // Runs the script in the page, and returns what it passes to see().
  json in_a_browser(const std::string& file, const std::string& script) const {
    write("page.html", rendered(file, "html") + R"(<script>
      const seen = [], see = (value) => seen.push(value), all = (query) => [...document.querySelectorAll(query)];
      const shown = () => all('tr[data-item]').filter((row) => !row.hidden).map((row) => row.cells[1].textContent.slice(17));
      const open = (id) => all('tr[data-item]').find((row) => row.textContent.includes(id)).click();
      try {)" + script + R"(} catch (error) { see(String(error)); }
      document.body.textContent = 'SEEN' + JSON.stringify(seen) + 'NEES';</script>)");
    const Outcome outcome = shell(browser_command("page.html"));
    EXPECT_NE(outcome.out, "") << outcome.err;
    return json::parse(outcome.out);
  }

  const std::string hostile =
      "=1+1 </script><img src=x onerror=\"document.title='run'\"> | ]]> [a](b) @team \xef\xbf\xbf\x01\n# "
      "\"q\"";
};

TEST_F(Render, JunitPassesOnlyWhatWasChecked) {
  const std::string outcomes =
      "{c.get('name')[17:]: [e.tag for e in c] for c in xml.parse('rendered').iter('testcase')}";
  rendered("new.json", "junit");
  EXPECT_EQ(python(outcomes),
            json::parse(R"({"cos/f64": ["failure"], "acos/f32": ["error"], "log/f32": ["skipped"],
                                              "log2/f32": ["skipped"], "exp/f32": []})"));
  EXPECT_EQ(python("[xml.parse('rendered').find('testsuite').get(k) for k in ('tests', 'failures', 'errors', "
                   "'skipped')]"),
            (json{"5", "1", "1", "2"}));
  EXPECT_THAT(python("xml.parse('rendered').find('.//failure').text"), HasSubstr(hostile.substr(0, 60)));
  rendered("diff.json", "junit");
  EXPECT_EQ(python(outcomes)["log2/f32"], json{"failure"});
  ASSERT_EQ(shell("sed 's/\"complete\": true/\"complete\": false/' old.json >cut.json").status, 0);
  EXPECT_THAT(rendered("cut.json", "junit"), HasSubstr("errors=\"1\""));
}

TEST_F(Render, CsvHasARowForEachCaseAndNoFormula) {
  const std::string rows =
      "{r['id'][17:]: r for r in csv.DictReader(open('rendered', newline='', encoding='utf-8'))}";
  rendered("new.json", "csv");
  json cases = python(rows);
  EXPECT_EQ(cases.size(), 5);
  EXPECT_EQ(cases["exp/f32"]["budget_share"], cases["exp/f32"]["max_ulp"]);
  EXPECT_EQ(cases["log/f32"]["budget_share"], "");
  EXPECT_THAT(cases["cos/f64"]["budget_source"], testing::StartsWith("'" + hostile.substr(0, 60)));
  rendered("diff.json", "csv");
  EXPECT_EQ(python(rows)["cos/f64"]["change"], "worse");
}

TEST_F(Render, MarkdownHasOnlyWhatFailedOrChanged) {
  for (const char* file : {"new.json", "diff.json"}) {
    const std::string text = rendered(file, "markdown");
    EXPECT_THAT(text, testing::StartsWith("### ❌"));
    EXPECT_THAT(text, HasSubstr("| elementwise/libm/cos/f64 |"));
    EXPECT_THAT(text, Not(HasSubstr("exp/f32")));
    const std::string outside_code = shell("grep -v '^    ' rendered").out;
    for (const char* markup : {"<img", "[a", "@team", "\n# ", "> | ]"})
      EXPECT_THAT(outside_code, Not(HasSubstr(markup)));
  }
  EXPECT_THAT(rendered("old.json", "markdown"), testing::StartsWith("### ✅"));
}

TEST_F(Render, ThePageSortsFiltersAndPlots) {
  EXPECT_EQ(in_a_browser("new.json", R"(
      see(all('h1')[0].textContent);
      all('th').find((th) => th.textContent === 'max ulp').click();
      see(shown().slice(0, 2));
      filter.value = 'log*f32'; filter.dispatchEvent(new Event('input'));
      see(shown().sort());
      all('#outcomes button').find((button) => button.textContent === 'measured 1').click();
      see(shown());
      const opened = all('.detail')[0];
      see(['path.series', 'path.limit', '.histogram rect'].map((query) => !!opened.querySelector(query)));
      see(opened.querySelector('code').textContent.startsWith('ulpgate eval elementwise/libm/cos/f64 '));
      see([opened.textContent.includes('<img src=x'), all('img').length, /NaN/.test(all('path').map((p) => p.getAttribute('d')).join())]);
    )"),
            json::parse(
                R"(["FAIL 2 of 4 cases failed", ["cos/f64", "log/f32"], ["log/f32", "log2/f32"], ["log/f32"],
                            [true, true, true], true, [true, 0, false]])"));
  // A limit in steps, drawn out to the ends of f64.
  EXPECT_EQ(in_a_browser("old.json", R"(
      open('/cos/');
      see(all('path.limit').map((path) => /^[-MVH0-9. ]+$/.test(path.getAttribute('d'))));
    )"),
            json::parse("[[true]]"));
  EXPECT_EQ(in_a_browser("diff.json", R"(
      open('/cos/'); open('/log2/'); open('/exp/');  // beside the first row, which opens by itself
      see(all('.detail').length);
      see(all('.plot').map((plot) => plot.querySelectorAll('path.series.old, path.series.new').length));
      see([all('rect.changed').length > 0, all('#differences')[0].textContent.includes('<img src=x'), all('img').length]);
    )"),
            json::parse("[4, [1, 2, 1, 1], [true, true, 0]]"));
}

}  // namespace
}  // namespace ulpgate::tests
