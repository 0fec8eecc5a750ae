// The HTML page as its reader uses it: what its plots and commands say of a row, its address, and its layout.
#include "reports/cells.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// The page is in a frame, which a script can load again and give any width.
constexpr const char* page_driver = R"(<body><script>
  const seen = {};
  let frame, page;
  async function load(hash = '', width = 1280) {
    frame?.remove();
    frame = Object.assign(document.createElement('iframe'), {src: 'page.html' + hash, width, height: 400});
    await new Promise((done) => { frame.onload = done; document.body.append(frame); });
    page = frame.contentWindow;
  }
  const pause = () => new Promise((done) => setTimeout(done, 50));
  const all = (query, within = page.document) => [...within.querySelectorAll(query)];
  const texts = (query, within) => all(query, within).map((node) => node.textContent);
  const shown = () => all('tr[data-item]').filter((row) => row.offsetHeight);
  const idOf = (row) => row.cells[1].textContent.split('/').slice(2).join('/');
  const row = (id) => all('tr[data-item]').find((each) => idOf(each) === id);
  const opened = () => all('.detail').filter((each) => each.offsetHeight).map((each) => idOf(each.previousElementSibling));
  function open(id) {
    if (row(id).ariaExpanded !== 'true') row(id).click();
    return row(id).nextElementSibling;
  }
  function type(text) {
    all('#filter')[0].value = text;
    all('#filter')[0].dispatchEvent(new Event('input'));
  }
  // The heights of the level pieces of a path, by where they end.
  const pieces = (path) => new Map([...path.getAttribute('d').matchAll(/V([^VHM]+)H([^VHM]+)/g)].map((m) => [m[2], -m[1]]));
  function crosses(plot) {
    const errors = pieces(all('path.series', plot).pop());
    return [...pieces(all('path.limit', plot)[0])].some(([end, limit]) => errors.get(end) > limit + 0.05);
  }
  const evals = (detail) => texts('code', detail).filter((text) => text.includes(' eval ')).map((text) => text.split(' ')[3]);
)";

class Page : public Program {
 protected:
  void SetUp() override {
    write_budgets("own.json", R"(
        {"cases": ["*/libm/exp/f32", "*/libm/log/f32", "*/libm/cos/f32"], "max_steps": 1},
        {"cases": "*/libm/atan2/f32", "range": {"y": [1, 2]}, "max_ulp": 9},
        {"cases": "*/libm/sin/f32", "max_ulp": 2},
        {"cases": "*/libm/sin/f32", "range": {"x": [1024, 2048]}, "max_ulp": 0.01},
        {"cases": "*/libm/sin/f32", "range": {"x": [1024, 2048]}, "max_ulp": 1, "known_failure": "<b>a defect</b>"})");
    report = report_of(
        "--backend host --budgets own.json '*/libm/exp/f32' '*/libm/log/f32' '*/libm/cos/f32' "
        "'*/libm/sin/f32' "
        "'*/libm/atan2/f32' '*/intrinsic/add/f32/rz'",
        0);
  }

  json& result(const std::string& name) {
    for (json& each : report["cases"]) {
      if (each["id"].get<std::string>().ends_with('/' + name)) return each;
    }
    throw std::out_of_range(name);
  }

  // As a search would: the input is in the figures and the list, and in no cell or band.
  void add_find(const std::string& name, const std::string& x, double ulp, int steps, const char* verdict) {
    json& found = result(name);
    found["worst"].insert(found["worst"].begin(),
                          json{{"args", {x}}, {"ulp", ulp}, {"steps", steps}, {"verdict", verdict}});
    found["max_ulp"] = ulp;
    found["max_steps"] = steps;
    if (verdict == std::string("fail")) found.update({{"status", "fail"}, {"failed", 1}});
  }

