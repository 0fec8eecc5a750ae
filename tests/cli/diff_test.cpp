// Diffs, baselines and drafts, end to end, between the host and the planted faults.
#include "harness/changes/counter.hpp"
#include "reports/input_file.hpp"
#include "reports/json.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Diffs : public Program {
 protected:
  void store(const std::string& name, const std::string& arguments) const {
    const Outcome outcome = ulpgate("run --out " + name + " " + arguments);
    ASSERT_LE(outcome.status, 1) << outcome.err;
  }

  const std::string faulty = shell_word(build_folder() / "faulty/host/kernels");
  const std::string some = "'*/libm/exp/f32' '*/libm/sin/f32' '*/libm/cos/f64' '*/libm/mul/f32' ";
};

TEST_F(Diffs, OfTwoReportsSayWhatChangedAndWhere) {
  store("old.json", some + "'*/libm/log2/f32' '*/libm/tan/f32' '*/libm/rcbrt/f32' --backend host");
  store("new.json", some + "'*/libm/log2/f32' '*/libm/tan/f32' '*/libm/sqrt/f32'" + faulty_kernels());
  json cases = diff_of("old.json new.json", 1);
  EXPECT_THAT(last.out, HasSubstr("\nwhat differs\n"));
  EXPECT_EQ(cases.size(), 7);
  EXPECT_EQ(cases["exp/f32"]["change"], "identical");
  EXPECT_EQ(cases["log2/f32"]["change"], "removed");
  EXPECT_EQ(cases["sqrt/f32"]["change"], "added");
  EXPECT_THAT(cases["tan/f32"]["reason"], HasSubstr("crashed"));
  EXPECT_GT(cases["cos/f64"]["new_max_ulp"], 1e8);
  EXPECT_LT(cases["cos/f64"]["old_max_ulp"], 1);
  EXPECT_EQ(cases["sin/f32"]["change"], "worse");
  ASSERT_EQ(cases["sin/f32"]["ranges"].size(), 1);
  EXPECT_EQ(cases["sin/f32"]["ranges"][0]["to"], "-0x1p-126");

  EXPECT_EQ(diff_of("new.json old.json '*/sin/*'", 0)["sin/f32"]["change"], "better");
  diff_of("old.json new.json --fail-on none", 0);
  diff_of("old.json new.json '*/exp/*' '*/sqrt/*'", 0);
  diff_of("old.json new.json '*/exp/*' '*/sqrt/*' --fail-on changed,added", 1);
  diff_of("old.json old.json '*/rcbrt/*'", 3);
  store("seed.json", some + "--backend host --seed 1");
  EXPECT_EQ(diff_of("old.json seed.json '*/exp/*'", 1)["exp/f32"]["change"], "incomparable");
}

TEST_F(Diffs, OfTwoBackendsCountTheInputs) {
  json cases = diff_of("host " + faulty + " " + some, 1);
  EXPECT_EQ(cases["exp/f32"]["inputs"]["changed"], 0);
  const json& inputs = cases["sin/f32"]["inputs"];
  EXPECT_EQ(inputs["compared"], cases["sin/f32"]["new"]["inputs"]);
  EXPECT_EQ(inputs["changed"], 1);
  EXPECT_EQ(inputs["worse"], 1);
  EXPECT_EQ(inputs["worst"][0]["args"], json{"-0x0p+0"});
  EXPECT_EQ(inputs["worst"][0]["new"], (json{{"got", "0x0p+0"}, {"mismatch", "zero_sign"}}));
  EXPECT_EQ(inputs["worst"][0]["expected"], "-0x0p+0");
  EXPECT_EQ(cases["mul/f32"]["inputs"]["worse"], cases["mul/f32"]["new"]["misrounded"]);
}

TEST_F(Diffs, FindOneChangedOutputInAWholeCell) {
  const harness::Backend sound(build_folder() / "backends/host");
  const harness::Backend planted(build_folder() / "faulty/host/kernels");
  const reports::CellGrid& grid = reports::CellGrid::named("f32");
  const reports::Changes worse = harness::ChangeCounter(sound, planted)
                                     .in_cells(suites::case_named("elementwise/libm/sqrt/f32"),
                                               {grid.cell_of(-1), grid.cell_of(0x1p77)});
  EXPECT_EQ(std::tuple(worse.changed, worse.better, worse.worse), std::tuple(1, 0, 1));
  EXPECT_EQ(worse.worst.at(0).args.at(0), "0x1.234568p+77");
  const reports::Changes better =
      harness::ChangeCounter(planted, sound)
          .in_cells(suites::case_named("elementwise/libm/log/f32"), {grid.cell_of(8)});
  EXPECT_EQ(std::tuple(better.changed, better.better, better.worse), std::tuple(1, 1, 0));
  EXPECT_EQ(better.worst.at(0).before.mismatch, "nan");
  const reports::Changes narrow = harness::ChangeCounter(sound, planted)
                                      .in_cells(suites::case_named("elementwise/libm/sub/f16"),
                                                {reports::CellGrid::named("f16").cell_of(8)});
  EXPECT_EQ(std::tuple(narrow.changed, narrow.better, narrow.worse), std::tuple(1, 0, 1));
  EXPECT_THAT(narrow.worst.at(0).args, testing::ElementsAre("0x1.234p+3", "0x1.568p-2"));
  EXPECT_EQ(narrow.worst.at(0).after.got, "0x1.234p+3");
}

