// A long file's rows are screened, and its result must be the one that the reference alone gives.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "budgets/file.hpp"
#include "gate/file_measurement.hpp"
#include "harness/inputs/random.hpp"
#include "harness/outputs/judge_rows.hpp"
#include "reports/json.hpp"

namespace ulpgate::harness {
namespace {

using RowList = std::vector<OutputRow>;

class ListedRows : public Rows {
 public:
  explicit ListedRows(const RowList& rows) : rows_(rows) {}
  bool read(OutputRow& row) override {
    if (next_ == rows_.size()) return false;
    row = rows_[next_];
    row.place = next_++;
    return true;
  }
  std::string place_text(std::uint64_t place) const override { return fmt::format("row {}", place); }

 private:
  const RowList& rows_;
  std::size_t next_ = 0;
};

reports::CaseResult result_of(const Case& subject, const budgets::Budget& budget, const RowList& list) {
  ListedRows rows(list);
  return judge_rows(subject, budget, rows);
}

budgets::Budget limited_to(const Limit& limit) {
  budgets::Budget budget;
  budget.entries.emplace_back().limit = limit;
  return budget;
}

// Correctly rounded, at arguments from -8 to 8, and at any encoding for one row in `odd_one_in`.
RowList right_rows(const Case& subject, int odd_one_in) {
  const Signature& signature = subject.signature;
  Random random(0, subject.id, Purpose::samples);
  RowList rows(70'000);
  for (OutputRow& row : rows) {
    const bool odd = random.between(1, odd_one_in) == 1;
    for (int i = 0; i < signature.arity; ++i) {
      const Format format = format_of(signature.arguments[i]);
      row.point[i] =
          odd ? random.bits() >> (64 - format.width()) : round_to(format, 16 * random.fraction() - 8);
    }
    row.got = round_to(format_of(signature.result), subject.truth_at(row.point).value_or(Exact{}));
  }
  return rows;
}

// Each is a second output for an input, or an output for a special one.
void plant_faults(const Case& subject, RowList& rows) {
  const Format format = format_of(subject.signature.result);
  const Format argument = format_of(subject.signature.arguments[0]);
  Random random(1, subject.id, Purpose::samples);
  const auto any_row = [&]() -> OutputRow& { return rows[random.between(0, std::ssize(rows) - 1)]; };
  for (int i = 0; i < 3000; ++i) {
    OutputRow row = any_row();
    if (i % 7 == 0) {
      const std::array special{Bits{0}, argument.infinity(), argument.quiet_nan(), argument.infinity() + 1,
                               random.bits() % argument.min_normal()};
      row.point[0] = special.at(random.between(0, 4)) | (random.coin() ? argument.sign_bit() : 0);
      row.got = round_to(format, subject.truth_at(row.point).value_or(Exact{}));
    }
    const std::array outputs{row.got,
                             row.got ^ 1,
                             row.got ^ 2,
                             row.got ^ 31,
                             Bits{0},
                             row.got ^ format.sign_bit(),
                             format.infinity(),
                             format.quiet_nan(),
                             row.got & format.sign_bit()};
    row.got = outputs.at(random.between(0, i % 10 == 0 ? 8 : 2));
    any_row() = row;
  }
}

reports::CaseResult expect_as_unscreened(Case subject, const budgets::Budget& budget, const RowList& rows) {
  const reports::CaseResult screened = result_of(subject, budget, rows);
  subject.screening = Screening::none;
  reports::CaseResult alone = result_of(subject, budget, rows);
  EXPECT_EQ(alone.certified, alone.figures.inputs);
  EXPECT_LT(screened.certified, alone.certified * 3 / 4);
  alone.certified = screened.certified;
  alone.seconds = screened.seconds;
  EXPECT_EQ(Json::diff(to_json(alone), to_json(screened)).dump(), "[]");
  return screened;
}

TEST(ScreenedRows, GiveTheResultOfTheReferenceAlone) {
  budgets::Budget regions = limited_to({.max_ulp = 0.75, .allow_ftz = true});
  budgets::Entry& loose = regions.entries.emplace_back();
  loose.ranges = {{.low = 1.25, .high = 3.5}};
  loose.limit = {.max_abs = 1e-7, .max_rel = 1e-7};
  for (const Check& what : std::vector<Check>{{"", "exp", "f32"},
                                              {"", "log", "f32"},
                                              {"", "sin", "f32", "", "-6:1e30"},
                                              {"", "erf", "f32"},
                                              {"", "floor", "f32"},
                                              {"", "to_bf16", "f32"},
                                              {"", "div", "f16"},
                                              {"", "exp", "f32", "f16"},
                                              {"", "silu", "f32"}}) {
    SCOPED_TRACE(what.truth + " " + what.result);
    const Case subject = gate::case_of_files(what);
    RowList rows = right_rows(subject, 16);
    expect_as_unscreened(subject, {}, rows);
    plant_faults(subject, rows);
    EXPECT_GT(expect_as_unscreened(subject, regions, rows).figures.failed, 100);
  }
}

TEST(ScreenedRows, AgreeUnderEveryKindOfLimitAndInAnyOrder) {
  const Case subject = gate::case_of_files({"", "exp", "f32"});
  RowList rows = right_rows(subject, 16);
  plant_faults(subject, rows);
  for (const Limit& limit : {Limit{.max_steps = 0}, Limit{.max_rel = 1e-7}, Limit{.max_abs = 1e-100},
                             Limit{.max_ulp = 0}, Limit{.bit_exact = true}})
    expect_as_unscreened(subject, limited_to(limit), rows);

  const budgets::Budget known = budgets::budget_from(budgets::parse_file(
      R"({"schema": "ulpgate.budgets/1", "budgets": [{"cases": "*", "max_ulp": 0.6},
            {"cases": "*", "known_failure": "a planted fault", "range": {"x": [-2, 5]}, "max_ulp": 1.5}]})",
      "known.json"));
  EXPECT_GT(expect_as_unscreened(subject, known, rows).figures.known, 100);
  std::ranges::stable_sort(rows, {}, &OutputRow::point);
  expect_as_unscreened(subject, known, rows);
  std::ranges::reverse(rows);
  expect_as_unscreened(subject, known, rows);
}

