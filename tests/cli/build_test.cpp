// Real toolchains on the host: `ulpgate build`, and the diffs of what it makes.
#include <cmath>

#include "harness/backend/evaluate.hpp"
#include "harness/changes/counter.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Build = Program;

// Counts by the host's f64 exp, which decides every input of this cell.
void expect_the_counts_of_a_plain_loop(const harness::Backend& before, const harness::Backend& after) {
  const harness::Case& subject = suites::case_named("elementwise/libm/exp/f32");
  std::vector<Point> points(1 << 16);
  std::uint64_t better = 0;
  std::uint64_t worse = 0;
  for (Bits first = 0x3f800000; first < 0x40000000; first += points.size()) {
    for (std::size_t i = 0; i < points.size(); ++i) points[i][0] = first + i;
    const auto outputs_of = [&](const harness::Backend& backend) {
      return harness::evaluate(backend, *backend.find(subject.id), subject.signature, points).values;
    };
    const std::vector<Bits> old_outputs = outputs_of(before);
    const std::vector<Bits> new_outputs = outputs_of(after);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (old_outputs[i] == new_outputs[i]) continue;
      const double truth = std::exp(decode(Type::f32, points[i][0]));
      const auto error = [&](Bits got) { return std::abs(decode(Type::f32, got) - truth); };
      ++(error(new_outputs[i]) < error(old_outputs[i]) ? better : worse);
    }
  }
  const reports::Changes counted =
      harness::ChangeCounter(before, after).in_cells(subject, {reports::CellGrid::named("f32").cell_of(1)});
  EXPECT_GT(better, 0);
  EXPECT_GT(worse, 100000);
  EXPECT_EQ(std::tuple(counted.changed, counted.better, counted.worse),
            std::tuple(better + worse, better, worse));
}

TEST_F(Build, FastMathIsProbedDiffedAndGatedAgainstItsOwnBudgets) {
  const std::string command =
      "build --platform host --flags='-ffast-math -mavx2 -mfma' --only libm --out 'fast one'";
  const Outcome built = ulpgate(command);
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_THAT(ulpgate(command).err, testing::Not(HasSubstr("Building")));

  const json strict = report_of("'*/libm/add/f32' --backend host", 0)["backend"]["arithmetic"];
  const json fast = report_of("'*/libm/add/f32' --backend 'fast one'", 1)["backend"];
  EXPECT_EQ(fast["flags"], "-O3 -ffast-math -mavx2 -mfma");
  for (const char* probe : {"flush_to_zero", "fused_multiply_add", "approximate_division"}) {
    EXPECT_EQ(strict[probe], false) << probe;
    EXPECT_EQ(fast["arithmetic"][probe], true) << probe;
  }
  write_budgets(
      "own.json",
      R"({"cases": "*/libm/add/f32", "flags": "*-ffast-math*", "max_steps": 0, "allow_ftz": true})");
  EXPECT_GT(report_of("'*/libm/add/f32' --backend 'fast one' --budgets own.json", 0)["cases"][0]["flushed"],
            0);
  EXPECT_NE(
      report_of("'*/libm/add/f32' --backend host --budgets own.json", 0)["cases"][0]["budget"]["source"],
      "own.json");

  json cases = diff_of("host 'fast one' '*/libm/div/f32' '*/libm/floor/f64' '*/libm/mul/c64'", 1);
  EXPECT_THAT(last.out, HasSubstr("subnormals     kept -> flushed to zero"));
  for (const char* id : {"div/f32", "mul/c64"}) {
    EXPECT_EQ(cases[id]["change"], "worse") << id;
    EXPECT_GT(cases[id]["inputs"]["worse"], 100) << id;
  }
  EXPECT_EQ(diff_of("'fast one' './fast one' '*/libm/div/f32'", 0)["div/f32"]["change"], "identical");
  expect_the_counts_of_a_plain_loop(harness::Backend(build_folder() / "backends/host"),
                                    harness::Backend(folder / "fast one"));
}

TEST_F(Build, AnInstalledUlpgateBuildsWithClangAndDiffsItAgainstGcc) {
  ASSERT_EQ(shell("cmake --install " + shell_word(build_folder()) + " --prefix 'a place'").status, 0);
  const Outcome built =
      shell("'a place/bin/ulpgate' build --platform host --compiler clang++-19 --only libm --out clang");
  ASSERT_EQ(built.status, 0) << built.err;
  json cases = diff_of("host clang '*/libm/exp/f*' '*/libm/div/f*' '*/libm/sqrt/f*'", 0);
  EXPECT_THAT(last.out, testing::ContainsRegex("\nwhat differs\n  compiler +g\\+\\+ [0-9.]+ -> clang 19"));
  for (const char* id : {"exp/f32", "div/f64", "sqrt/f32"}) EXPECT_EQ(cases[id]["change"], "identical") << id;

  // What an earlier recipe built must not pass for the new one's; and a failed build changes nothing.
  const Outcome failed =
      ulpgate("build --platform host --flags='-include no-such.h' --only libm --out clang");
  EXPECT_EQ(failed.status, 3);
  EXPECT_THAT(failed.err, HasSubstr("no-such.h: No such file"));
  EXPECT_THAT(report_of("'*/libm/exp/f32' --backend clang", 0)["backend"]["compiler"], HasSubstr("clang"));
  EXPECT_EQ(ulpgate("build --platform host --only intrinsic --out clang").status, 0);
  EXPECT_EQ(ulpgate("run '*/libm/exp/f32' --backend clang").status, 3);
}

TEST_F(Build, RefusesWhatItCannotBuildAndWhatIsNotItsOwn) {
  ASSERT_EQ(shell("mkdir mine && touch mine/my.so").status, 0);
  expect_refusal("build --platform host --out mine", 2, {"neither empty nor"});
  expect_refusal("build --platform cdua --out x", 2, {"nearest: cuda"});
  expect_refusal("build --platform host --only libm,eigne --out x", 2, {"nearest: eigen"});
  expect_refusal("build --platform host --compiler no-such-cc --out x", 2, {"no-such-cc"});
  expect_refusal("build --platform host --eigen mine --out x", 2, {"Eigen/Core"});
  expect_refusal("build --platform host --flags='$(id)' --out x", 2, {"cannot hold '$'"});
  EXPECT_TRUE(std::filesystem::exists(folder / "mine/my.so"));
  EXPECT_FALSE(std::filesystem::exists(folder / "x"));
  const Outcome lacking = ulpgate("build --platform host --only dnn --out x");
  EXPECT_EQ(lacking.status, 3);
  EXPECT_THAT(lacking.err, HasSubstr("dnn was asked for"));
}

}  // namespace
}  // namespace ulpgate::tests