  // Returns what the script puts in `seen`.
  json seen_in(const json& document, const std::string& script) const {
    write("shown.json", document.dump());
    EXPECT_EQ(ulpgate("render shown.json --format html --out page.html").err, "");
    write("driver.html", page_driver + ("(async () => { try { await load();" + script) + R"(
        } catch (error) { seen.error = String(error); }
        document.body.textContent = 'SEEN' + JSON.stringify(seen) + 'NEES'; })();
        </script>)");
    const Outcome outcome = shell(browser_command("driver.html"));
    const json seen = json::parse(outcome.out);
    EXPECT_FALSE(seen.contains("error")) << seen;
    return seen;
  }

  json report;
};

TEST_F(Page, PlotsAndSharesAgreeWithTheirRows) {
  add_find("exp/f32", "0x1.8p+1", 7.1, 7, "fail");
  // One step that crosses a power of two.
  add_find("log/f32", "0x1.8p+2", 2.25, 1, "within");
  // A huge error in ulp beside a zero, which is small in the limit's own measure.
  add_find("cos/f32", "0x1.921fb6p+0", 1e6, 1000000, "within");
  result("cos/f32").update({{"max_nearby_ulp", 1}, {"budget", {{"max_nearby_ulp", 4}}}});
  report["cases"].push_back(
      json::parse(R"({"id": "convolution/eigen/convolve/f32", "status": "known", "inputs": 9,
      "max_ulp": 1, "known": 5, "mismatches": {"unwritten": 5}, "tensor": {"covered": 1, "bound_share": 0.7}})"));
  json seen = seen_in(report, R"(
      for (const id of ['exp/f32', 'log/f32', 'sin/f32', 'add/f32/rz', 'cos/f32']) {
        const plot = all('.plot', open(id))[0];
        seen[id] = [crosses(plot), all('rect.over', plot).length > 0];
      }
      seen.peak = texts('rect.hover', open('exp/f32')).find((text) => text.startsWith('x in [2, 4)'));
      seen.directed = [...new Set(texts('rect.hover', open('add/f32/rz')).flatMap((text) => text.match(/limit .*/) ?? []))];
      seen.measures = all('.plot', open('cos/f32')).map((plot) => [texts('h3', plot)[0], all('path.limit', plot).length]);
      seen.tensor = open('convolve/f32').textContent;
      all('th').find((th) => th.textContent === 'share of budget').click();
      seen.shares = shown().filter((each) => idOf(each) !== 'atan2/f32').map((each) => [idOf(each), texts('.share', each)[0]]);
  )");
  for (const char* over : {"exp/f32", "sin/f32"}) EXPECT_EQ(seen[over], (json{true, true})) << over;
  for (const char* within : {"log/f32", "add/f32/rz", "cos/f32"})
    EXPECT_EQ(seen[within], (json{false, false})) << within;
  EXPECT_EQ(seen["peak"], "x in [2, 4)\n7.1, limit 1.5");
  EXPECT_EQ(seen["directed"], json::array({"limit 1"}));
  EXPECT_EQ(seen["measures"],
            json::parse(R"([["Largest error in ulp nearby, by x", 1], ["Largest error in ulp, by x", 0]])"));
  EXPECT_THAT(seen["tensor"].get<std::string>(),
              testing::AllOf(HasSubstr("5 unwritten mismatches"), testing::Not(HasSubstr("70%"))));
  EXPECT_EQ(seen["shares"][1][0], "sin/f32");
  seen["shares"].erase(1);
  EXPECT_EQ(seen["shares"],
            json::parse(R"([["convolve/f32", "over"], ["exp/f32", "473.3%"], ["log/f32", "100.0%"],
                                            ["cos/f32", "25.0%"], ["add/f32/rz", "all correct"]])"));
}

