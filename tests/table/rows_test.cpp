// The rows of `ulpgate table`, from reports that are made up here.
#include <gmock/gmock.h>

#include <set>

#include "reports/table/formats.hpp"
#include "suites/catalogue.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports::table {
namespace {

using budgets::Entry;
using budgets::Range;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Entry entry_with(Limit limit, std::vector<Range> ranges = {}) {
  Entry entry;
  entry.limit = limit;
  entry.ranges = std::move(ranges);
  entry.source = "a manual";
  return entry;
}

Sample sample_at(const std::string& x, double ulp, std::uint64_t steps, double absolute) {
  Sample sample;
  sample.args = sample.eval_args = {x};
  sample.verdict = "within";
  sample.ulp = ulp;
  sample.steps = steps;
  sample.absolute = absolute;
  return sample;
}

// The worst input in ulp is not the worst in steps, nor in absolute error.
Figures usual_figures() {
  Figures figures;
  figures.inputs = 1000;
  figures.max_ulp = 2.25;
  figures.max_steps = 2;
  figures.max_abs = 3e-7;
  figures.worst = {sample_at("0x1p+0", 2.25, 1, 1e-9), sample_at("0x1p+1", 1.75, 2, 2e-9),
                   sample_at("0x1p+2", 1.25, 1, 3e-7)};
  return figures;
}

CaseResult case_with(Limit limit, const std::string& id = "elementwise/libm/exp/f32") {
  CaseResult result;
  result.id = id;
  result.status = Status::pass;
  result.exhaustive = true;
  result.figures = usual_figures();
  result.budget = entry_with(limit);
  return result;
}

CaseResult case_in_regions(const std::vector<Entry>& entries) {
  CaseResult result = case_with({});
  for (const Entry& entry : entries) result.regions.push_back({entry, std::nullopt, usual_figures()});
  return result;
}

Report report_with(std::vector<CaseResult> cases, const std::string& platform = "cuda") {
  Report report;
  report.backend.toolchain.platform = platform;
  report.backend.toolchain.compiler = "cc 1";
  report.complete = true;
  report.cases = std::move(cases);
  return report;
}

BudgetTable table_for(const CaseResult& result) { return table_of({report_with({result})}, {}); }
RegionSummary only_summary(const CaseResult& result) {
  return table_for(result).rows.at(0).summaries.at(0).value();
}

std::vector<std::string> regions_in(const BudgetTable& table) {
  std::vector<std::string> regions;
  regions.reserve(table.rows.size());
  for (const BudgetRow& row : table.rows) regions.push_back(row.region);
  return regions;
}

TEST(TableNames, AreThoseThatUsersCall) {
  const auto name = [](const std::string& id, const std::string& platform = "cuda") {
    return called_name(case_with({}, id), platform).code;
  };
  EXPECT_EQ(name("elementwise/libm/exp/f32"), "expf");
  EXPECT_EQ(name("elementwise/libm/exp/f64"), "exp");
  EXPECT_EQ(name("elementwise/libm/exp/bf16"), "hexp");
  EXPECT_EQ(name("elementwise/libm/fmax/f16"), "__hmax");
  EXPECT_EQ(name("elementwise/libm/exp/c64"), "cuda::std::exp");
  EXPECT_EQ(name("elementwise/libm/exp/c64", "hip"), "std::exp");
  EXPECT_EQ(name("elementwise/libm/to_f16/f32"), "(__half)x");
  EXPECT_EQ(name("elementwise/libm/to_e4m3/bf16"), "__nv_cvt_bfloat16raw_to_fp8");
  EXPECT_EQ(name("elementwise/libm/to_e2m1/f32/rz"), "__nv_cvt_float_to_fp4");
  EXPECT_EQ(name("elementwise/intrinsic/to_f32/f64/ru"), "__double2float_ru");
  EXPECT_EQ(name("special/libm/bessel_i0/f32"), "cyl_bessel_i0f");
  EXPECT_EQ(name("elementwise/intrinsic/cos/f32"), "__cosf");
  EXPECT_EQ(name("elementwise/intrinsic/div/f32"), "__fdividef");
  EXPECT_EQ(name("elementwise/intrinsic/tanh/f16"), "htanh_approx");
  EXPECT_EQ(name("elementwise/intrinsic/add/f32/rz"), "__fadd_rz");
  EXPECT_EQ(name("elementwise/intrinsic/add/f32/rz", "host"), "x + y");
  EXPECT_EQ(name("elementwise/intrinsic/rcp/f64/ru"), "__drcp_ru");
  EXPECT_EQ(name("elementwise/intrinsic/fma/f32/rd"), "__fmaf_rd");
  EXPECT_EQ(name("elementwise/intrinsic/fma/f64/rd"), "__fma_rd");
  EXPECT_EQ(name("elementwise/libm/abs/f16"), "__habs");
  EXPECT_EQ(name("elementwise/libm/exp/bf16/low"), "h2exp");
  EXPECT_EQ(name("elementwise/libm/div/f16/high"), "__h2div");
  EXPECT_EQ(name("elementwise/libm/to_f32/bf16/high"), "__bfloat1622float2");
  EXPECT_EQ(name("elementwise/intrinsic/tanh/f16/low"), "h2tanh_approx");
  EXPECT_EQ(name("elementwise/intrinsic/log2/f32/approx"), "lg2.approx.f32");
  EXPECT_EQ(name("elementwise/intrinsic/div/f32/full_ftz"), "div.full.ftz.f32");
  EXPECT_EQ(name("elementwise/intrinsic/exp2/bf16/approx_ftz/high"), "ex2.approx.ftz.bf16x2");
  EXPECT_EQ(name("reduction/eigen/product/f32/col/full"), "Tensor::prod");
  EXPECT_EQ(name("reduction/cub/min/f32/device/odd"), "cub::DeviceReduce::Min");
  EXPECT_EQ(name("reduction/cub/min/f32/warp"), "cub::WarpReduce::Reduce");
  EXPECT_EQ(name("no slashes"), "no slashes");
}

TEST(TableNames, DifferForAllCasesOfTheCatalogue) {
  for (const char* platform : {"host", "cuda", "hip"}) {
    std::set<std::pair<CalledName, std::string>> labels;
    for (const harness::Case& subject : suites::catalogue()) {
      const CalledName name = called_name(case_with({}, subject.id), platform);
      EXPECT_NE(name.code, subject.id);
      EXPECT_TRUE(labels.emplace(name, parts_of(subject.id).type).second) << subject.id << " on " << platform;
    }
  }
}

TEST(TableNames, ThatWouldBeTheSameGetTheirIds) {
  CaseResult first = case_with({}, "check/user/a/f32");
  first.check = {{"expr", "f(x)"}, {"truth", "exp"}};
  CaseResult second = first;
  second.id = "check/user/b/f32";
  const BudgetTable table = table_of({report_with({first, second})}, {});
  EXPECT_EQ(table.rows.at(0).names.at(0), (CalledName{"f(x)", "against exp, check/user/a/f32"}));
  EXPECT_EQ(table.rows.at(1).names.at(0), (CalledName{"f(x)", "against exp, check/user/b/f32"}));
  EXPECT_THROW(table_of({report_with({first, first})}, {}), BadInput);
}

TEST(TableRows, GiveTheErrorAndItsInputInTheMeasureOfTheBound) {
  const auto shown = [](Limit limit) {
    const RegionSummary summary = only_summary(case_with(limit));
    return std::vector{summary.error, summary.input, summary.room};
  };
  EXPECT_THAT(shown({.max_ulp = 3}), ElementsAre("2.25 ulp", "0x1p+0", "25%"));
  EXPECT_THAT(shown({.max_steps = 3}), ElementsAre("2 steps", "0x1p+1", "1 step"));
  EXPECT_THAT(shown({.max_steps = 2}), ElementsAre("2 steps", "0x1p+1", "none"));
  EXPECT_THAT(shown({.max_abs = 9e-7}), ElementsAre("3e-07 abs", "0x1p+2", "66%"));
  EXPECT_THAT(shown({.max_ulp = 1, .max_abs = 6e-7}), ElementsAre("3e-07 abs", "0x1p+2", "50%"));
  EXPECT_THAT(shown({.max_ulp = 2, .max_abs = 1e-7}), ElementsAre("2.25 ulp", "0x1p+0", "varies"));
  EXPECT_THAT(shown({.max_steps = 1, .steps_per_abs_x = 1}), ElementsAre("2 steps", "0x1p+1", "varies"));
}

TEST(TableRows, NeverPassOffAnotherInputAsTheWorst) {
  CaseResult result = case_with({.max_abs = 9e-7});
  result.figures.worst.pop_back();
  EXPECT_EQ(only_summary(result).input, "");
  EXPECT_EQ(only_summary(result).input_hint, "not recorded");
  result.by_input = {{"x", "0x1p+0", "0x1p+1", 5, 0, 2.25, 1e-9},
                     {"x", "0x1p+2", "0x1p+3", 5, 0, 1.25, 3e-7}};
  EXPECT_EQ(only_summary(result).input_hint, "some x in [4, 8)");
  result.figures.worst[1].verdict = "fail";
  EXPECT_EQ(only_summary(result).input_over, "0x1p+1");
}

TEST(TableRows, SayWhenAnErrorIsOnlyALowerBound) {
  CaseResult result = case_with({.max_ulp = 3});
  EXPECT_THAT(markdown_table(table_for(result)), HasSubstr("| 2.25 ulp | `0x1p+0` | all | 25% | pass |"));
  result.figures.undecided = 2;
  EXPECT_THAT(markdown_table(table_for(result)),
              HasSubstr("| ≥ 2.25 ulp | `0x1p+0` | all but 2 | not known |"));
  result.figures.undecided = 0;
  result.exhaustive = false;
  EXPECT_THAT(markdown_table(table_for(result)),
              HasSubstr("| ≥ 2.25 ulp | `0x1p+0` | 1,000 samples | ≤ 25% |"));
}

TEST(TableRows, CallOnlyADocumentedBoundDocumented) {
  CaseResult result = case_with({.max_nearby_ulp = 8});
  EXPECT_EQ(only_summary(result).basis, "documented");
  result.budget->source = "error analysis: by hand";
  EXPECT_THAT(markdown_table(table_for(result)), HasSubstr("| 8 ulp nearby (derived) [1] |"));
  result.budget->basis = budgets::Basis::user;
  EXPECT_THAT(markdown_table(table_for(result)), HasSubstr("| 8 ulp nearby (user's limit) [1] |"));
  result.budget->basis = budgets::Basis::observed;
  EXPECT_THAT(markdown_table(table_for(result)), HasSubstr("| not documented<br>observed limit: 8 ulp"));
  result.budget->basis = budgets::Basis::floor;
  EXPECT_THAT(markdown_table(table_for(result)), HasSubstr("| not documented<br>floor: 8 ulp"));
}

TEST(TableRows, ShowAnErrorAHairOverItsBoundAsOver) {
  CaseResult result = case_with({.max_ulp = 2.25});
  result.status = Status::known;
  result.figures.known = 1;
  result.figures.max_ulp = 2.25001;
  EXPECT_EQ(only_summary(result).error, "2.25001 ulp");
  EXPECT_EQ(only_summary(result).room, "over by 0.00044%");
}

TEST(TableRows, NeverLookBetterThanTheVerdict) {
  // No figure shows why it fails, as when it is worse than its baseline.
  CaseResult result = case_in_regions({entry_with({}), entry_with({.max_ulp = 3}, {{0, false, 0, 1}})});
  EXPECT_EQ(table_for(result).rows.at(1).summaries[0]->status, "no bound");
  result.status = Status::fail;
  result.reason = "worse than the baseline";
  result.figures.mismatches["overrun"] = 3;
  const BudgetTable table = table_for(result);
  ASSERT_EQ(table.rows.size(), 2U);
  for (const BudgetRow& row : table.rows) {
    EXPECT_EQ(row.summaries[0]->status, "fail");
    EXPECT_EQ(row.summaries[0]->mismatches, "3 overrun mismatches");
    EXPECT_THAT(row.summaries[0]->remarks, ElementsAre(result.reason));
  }
  result.figures.mismatches.clear();
  EXPECT_EQ(only_summary(result).room, "");
  result.status = Status::error;
  EXPECT_EQ(only_summary(result).error, "");
}

TEST(TableRows, GiveATensorWithUnwrittenOutputsNoRoom) {
  CaseResult result = case_with({}, "convolution/eigen/convolve/f32/col/narrow_2d");
  result.budget->arithmetic.accumulator_bits = 24;
  result.tensor.emplace().bound_share = 0.7;
  EXPECT_EQ(only_summary(result).error, "70% of the bound");
  EXPECT_EQ(only_summary(result).room, "30%");
  result.status = Status::known;
  result.figures.known = result.figures.mismatches["unwritten"] = 900;
  EXPECT_EQ(only_summary(result).room, "mismatch");
  EXPECT_THAT(markdown_table(table_for(result)), HasSubstr("**900 unwritten mismatches**"));
}

TEST(TableRows, HoldAMaximumToBeingExact) {
  CaseResult result = case_with({}, "reduction/cub/max/f32/warp");
  result.budget->arithmetic.accumulator_bits = 24;
  result.figures.max_steps = 0;
  result.tensor.emplace();
  EXPECT_EQ(only_summary(result).bound, "0 steps");
  result.id = "reduction/cub/sum/f32/warp";
  EXPECT_EQ(only_summary(result).bound, "24-bit sums");
  EXPECT_EQ(only_summary(result).room, "not known");
}

TEST(TableRegions, SayWhichInputsTheyHold) {
  const auto regions = [](const std::vector<std::vector<Range>>& ranges) {
    std::vector<Entry> entries{entry_with({.max_ulp = 3})};
    for (const std::vector<Range>& each : ranges) entries.push_back(entry_with({.max_ulp = 4}, each));
    return regions_in(table_for(case_in_regions(entries)));
  };
  EXPECT_THAT(regions({{{0, true, 8, inf}}}), ElementsAre("|x| ≥ 8", "|x| < 8"));
  EXPECT_THAT(regions({{{0, false, 0x1p-126, 0x1.fffffffffffffp+6}}}),
              ElementsAre("x in [2^-126, 128)", "x outside [2^-126, 128)"));
  EXPECT_THAT(regions({{{0, false, 0, 4}}, {{0, false, 1, 2}}}),
              ElementsAre("x in [1, 2]", "the rest of x in [0, 4]", "elsewhere"));
}

TEST(TableRegions, ThatDifferOnlyInAKnownFailureAreOneRow) {
  CaseResult result = case_in_regions({entry_with({.max_steps = 2}), entry_with({.max_steps = 2})});
  result.status = Status::known;
  result.regions[1].figures.known = 1;
  result.regions[1].figures.max_steps = 5;
  EXPECT_THAT(regions_in(table_for(result)), ElementsAre("all"));
  EXPECT_EQ(only_summary(result).room, "over by 3 steps");
  EXPECT_EQ(only_summary(result).inputs, 2000U);
}

TEST(TableColumns, ShareOnlyRowsOfTheSameInputs) {
  const Entry rest = entry_with({.max_ulp = 3});
  const Entry small = entry_with({.max_ulp = 4}, {{0, false, 0, 1}});
  const auto with_also = [&](double low) {
    return report_with({case_in_regions({rest, small, entry_with({.max_ulp = 5}, {{0, false, low, inf}})})});
  };
  const BudgetTable table = table_of({with_also(8), with_also(9), report_with({})}, {});
  EXPECT_THAT(regions_in(table),
              ElementsAre("x ≥ 8", "x in [0, 1]", "elsewhere (A)", "x ≥ 9", "elsewhere (B)"));
  EXPECT_TRUE(table.rows[1].summaries[0] && table.rows[1].summaries[1]);
  EXPECT_FALSE(table.rows[2].summaries[1]);
  EXPECT_EQ(table.rows[2].summaries[2].value().status, "not run");
}

TEST(TableColumns, HaveHeadingsAndNamesThatTellThemApart) {
  const CaseResult result = case_with({.max_steps = 2}, "elementwise/intrinsic/add/f32/rz");
  std::vector<Report> runs{report_with({result}), report_with({result}), report_with({result}, "host")};
  runs[1].backend.toolchain.flags = "-ftz=true";
  runs[2].backend.toolchain.compiler = "g++ 12";
  runs[2].complete = false;
  const BudgetTable table = table_of(runs, {});
  EXPECT_EQ(table.columns[0].heading, "A: cc 1, no flags");
  EXPECT_EQ(table.columns[1].heading, "B: cc 1, -ftz=true");
  EXPECT_EQ(table.columns[2].heading, "C: g++ 12, no flags (incomplete)");
  EXPECT_THAT(table.rows.at(0).names, ElementsAre(CalledName{"__fadd_rz", "(A, B)"},
                                                  CalledName{"x + y", "rounding toward zero (C)"}));
}

TEST(TableColumns, WarnOfWhatTheRowsDoNotShow) {
  Report report = report_with({case_with({.max_steps = 2}), case_with({}, "elementwise/libm/log/f32")});
  report.date = "2026-12-29";
  for (const auto format : {markdown_table, html_table, latex_table, csv_table}) {
    EXPECT_THAT(format(table_of({report}, {})), HasSubstr("2026-12-29"));
    EXPECT_THAT(format(table_of({report}, {})), Not(HasSubstr("(incomplete)")));
  }
  report.complete = false;
  report.cases[1].status = Status::fail;
  const BudgetTable table = table_of({report}, {"*/exp/*"});
  for (const auto format : {markdown_table, html_table, latex_table}) {
    EXPECT_THAT(format(table), HasSubstr("INCOMPLETE"));
    EXPECT_THAT(format(table), HasSubstr("1 case failed the gate, of which this table leaves out 1"));
  }
  EXPECT_THAT(csv_table(table), HasSubstr("cc 1 (incomplete),2026-12-29,false\r\n"));
}

TEST(TableText, StaysText) {
  const std::string hostile = "=1+1 <b>|`x`[a](b) \\input{f}$%&#_^~\n中 é --";
  CaseResult result = case_with({.max_steps = 2}, "check/user/f/f32");
  result.check = {{"expr", hostile}, {"truth", hostile}, {"range", hostile}};
  result.reason = result.budget->source = hostile;
  result.figures.worst[1].eval_args = {hostile};
  Report report = report_with({result});
  report.backend.device = report.backend.toolchain.compiler = report.date = hostile;
  for (const BudgetTable& table : {table_of({report}, {}), table_of({report, report}, {})}) {
    for (const char* markup : {"<b>", "`x`", "[a](b)", ">|", "\\input", "\n1. ="})
      EXPECT_THAT(markdown_table(table), Not(HasSubstr(markup)));
    EXPECT_THAT(html_table(table), Not(HasSubstr("<b>")));
    EXPECT_THAT(html_table(table), HasSubstr("=1+1 &#60;b&#62;|`x`"));
    for (const char* markup : {"\\input", "{f}", "$%", "&#", "_", "^", "中", "--"})
      EXPECT_THAT(latex_table(table), Not(HasSubstr(markup)));
    EXPECT_THAT(latex_table(table), HasSubstr("{[}U+4E2D{]} é"));
    EXPECT_THAT(csv_table(table), Not(testing::ContainsRegex("[,\n]\"?=")));
    EXPECT_THAT(csv_table(table), HasSubstr("'=1+1 <b>"));
  }
}

}  // namespace
}  // namespace ulpgate::reports::table