TEST_F(Diffs, ABaselineFailsWhatIsWorseOrMissingThoughNoBudgetDoes) {
  write_budgets("none.json", R"({"cases": "*/libm/cos/f64", "unbounded": true})");
  const std::string cases = "'*/libm/cos/f64' '*/libm/exp/f32' '*/libm/log2/f32' --budgets none.json";
  store("old.json", cases + " --backend host");
  EXPECT_EQ(ulpgate("run " + cases + " --baseline old.json --backend host").status, 0);
  const json other_seed = report_of(cases + " --baseline old.json --backend host --seed 7", 0);
  for (const json& result : other_seed["cases"]) EXPECT_EQ(result["baseline"]["change"], "identical");

  EXPECT_EQ(ulpgate("run '*/libm/log2/f32' '*/libm/exp/f32'" + faulty_kernels()).status, 0);
  EXPECT_EQ(report_of(cases + " --baseline old.json" + faulty_kernels(), 1)["summary"]["fail"], 2);
  EXPECT_THAT(last.out, HasSubstr("FAIL elementwise/libm/log2/f32: the baseline ran it"));
  EXPECT_THAT(last.out, HasSubstr("FAIL elementwise/libm/cos/f64: worse than the baseline"));
  EXPECT_EQ(ulpgate("run '*/libm/exp/f32' --baseline old.json" + faulty_kernels()).status, 0);

  ASSERT_EQ(shell("sed s,libm/log2/f32,libm/exp/f32/gone, old.json >renamed.json").status, 0);
  EXPECT_THAT(ulpgate("run '*/libm/exp/f32*' --baseline renamed.json --backend host").out,
              HasSubstr("FAIL elementwise/libm/exp/f32/gone: the baseline ran it"));
  expect_refusal("run '*/libm/tan/f32' --baseline old.json", 2, {"none of the chosen cases"});
  expect_refusal("run --baseline old.json --out ./old.json", 2, {"overwrite the baseline"});
  expect_refusal("run --regressions-only", 2, {"--baseline"});
}

TEST_F(Diffs, ABaselinesWorstInputsAreRetried) {
  // As a larger run might have listed it: the one input at which the planted sqrt is wrong.
  json stored = report_of("'*/libm/sqrt/f32' --backend host", 0);
  stored["effort"] = "full";
  stored["cases"][0]["input_digest"] = "0123456789abcdef";
  stored["cases"][0]["worst"].push_back(
      json::parse(ulpgate("eval elementwise/libm/sqrt/f32 0x1.234568p+77 --json --backend host").out));
  write("old.json", stored.dump());
  EXPECT_EQ(ulpgate("run '*/libm/sqrt/f32' --baseline old.json --backend host").status, 0);
  const json result = report_of("'*/libm/sqrt/f32' --baseline old.json" + faulty_kernels(), 1)["cases"][0];
  EXPECT_EQ(result["baseline"]["retried"][0]["args"], json{"0x1.234568p+77"});
}

TEST_F(Diffs, ASumThatDoesNotRepeatPassesItsOwnBaseline) {
  const std::string run = "ULPGATE_FAULT=shuffled ulpgate run 'reduction/eigen/sum/f32/col/*er' --backend " +
                          shell_word(build_folder() / "selftest/host");
  ASSERT_EQ(shell(run + " --out old.json").status, 0);
  // Without the first case, the planted shuffle gives the second another order.
  const Outcome again = shell(run + " --skip '*/inner' --baseline old.json");
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.out, HasSubstr("against the baseline: 1 changed"));
}