TEST_F(Page, AFailureBesideAnUnboundedRegionShowsItsOwnLimit) {
  add_find("exp/f32", "0x1.2p+1", 7.1, 7, "fail");
  result("exp/f32")["regions"] = json::parse(R"([{"budget": {"max_ulp": 4}},
                                                 {"budget": {"range": {"x": [2.5, 9]}, "unbounded": true}}])");
  const json seen = seen_in(report, R"(
      const [limit] = pieces(all('path.own-limit', open('exp/f32'))[0]).values();
      seen.heights = [-all('circle.over')[0].cy.baseVal.value, limit, Math.max(...pieces(all('path.limit')[0]).values())];
  )");
  EXPECT_GT(seen["heights"][0], seen["heights"][1]);
  EXPECT_EQ(seen["heights"][1], seen["heights"][2]);
}

TEST_F(Page, CasesThatReachTheSameStepsAreSortedByTheRoomLeft) {
  add_find("exp/f32", "0x1.8p+1", 0.9, 1, "within");
  add_find("log/f32", "0x1.8p+1", 0.6, 1, "within");
  add_find("cos/f32", "0x1.8p+1", 1.2, 1, "within");
  const json seen = seen_in(report, R"(
      all('th').find((th) => th.textContent === 'share of budget').click();
      seen.order = shown().filter((each) => /^(exp|log|cos)/.test(idOf(each))).map((each) => texts('.share', each)[0]);
  )");
  EXPECT_EQ(seen["order"], (json{"80.0%", "60.0%", "40.0%"}));
}

TEST_F(Page, AKnownCaseIsReproducedByItsKnownFailure) {
  add_find("sin/f32", "0x1.8p+1", 1.9, 2, "within");
  json igamma = result("atan2/f32");
  igamma["id"] = "special/eigen/igamma/f32";
  report["cases"].push_back(igamma);
  const json seen = seen_in(report, R"(
      const known = open('sin/f32');
      seen.inputs = evals(known);
      seen.text = [known.textContent.includes('<b>a defect</b>'), texts('b', known)];
      seen.plots = texts('.plot h3', open('igamma/f32')).slice(-2);
      seen.names = [/a = \S+ .*x = /.test(texts('.values', open('igamma/f32'))[0]),
                    open('igamma/f32').textContent.includes('9 ulp for x in [1, 2]')];
      seen.words = ['known', 'measured', 'steps'].map((word) => texts('#words dt').includes(word));
      seen.unexplained = all('#cases > thead .number, tr[data-item] > :first-child').filter((cell) => !cell.title).length;
      for (const [name, writeText] of [['copied', async (text) => { seen.clipboard = text; }], ['refused', () => Promise.reject()]]) {
        Object.defineProperty(page.navigator, 'clipboard', {value: {writeText}, configurable: true});
        all('.command button', known)[0].click();
        await pause();
        seen[name] = texts('.command button', known)[0];
      }
  )");
  ASSERT_EQ(seen["inputs"].size(), 1);
  const std::string input = seen["inputs"][0];
  EXPECT_THAT(std::stod(input), testing::AllOf(testing::Ge(1024), testing::Le(2048)));
  EXPECT_EQ(seen["text"], json::parse(R"([true, ["known: "]])"));
  EXPECT_EQ(seen["plots"], (json{"Largest error in ulp, by a", "Largest error in ulp, by x"}));
  EXPECT_EQ(seen["names"], (json{true, true}));
  EXPECT_EQ(seen["words"], (json{true, true, true}));
  EXPECT_EQ(seen["unexplained"], 0);
  EXPECT_EQ(seen["copied"], "Copied");
  EXPECT_EQ(seen["refused"], "Press Ctrl+C");
  EXPECT_THAT(seen["clipboard"].get<std::string>(), HasSubstr("eval elementwise/libm/sin/f32 " + input));
}

