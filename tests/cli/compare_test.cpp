// The rules that call a case worse, on made-up results.
#include "reports/compare.hpp"

#include <gmock/gmock.h>

#include "reports/diff.hpp"

namespace ulpgate::reports {
namespace {

const CellGrid& f32_grid() { return CellGrid::named("f32"); }

CaseResult with_status(std::string id, Status status) {
  CaseResult result;
  result.id = std::move(id);
  result.status = status;
  return result;
}

// Exhaustive, with 0.8 ulp everywhere but for 1e7 from 2^20 to 2^21.
CaseResult swept() {
  CaseResult result = with_status("a/b/c/f32", Status::measured);
  result.exhaustive = true;
  result.digest = "old";
  result.figures.inputs = 1ULL << 32;
  result.figures.misrounded = 9;
  result.figures.max_ulp = 1e7;
  result.cells = {"f32", 1ULL << 32, 10000000, std::string(8 * 512, '1'), std::vector(512, 0.8), {}, {}, {}};
  result.cells->max_ulp[f32_grid().cell_of(0x1p20)] = 1e7;
  return result;
}

CaseResult with_other_bits(CaseResult result, double x, double ulp) {
  const std::size_t cell = f32_grid().cell_of(x);
  result.digest = "new";
  result.cells->digests[8 * cell] = '2';
  result.cells->max_ulp[cell] = ulp;
  return result;
}

Change change_of(const CaseResult& before, const CaseResult& after, double slack = 0) {
  return compare(&before, &after, true, slack)->change;
}

TEST(Cells, EveryValueLiesBetweenTheEndsOfItsCell) {
  for (const auto& [name, size] : {std::pair("f16", 64), std::pair("f32", 512), std::pair("f64", 500)}) {
    const CellGrid& grid = CellGrid::named(name);
    ASSERT_EQ(grid.size(), size);
    for (std::size_t cell = 1; grid.is_finite(cell); ++cell) {
      EXPECT_EQ(grid.cell_of(grid.inner(cell)), cell);
      EXPECT_EQ(grid.cell_of(std::nextafter(grid.outer(cell), 0)), cell);
    }
    EXPECT_EQ(grid.cell_of(-inf), 0);
    EXPECT_EQ(grid.cell_of(not_a_number), size - 1);
  }
}

TEST(Compare, AHugeErrorInOneCornerHidesNoRegressionInAnother) {
  const CaseResult before = swept();
  const CaseResult after =
      with_other_bits(with_other_bits(with_other_bits(before, 0x1p20, 5), -1, 1.3), -2, 0.8);
  const Comparison found = *compare(&before, &after, true, 0);
  EXPECT_EQ(found.change, Change::worse);
  EXPECT_EQ(found.reason, "0.8 ulp became 1.3 for x in (-2, -1]");
  ASSERT_EQ(found.ranges.size(), 2);
  EXPECT_EQ(found.ranges[0].from + " " + found.ranges[0].to, "-0x1p+0 -0x1p+2");
  EXPECT_EQ(found.ranges[1].change, Change::better);
  EXPECT_EQ(change_of(before, after, 0.49), Change::worse);
  EXPECT_EQ(change_of(before, after, 0.51), Change::better);
  EXPECT_EQ(change_of(before, with_other_bits(before, 1, 0.8)), Change::changed);
  EXPECT_EQ(change_of(before, before), Change::identical);
}

TEST(Compare, ANewMismatchOrFlushIsWorseWhateverTheSlack) {
  const CaseResult before = swept();
  CaseResult mismatched = with_other_bits(before, 1, 0);
  mismatched.cells->mismatches["nan"][f32_grid().cell_of(1)] = 1;
  EXPECT_EQ(change_of(before, mismatched, 1e9), Change::worse);
  EXPECT_EQ(change_of(mismatched, before), Change::better);
  CaseResult mended_badly = with_other_bits(before, 1, 50);
  mended_badly.digest = "newer";
  mended_badly.cells->digests[8 * f32_grid().cell_of(1)] = '3';
  EXPECT_EQ(change_of(mismatched, mended_badly), Change::better);
  mismatched.cells->failed[f32_grid().cell_of(1)] = mended_badly.cells->failed[f32_grid().cell_of(1)] = 1;
  EXPECT_EQ(change_of(mismatched, mended_badly), Change::worse);

  CaseResult flushed = with_other_bits(before, 0, 0);
  flushed.cells->flushed[f32_grid().cell_of(0)] = 1;
  EXPECT_EQ(change_of(before, flushed, 1e9), Change::worse);
  CaseResult in_one_lane = before;  // which no digest covers
  in_one_lane.figures.mismatches["zero_sign"] = 1;
  EXPECT_EQ(change_of(before, in_one_lane), Change::worse);
  EXPECT_EQ(change_of(in_one_lane, in_one_lane), Change::identical);
  CaseResult overrun = before;
  overrun.figures.mismatches["overrun"] = 1;
  EXPECT_EQ(change_of(before, overrun), Change::worse);
}

TEST(Compare, AnUndefinedCastIsNoRegression) {
  CaseResult before = swept();
  before.id = "elementwise/libm/to_i8/f32";
  CaseResult after = with_other_bits(before, 0x1p10, 2e9);
  EXPECT_EQ(change_of(before, after), Change::changed);
  after.figures.mismatches["bits"] = 1;
  EXPECT_EQ(change_of(before, after), Change::worse);
}

TEST(Compare, ALuckierSearchIsNotWorse) {
  CaseResult before = swept();
  before.exhaustive = false;
  before.input_digest = "fixed";
  before.by_input = {{"y", "0x1p+0", "0x1p+1", 5, 0, 1, 0}};
  CaseResult lucky = before;
  lucky.figures.inputs += 1000;
  lucky.search.emplace();
  lucky.figures.max_ulp = 2e7;
  EXPECT_EQ(change_of(before, lucky), Change::identical);
  EXPECT_EQ(change_of(before, with_other_bits(lucky, 1, 0.8)), Change::changed);
  EXPECT_EQ(change_of(before, with_other_bits(lucky, 1, 0.9)), Change::worse);
  lucky.by_input[0].max_ulp = 2;  // the bands hold only fixed inputs
  EXPECT_EQ(change_of(before, with_other_bits(lucky, 1, 0.8)), Change::worse);
}

TEST(Compare, OtherInputsAreNeverIdentical) {
  const CaseResult before = swept();
  CaseResult sampled = before;
  sampled.exhaustive = false;
  sampled.input_digest = "some";
  EXPECT_EQ(change_of(before, sampled), Change::incomparable);
  EXPECT_EQ(compare_sample(before, with_other_bits(sampled, 1, 0.7), 0).change, Change::changed);
  EXPECT_EQ(compare_sample(before, with_other_bits(sampled, 1, 0.9), 0).reason,
            "0.8 ulp became 0.9 for x in [1, 2)");
  CaseResult undecided = with_other_bits(before, 1, 0.6);
  undecided.figures.undecided = 1;
  EXPECT_EQ(change_of(before, undecided), Change::incomparable);
}

TEST(Compare, ASumThatDoesNotRepeatIsHeldToAllButItsRounding) {
  CaseResult before = with_status("reduction/x/sum/f32", Status::pass);
  before.figures.inputs = 10;
  before.digest = "exact";
  before.budget.emplace().arithmetic.accumulator_bits = 24;
  before.tensor = {1, 1000, 1, 0.01, {}, 24, {}, false, "one", 0, {}, "", ""};
  CaseResult after = before;
  after.tensor->rounded_digest = "other";
  after.tensor->bound_share = 0.05;
  EXPECT_EQ(change_of(before, after), Change::changed);
  after.tensor->accumulator_bits = 25;
  EXPECT_EQ(change_of(after, before), Change::changed);
  after.tensor->accumulator_bits = 11;
  EXPECT_EQ(change_of(before, after), Change::worse);
  after.tensor->accumulator_bits = 24;
  before.tensor->repeatable = after.tensor->repeatable = true;
  EXPECT_EQ(change_of(before, after), Change::changed);
  after.figures.max_ulp = 2 * before.figures.max_ulp + 5;
  EXPECT_EQ(change_of(before, after), Change::worse);
  EXPECT_EQ(change_of(after, before), Change::better);

  before.figures.mismatches = {{"bits", 3}};
  after.figures.mismatches = {{"bits", 4}};
  after.digest = "raced";
  EXPECT_EQ(change_of(before, after), Change::worse);
  before.tensor->repeatable = false;
  EXPECT_EQ(change_of(before, after), Change::changed);

  // Under a known failure, repeats that agreed may have been luck.
  before.tensor->repeatable = true;
  before.status = after.status = Status::known;
  EXPECT_EQ(change_of(before, after), Change::changed);
  after.status = Status::fail;
  EXPECT_EQ(change_of(before, after), Change::worse);
  after.status = Status::known;
  after.budget->arithmetic.repeatable = true;
  EXPECT_EQ(change_of(before, after), Change::worse);
}

// Such as a packet's bit rule or a fill, which have no cells.
CaseResult without_cells(const std::string& digest, std::uint64_t mismatches,
                         const std::vector<std::string>& listed) {
  CaseResult result = with_status("packet/x/pand/f32", mismatches == 0 ? Status::pass : Status::fail);
  result.digest = digest;
  result.input_digest = "rows";
  result.figures.inputs = 100;
  result.figures.misrounded = result.figures.failed = mismatches;
  if (mismatches != 0) result.figures.mismatches["bits"] = mismatches;
  for (const std::string& row : listed) {
    Sample& sample = result.figures.worst.emplace_back();
    sample.eval_args = {row};
    sample.mismatch = "bits";
  }
  return result;
}

TEST(Compare, WithoutCellsOnlyListedMismatchesCanBeShownToHaveShrunk) {
  const CaseResult two = without_cells("old", 2, {"a", "b"});
  EXPECT_EQ(change_of(two, without_cells("new", 1, {"b"})), Change::better);
  EXPECT_EQ(change_of(two, without_cells("new", 1, {"c"})), Change::worse);
  const CaseResult many = without_cells("old", 9, {"a", "b", "c"});
  EXPECT_EQ(change_of(many, without_cells("new", 9, {"a", "b", "c"})), Change::incomparable);
  EXPECT_EQ(change_of(many, without_cells("new", 1, {"d"})), Change::incomparable);
  EXPECT_EQ(change_of(many, without_cells("new", 0, {})), Change::better);
  EXPECT_EQ(change_of(many, many), Change::identical);
}

TEST(Compare, AFailingTensorIsHeldToItsCountOfFailures) {
  CaseResult before = with_status("reduction/x/sum/f32", Status::fail);
  before.figures.inputs = 1000;
  before.figures.failed = 1;
  before.digest = "exact";
  before.tensor = {1, 1000, 1, 50, {}, 24, {}, true, "one", 0, {}, "", ""};
  CaseResult after = before;
  after.tensor->rounded_digest = "other";
  after.tensor->bound_share = 5;
  EXPECT_EQ(change_of(before, after), Change::better);
  after.figures.failed = 500;
  EXPECT_EQ(change_of(before, after), Change::worse);
  after.tensor->repeatable = false;
  EXPECT_EQ(change_of(before, after), Change::incomparable);

  // A race that failed before shows nothing about the outputs that are wrong now.
  before.figures.mismatches = after.figures.mismatches = {{"bits", 1}};
  after.figures.failed = 1;
  EXPECT_EQ(change_of(before, after), Change::incomparable);
}

TEST(Compare, EdgesThatOnlyTheNewRunJudgedAreNoRegression) {
  CaseResult before = swept();
  before.figures.worst.emplace_back().args = {"1"};
  before.left_out = {{"non_finite", 1 << 24}, {"singular", 5}};
  CaseResult same_bits = swept();
  same_bits.status = Status::fail;
  same_bits.figures.inputs += 5;
  same_bits.figures.failed = same_bits.figures.mismatches["nan"] = 2;
  for (const double x : {-inf, -1.0})
    same_bits.cells->failed[f32_grid().cell_of(x)] =
        same_bits.cells->mismatches["nan"][f32_grid().cell_of(x)] = 1;
  const Comparison found = *compare(&before, &same_bits, true, 0);
  EXPECT_EQ(found.change, Change::identical);
  EXPECT_THAT(found.reason, testing::HasSubstr("from measured to fail"));

  EXPECT_EQ(change_of(before, with_other_bits(with_other_bits(same_bits, -inf, 0.8), 1, 0.8)),
            Change::changed);
  EXPECT_EQ(change_of(before, with_other_bits(same_bits, -1, 0.8)), Change::incomparable);
  EXPECT_EQ(change_of(before, with_other_bits(same_bits, 1, 0.9)), Change::worse);
}

TEST(Compare, AddedInputsExplainOnlyAsManyErrors) {
  const auto change_with = [](std::uint64_t wrong) {
    Report before;
    CaseResult& old_case = before.cases.emplace_back(swept());
    old_case.exhaustive = false;
    old_case.input_digest = "first";
    old_case.cells->inputs = 5000;
    old_case.histogram = {{0, 4991}, {1, 9}};
    Report after = before;
    CaseResult& new_case = after.cases.front();
    new_case.input_digest = "second";
    new_case.cells->inputs += 100;
    new_case.cells->steps =
        StepsByCell{CountsByCell{{f32_grid().cell_of(1), 9}}, CountsByCell{{f32_grid().cell_of(1), wrong}}};
    return diff_of(before, after, 0).cases.at(0).comparison.change;
  };
  EXPECT_EQ(change_with(100), Change::incomparable);
  EXPECT_EQ(change_with(101), Change::worse);
}

}  // namespace
}  // namespace ulpgate::reports