TEST_F(Diffs, ARedTeamCanGateOnRegressionsAndDraftItsFailures) {
  const std::string red = some + "'*/libm/tan/f32' '*/libm/ceil/f32'" + faulty_kernels();
  store("red.json", red);
  store("green.json", some + "--backend host");
  EXPECT_EQ(ulpgate("run --baseline red.json " + red).status, 1);
  EXPECT_EQ(report_of("--baseline red.json --regressions-only " + red, 0)["summary"]["fail"], 4);
  EXPECT_EQ(ulpgate("run --baseline red.json --regressions-only --require '*/tan/*' " + red).status, 1);
  EXPECT_EQ(ulpgate("run --baseline red.json --regressions-only '*/libm/floor/f32' " + red).status, 1);
  EXPECT_EQ(ulpgate("run --baseline red.json --regressions-only '*/libm/tan/f32'" + faulty_kernels()).status,
            1);
  EXPECT_EQ(ulpgate("run --baseline green.json --regressions-only " + some + faulty_kernels()).status, 1);

  const Outcome drafted = ulpgate("draft red.json --out known.json");
  EXPECT_THAT(drafted.err, HasSubstr("not drafted: elementwise/libm/tan/f32"));
  EXPECT_THAT(drafted.err, HasSubstr("not drafted: elementwise/libm/ceil/f32"));
  const json summary = report_of("--budgets known.json " + some + faulty_kernels(), 0)["summary"];
  EXPECT_EQ(summary["known"], 3);
  const json entries = json::parse(ulpgate("draft red.json '*/sin/*'").out)["budgets"];
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0]["range"]["x"], (json{-0x1.fffffffffffffp-127, -0.0}));
  EXPECT_EQ(entries[0]["allow_mismatches"], json{"zero_sign"});
  expect_refusal("draft red.json --out known.json", 2, {"exists"});
}

TEST_F(Diffs, TheFirstReleasesFilesOpenWhole) {
  const std::string fixtures = ULPGATE_SOURCE_DIR "/tests/fixtures/";
  const json stored = json::parse(read_text(fixtures + "report-0.1.0.json"));
  json again = json::parse(reports::json_text(reports::read_report(fixtures + "report-0.1.0.json")));
  again.erase("options");
  EXPECT_EQ(again, stored);

  ASSERT_EQ(shell("cp " + shell_word(fixtures) + "*-0.1.0.json .").status, 0);
  const std::string exact = "'*/libm/sqrt/f32' '*/libm/mul/f32' --budgets budgets-0.1.0.json ";
  report_of(exact + "--baseline report-0.1.0.json --backend host", 0);
  EXPECT_THAT(last.out, HasSubstr("against the baseline: 2 identical"));
  store("new.json", exact + "'*/libm/sin/f32'" + faulty_kernels());
  json cases = diff_of("report-0.1.0.json new.json", 1);
  EXPECT_EQ(cases["sqrt/f32"]["change"], "identical");
  EXPECT_EQ(cases["mul/f32"]["change"], "worse");
  EXPECT_THAT(cases["sin/f32"]["reason"], HasSubstr("0 became 1 for x in (-2^-126, -0]"));
  EXPECT_THAT(ulpgate("render report-0.1.0.json --format markdown").out, HasSubstr("1 of 4 cases failed"));
}

TEST_F(Diffs, ABadReportIsRefusedWithItsCause) {
  const json good = report_of("'*/libm/exp/f32' --backend host", 0);
  const auto edited = [&](const char* pointer, const json& value) {
    json report = good;
    report[json::json_pointer(pointer)] = value;
    return report.dump();
  };
  json lossy = good;
  lossy["cases"][0].erase("max_ulp");
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {good.dump().substr(0, 900), "truncated"},
           {"", "empty"},
           {R"({"testsuites": []})", "not a ulpgate report"},
           {std::string(100000, '['), "nested"},
           {edited("/schema", "ulpgate.report/2"), "newer"},
           {lossy.dump(), "item 1: key 'max_ulp' is missing"},
           {edited("/cases/0/inputs", -1), "key 'inputs'"},
           {edited("/cases/0/cells/digests", "00"), "key 'cells'"},
           {edited("/cases/1", good["cases"][0]), "twice"}}) {
    write("bad.json", text);
    for (const char* command :
         {"diff report.json bad.json", "run --baseline bad.json", "render bad.json --format csv"})
      expect_refusal(command, 2, {"bad.json", cause});
  }
  write("cut.json", edited("/complete", false));
  expect_refusal("run --baseline cut.json", 2, {"interrupted"});
  diff_of("report.json cut.json", 1);
  expect_refusal("diff report.json host", 2, {"two reports or two backends"});
  expect_refusal("diff report.json report.json '*/epx/*'", 2, {"nearest: elementwise/libm/exp/f32"});

  for (const char* pointer : {"/news", "/backend/news", "/cases/0/news", "/cases/0/budget/news"}) {
    write("later.json", "\xef\xbb\xbf" + edited(pointer, {1, 2}) + "\r\n");
    EXPECT_EQ(diff_of("report.json later.json", 0)["exp/f32"]["change"], "identical");
  }
}

}  // namespace
}  // namespace ulpgate::tests