TEST_F(Page, AChangedCaseIsReproducedByAnInputThatChanged) {
  write("old.json", report.dump());
  ASSERT_EQ(ulpgate("diff old.json old.json --out diff.json").status, 0);
  json diff = json::parse(read_text(folder / "diff.json"));
  const auto changed = [](const char* x, const char* change) {
    return json{{"args", {x}}, {"change", change}, {"old", {{"ulp", 1}}}, {"new", {{"ulp", 2}}}};
  };
  const json side_by_side{
      {"worst", {changed("0x1p+0", "worse"), changed("0x1.8p+2", "worse"), changed("0x1p+5", "better")}}};
  for (json& each : diff["cases"]) {
    const std::string id = each["id"];
    each["old"] = each["new"];
    if (id.ends_with("exp/f32"))
      each.update({{"change", "worse"},
                   {"cell", reports::CellGrid::named("f32").cell_of(4)},
                   {"inputs", side_by_side}});
    if (id.ends_with("log/f32")) each.update({{"change", "better"}, {"inputs", side_by_side}});
    // Two stored reports. In both, the largest error is at an input that did not change.
    if (id.ends_with("cos/f32") || id.ends_with("sin/f32")) {
      each["change"] = "worse";
      for (const char* side : {"old", "new"})
        each[side]["worst"] = json::parse(R"([{"args": ["0x1p+9"], "ulp": 9, "verdict": "within"}])");
    }
    if (id.ends_with("cos/f32")) each["new"]["worst"].push_back({{"args", {"0x1p-1"}}, {"ulp", 3}});
  }
  EXPECT_EQ(
      seen_in(diff, "for (const id of ['exp', 'log', 'cos', 'sin']) seen[id] = evals(open(id + '/f32'));"),
      json::parse(R"({"exp": ["0x1.8p+2"], "log": ["0x1p+5"], "cos": ["0x1p-1"], "sin": []})"));
}

TEST_F(Page, TheAddressTheFilterAndTheLayout) {
  result("sin/f32")["reason"] = std::string(200, 'w');
  result("cos/f32")["id"] = "check/cuda/a_name_with_%_and a space_that_is_longer_than_a_phone_is_wide/f32";
  const json seen = seen_in(report, R"(
      seen.filters = ['f32 exp', 'exp f32', 'LIBM/*n/f32', 'exp (', 'rz add'].map((text) => (type(text), shown().map(idOf)));
      type('');
      const odd = all('tr[data-item]').map(idOf).find((id) => id.includes('%'));
      open('log/f32');
      open(odd);
      await load(page.location.hash);
      seen.reloaded = opened().join() === odd;
      type('sin');
      page.location.hash = '#elementwise/libm/exp/f32';
      await pause();
      seen.linked = [shown().includes(row('exp/f32')), opened().includes('exp/f32')];

      for (const width of [390, 1280]) {
        await load('', width);
        shown().map(idOf).forEach(open);
        const root = page.document.documentElement;
        const rows = shown();
        rows.at(-1).focus();
        const covered = rows.slice(0, -1).filter(() => {
          page.document.activeElement.dispatchEvent(new page.KeyboardEvent('keydown', {key: 'ArrowUp'}));
          const box = page.document.activeElement.getBoundingClientRect();
          return !page.document.activeElement.contains(page.document.elementFromPoint(box.left + 20, box.top + 4));
        });
        const why = all('.why', row('sin/f32'))[0];
        seen[width] = {overflow: root.scrollWidth - root.clientWidth, covered: covered.length,
          reached: page.document.activeElement === rows[0],
          reason: why.offsetWidth > width / 2 && why.scrollWidth <= why.clientWidth && why.scrollHeight <= why.clientHeight,
          scaled: all('svg').some((each) => Math.abs(each.getBoundingClientRect().width - each.viewBox.baseVal.width) > 20)};
      }
  )");
  EXPECT_EQ(seen["filters"], json::parse(R"([["exp/f32"], ["exp/f32"], ["sin/f32"], [], ["add/f32/rz"]])"));
  EXPECT_EQ(seen["reloaded"], true);
  EXPECT_EQ(seen["linked"], (json{true, true}));
  for (const char* width : {"390", "1280"}) {
    EXPECT_EQ(
        seen[width],
        json::parse(R"({"overflow": 0, "covered": 0, "reached": true, "reason": true, "scaled": false})"))
        << width;
  }
}

}  // namespace
}  // namespace ulpgate::tests