// The hair is far less than an enclosure is wide, and the row is no record, since its neighbours are worse.
TEST(ScreenedRows, TellAnErrorAHairOverTheLimitFromOneAtIt) {
  const Case subject = gate::case_of_files({"", "exp", "f32"});
  const Format format = format_of(Type::f32);
  RowList rows = right_rows(subject, 1000);
  constexpr int worse = 50;
  for (int i = 0; i <= worse; ++i) {
    OutputRow& row = i == worse ? rows.back() : rows[i];
    row.point[0] = round_to(format, 1.5 + i / 256.0);
    row.got = round_to(format, subject.truth_at(row.point).value()) + (i == worse ? 2 : 9);
  }
  const double ulp = measure(format, rows.back().got, subject.truth_at(rows.back().point).value()).ulp;
  EXPECT_EQ(expect_as_unscreened(subject, limited_to({.max_ulp = ulp}), rows).figures.failed, worse);
  EXPECT_EQ(
      expect_as_unscreened(subject, limited_to({.max_ulp = std::nextafter(ulp, 0)}), rows).figures.failed,
      worse + 1);
}

TEST(ScreenedRows, AScreenThatDisagreesWithTheReferenceGivesNoResult) {
  Case subject = gate::case_of_files({"", "exp", "f32"});
  const RowList rows = right_rows(subject, 1000);
  references::Function mislabelled = *subject.function;
  mislabelled.same_as = "exp2";
  subject.function = &mislabelled;
  const reports::CaseResult result = result_of(subject, limited_to({.max_ulp = 1}), rows);
  EXPECT_FALSE(result.ran());
  EXPECT_THAT(result.observations.why_not_run, testing::HasSubstr("the screen failed its audit"));
}

TEST(RepeatedRows, AnInputIsListedOnceWithItsWorstOutput) {
  const Case subject = gate::case_of_files({"", "sqrt", "f32"});
  const Format format = format_of(Type::f32);
  RowList rows;
  for (const Bits steps : {1, 5, 3}) rows.push_back({{round_to(format, 4.0)}, round_to(format, 2.0) + steps});
  do {
    const std::vector<reports::Sample> worst = result_of(subject, {}, rows).figures.worst;
    ASSERT_EQ(worst.size(), 1);
    EXPECT_EQ(worst[0].steps, 5);
  } while (std::ranges::next_permutation(rows, {}, &OutputRow::got).found);
}

}  // namespace
}  // namespace ulpgate::harness
