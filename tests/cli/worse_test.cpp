// What diffs and baselines call worse, end to end, on kernels and rows that each test makes for itself.
#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// The square roots of the 1024 f16 values from 1 to 2, which lie in one cell.
class WorseRows : public Program {
 protected:
  // `spoil(row, root)` gives the output for a row.
  void write_rows(const std::string& name, const std::function<double(int, double)>& spoil) const {
    std::string text;
    for (int row = 0; row < 1024; ++row) {
      const double x = 1 + row / 1024.0;
      text += fmt::format("{:a},{:a}\n", x, spoil(row, std::round(std::sqrt(x) * 1024) / 1024));
    }
    write(name + ".csv", text);
  }
  void write_errors(const std::string& name, const std::function<int(int)>& steps) const {
    write_rows(name, [&](int row, double root) { return root + steps(row) / 1024.0; });
  }
  void write_nans(const std::string& name, const std::function<bool(int)>& is_nan) const {
    write_rows(name, [&](int row, double root) { return is_nan(row) ? NAN : root; });
  }

  // Judges both files, and expects one change from the diff and from the baseline, and the gate's status.
  void expect_change(const std::string& before, const std::string& after, const std::string& change,
                     int status, const std::string& slack = "") {
    SCOPED_TRACE(before + " -> " + after + slack);
    ASSERT_LE(ulpgate("judge sqrt f16 --out old.json " + before).status, 1);
    last = ulpgate("judge sqrt f16 --out new.json --baseline old.json --regressions-only " + after + slack);
    EXPECT_EQ(last.status, status) << last.out << last.err;
    expect_valid_report("new.json");
    EXPECT_EQ(results_in("new.json")["cases"][0]["baseline"]["change"], change);
    const Outcome diff = ulpgate("diff old.json new.json" + slack);
    EXPECT_EQ(diff.status, status);
    EXPECT_THAT(diff.out, HasSubstr("1 " + change));
  }
};

TEST_F(WorseRows, ErrorsThatGrewUnderALargerOne) {
  write_errors("one", [](int row) { return row == 7 ? 200 : row < 500 ? 5 : 0; });
  write_errors("grown", [](int row) { return row == 7 ? 100 : row < 500 ? 12 : 0; });
  write_errors("more", [](int row) { return row == 7 ? 100 : row < 600 ? 5 : 0; });
  write_errors("less", [](int row) { return row == 7 ? 100 : row < 500 ? 5 : 0; });
  expect_change("one.csv", "grown.csv", "worse", 1);
  expect_change("one.csv --max-ulp 300", "grown.csv --max-ulp 300", "worse", 1);
  expect_change("one.csv", "grown.csv", "better", 0, " --slack 7");
  expect_change("one.csv", "less.csv", "better", 0);
  // No slack excuses an input that newly breaks its limit.
  expect_change("one.csv --max-ulp 1", "more.csv --max-ulp 1", "worse", 1, " --slack 7");
  expect_change("one.csv --max-ulp 300", "more.csv --max-ulp 1", "worse", 1, " --slack 7");
}

TEST_F(WorseRows, OtherLimitsChangeNoComparison) {
  write_errors("five", [](int /*row*/) { return 5; });
  write_errors("three", [](int /*row*/) { return 3; });
  expect_change("five.csv --max-ulp 9", "five.csv --max-ulp 1", "identical", 0);
  EXPECT_THAT(last.out, HasSubstr("its status went from pass to fail"));
  expect_change("five.csv --max-ulp 9", "three.csv --max-ulp 1", "better", 0);
  expect_change("three.csv --max-ulp 1", "five.csv --max-ulp 9", "worse", 1);
  EXPECT_EQ(ulpgate("judge sqrt f16 three.csv --max-ulp 1 --baseline old.json").status, 1);
}

TEST_F(WorseRows, AMismatchThatMoved) {
  write_nans("three", [](int row) { return row == 1 || row == 2 || row == 3; });
  write_nans("moved", [](int row) { return row == 1 || row == 2 || row == 4; });
  write_nans("other", [](int row) { return row == 4; });
  write_nans("fewer", [](int row) { return row == 2; });
  expect_change("three.csv", "moved.csv", "worse", 1);
  expect_change("three.csv", "other.csv", "worse", 1);
  expect_change("three.csv", "fewer.csv", "better", 0);

  // These are too many to list.
  write_nans("half", [](int row) { return row < 512; });
  write_nans("shifted", [](int row) { return row > 0 && row <= 512; });
  write_nans("quarter", [](int row) { return row < 300; });
  write_nans("all", [](int /*row*/) { return true; });
  write_rows("half-and-more",
             [](int row, double root) { return row < 512 ? NAN : root + (row == 600) / 1024.0; });
  expect_change("half.csv", "shifted.csv", "worse", 1);
  expect_change("half.csv", "quarter.csv", "incomparable", 1);
  expect_change("half-and-more.csv", "half.csv", "better", 0);
  expect_change("all.csv", "quarter.csv", "better", 0);
}

TEST_F(WorseRows, AMendedMismatchMayHaveAnyErrorWithinItsLimit) {
  write_nans("broken", [](int row) { return row < 10; });
  write_errors("mended", [](int row) { return row < 10 ? 20 : 0; });
  write_errors("spread", [](int row) { return row < 11 ? 20 : 0; });
  expect_change("broken.csv --max-ulp 30", "mended.csv --max-ulp 30", "better", 0);
  expect_change("broken.csv --max-ulp 30", "spread.csv --max-ulp 30", "worse", 1);
  expect_change("broken.csv --max-ulp 3", "mended.csv --max-ulp 3", "worse", 1);
}

TEST_F(WorseRows, AMendedMismatchHidesNoErrorAtAnotherInput) {
  write_errors("beside", [](int row) { return row == 900 ? 20 : 0; });
  write_errors("in_place", [](int row) { return row == 2 ? 20 : 0; });
  for (const int mismatches : {3, 500}) {
    write_nans("broken", [&](int row) { return row < mismatches; });
    expect_change("broken.csv --max-ulp 30", "beside.csv --max-ulp 30", "worse", 1);
    expect_change("broken.csv", "beside.csv", "worse", 1);
    expect_change("broken.csv", "in_place.csv", "better", 0);
  }
}

TEST_F(WorseRows, ASampleThatRepeatsRowsIsHeldToAllInputsWithoutAlarm) {
  std::string all;
  for (int bits = 0; bits < 1 << 16; ++bits) {
    const int exponent = (bits >> 10) & 31;
    const double fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(1024 + fraction, exponent - 25);
    // Only an encoding tells one NaN from another.
    all += std::isnan(size)
               ? fmt::format("bits:0x{0:04x},nan\n", bits)
               : fmt::format("{:a},{:a}\n", bits >> 15 ? -size : size, bits == 0x3c00 ? 1.5 : size);
  }
  write("all.csv", all);
  ASSERT_LE(ulpgate("judge fabs f16 all.csv --out old.json").status, 1);
  ASSERT_EQ(results_in("old.json")["cases"][0]["exhaustive"], true);
  write("same.csv", "1,1.5\n1,1.5\n1,1.5\n");
  write("worse.csv", "1,1.5\n1,1.5\n2,2.5\n");
  EXPECT_EQ(ulpgate("judge fabs f16 same.csv --baseline old.json").status, 0);
  EXPECT_EQ(ulpgate("judge fabs f16 worse.csv --baseline old.json").status, 1);
}

class WorseKernels : public Program {
 protected:
  // A backend of one kernel, whose body has `x`, and `y` if the function has two arguments.
  void make_backend(const std::string& name, const std::string& id, const std::string& body) const {
    write("kernel.cpp", fmt::format(R"(#include <math.h>
      #include <stdlib.h>
      #include <ulpgate_abi.h>
      using T = {};
      static T f(T x, T y) {{ {} }}
      static ulpgate_status run(const ulpgate_call* call, ulpgate_message*) {{
        const T* x = (const T*)call->inputs[0].data;
        const T* y = (const T*)call->inputs[call->input_count - 1].data;
        for (int64_t i = 0; i < call->inputs[0].shape[0]; ++i) ((T*)call->outputs[0].data)[i] = f(x[i], y[i]);
        return ULPGATE_OK;
      }}
      static const ulpgate_kernel kernel = {{"{}", run}};
      static const ulpgate_fact fact = {{"compiler", "c++"}};
      static const ulpgate_module all = {{ULPGATE_ABI_VERSION, "host", nullptr, &fact, 1, &kernel, 1, nullptr}};
      const ulpgate_module* ulpgate_module_entry() {{ return &all; }})",
                                    id.ends_with("f64") ? "double" : "float", body, id));
    const Outcome built = shell(fmt::format(
        "mkdir -p {0} && c++ -O1 -ffp-contract=off -shared -fPIC -I{1} kernel.cpp -o {0}/kernel.so", name,
        shell_word(ULPGATE_SOURCE_DIR "/backends/abi")));
    ASSERT_EQ(built.status, 0) << built.err;
    write_budgets("none.json", fmt::format(R"({{"cases": "{}", "unbounded": true}})", id));
  }

  void store(const std::string& arguments) const {
    ASSERT_LE(ulpgate("run --out old.json " + arguments).status, 1);
  }
  json against_baseline(const std::string& arguments, int status) {
    return report_of(arguments + " --baseline old.json", status)["cases"][0]["baseline"];
  }

  const std::string root32 = "elementwise/libm/sqrt/f32";
  const std::string root64 = "elementwise/libm/sqrt/f64";
};

TEST_F(WorseKernels, TwoBackendsAreNotBetterWhereMostChangesAreForTheWorse) {
  make_backend("one", root32, "return x == 4 ? 3 : sqrtf(x);");
  make_backend("many", root32, "return x >= 4 && x < 8 ? 1.1f * sqrtf(x) : sqrtf(x);");
  const std::string both = "./one ./many --budgets none.json " + root32;
  EXPECT_EQ(diff_of(both, 1)["sqrt/f32"]["change"], "worse");
  EXPECT_EQ(diff_of(both + " --slack 3e6", 0)["sqrt/f32"]["change"], "changed");
}

TEST_F(WorseKernels, TwoBackendsShowWhatTwoReportsCannot) {
  make_backend("broken", root64, "return x > 1 && x < 1.8 ? NAN : sqrt(x);");
  make_backend("shrunk", root64, "return x > 1 && x < 1.7 ? NAN : sqrt(x);");
  make_backend("moved", root64, "return x > 1.2 && x < 1.9 ? NAN : sqrt(x);");
  const std::string cases = root64 + " --effort full --search 0";
  store(cases + " --backend ./broken");
  EXPECT_EQ(against_baseline(cases + " --backend ./shrunk --regressions-only", 1)["change"], "incomparable");
  EXPECT_THAT(last.out, HasSubstr("not excused"));
  EXPECT_EQ(diff_of("./broken ./shrunk " + cases, 0)["sqrt/f64"]["change"], "better");
  EXPECT_EQ(diff_of("./broken ./moved " + cases, 1)["sqrt/f64"]["change"], "worse");
}

TEST_F(WorseKernels, AnOldCrashExcusesOnlyItself) {
  make_backend("aborts", root32, "if (x == 1) abort(); return sqrtf(x);");
  make_backend("exits", root32, "if (x == 1) _Exit(9); return sqrtf(x);");
  make_backend("zero", root32, "return 0;");
  make_backend("sound", root32, "return sqrtf(x);");
  store(root32 + " --backend ./aborts");
  const std::string gate = root32 + " --regressions-only --backend ./";
  // A run in which no case gave an output is red whatever is excused.
  EXPECT_TRUE(against_baseline(gate + "aborts", 1).contains("excused"));
  EXPECT_FALSE(against_baseline(gate + "exits", 1).contains("excused"));
  EXPECT_FALSE(against_baseline(gate + "zero", 1).contains("excused"));
  against_baseline(gate + "sound", 0);
}

TEST_F(WorseKernels, AQuickRunIsHeldToAFullBaseline) {
  // A quarter of the binade has an error that nothing later exceeds.
  const std::string flaw = "if (x > 2 && x < 2.5) return 1.5 * sqrt(x); ";
  make_backend("old", root64, flaw + "return sqrt(x);");
  make_backend("new", root64, flaw + "return x > 3 && x < 4 ? sqrt(x) * (1 + 1e-9) : sqrt(x);");
  const std::string cases = root64 + " --budgets none.json";
  store(cases + " --backend ./old --effort full --search 0");
  for (const std::string seed : {" --seed 0", " --seed 5"}) {
    EXPECT_NE(against_baseline(cases + seed + " --backend ./old", 0)["change"], "worse");
    EXPECT_EQ(against_baseline(cases + seed + " --backend ./new", 1)["change"], "worse");
  }

  store(root64 + " --backend ./old --effort full --search 0");
  EXPECT_EQ(against_baseline(root64 + " --backend ./old --regressions-only", 0)["excused"], true);
  EXPECT_EQ(against_baseline(root64 + " --backend ./old --regressions-only --seed 5", 0)["excused"], true);
  against_baseline(root64 + " --backend ./new --regressions-only", 1);
}

TEST_F(WorseKernels, AFailureAtNewInputsIsExcusedOnlyIfTheBitsAreTheSame) {
  const std::string flaw = "if (x > 3.1 && x < 3.1005) return 2; ";
  make_backend("old", root64, flaw + "return x == 1 ? nextafter(1, 2) : sqrt(x);");
  make_backend("new", root64, flaw + "return sqrt(x);");
  write_budgets("loose.json", R"({"cases": "*/sqrt/f64", "max_ulp": 2})");
  const std::string cases = root64 + " --budgets loose.json --backend ./old";
  ASSERT_EQ(ulpgate("run --out old.json " + cases).status, 0);
  const std::string full = " --effort full --search 0 --regressions-only";
  EXPECT_EQ(against_baseline(cases + full, 0)["excused"], true);
  EXPECT_THAT(last.out, HasSubstr("its status went from pass to fail"));
  against_baseline(root64 + " --budgets loose.json --backend ./new" + full, 1);
}

// The fixture is the first release's report of this backend, which has no counts of steps in its cells.
TEST_F(WorseKernels, ABaselineOfTheFirstReleaseStillGates) {
  const std::string id = "elementwise/libm/fdim/f32";
  const std::string flaw = "if (x == 1 && y == 0.5f) return 0.75f; ";
  make_backend("same", id, flaw + "return fdimf(x, y);");
  make_backend("mended", id, "return fdimf(x, y);");
  make_backend("grown", id, flaw + "return fdimf(x, y) * (x > 1.2f && x < 1.4f && y > 0 ? 1.0001f : 1);");
  make_backend("gross", id, flaw + "return fdimf(x, y) + (x > 4 && x < 8 && isfinite(y) ? 1e9f : 0);");
  std::filesystem::copy(ULPGATE_SOURCE_DIR "/tests/fixtures/baseline-0.1.0.json", folder / "old.json");
  for (const std::string& options : {std::string(" --budgets none.json"), std::string(" --regressions-only"),
                                     std::string(" --regressions-only --seed 3")}) {
    SCOPED_TRACE(options);
    EXPECT_EQ(against_baseline(id + options + " --backend ./same", 0)["change"], "identical");
    EXPECT_EQ(against_baseline(id + options + " --backend ./mended", 0)["change"], "better");
    EXPECT_EQ(against_baseline(id + options + " --backend ./grown", 1)["change"], "worse");
  }

  // As if its inputs could not be made again.
  json stored = results_in("old.json");
  stored["cases"][0]["input_digest"] = stored["cases"][0]["digest"] = "0123456789abcdef";
  stored["cases"][0]["worst"] = json::array();
  write("old.json", stored.dump());
  EXPECT_EQ(against_baseline(id + " --budgets none.json --backend ./same --seed 3", 0)["change"],
            "incomparable");
  EXPECT_EQ(against_baseline(id + " --budgets none.json --backend ./gross --seed 3", 1)["change"], "worse");
}

TEST_F(WorseKernels, ASweepsOwnCountsOutrankThoseOfItsSample) {
  write("kernel.hpp", R"(#include <cmath>
    #include <cstdlib>
    inline float kernel(float x) {
      static const float from = std::atof(std::getenv("FROM")), to = std::atof(std::getenv("TO"));
      return from <= x && x <= to ? std::nextafter(x, 9.0f) : x;
    })");
  const auto check = [&](const std::string& wrong_inputs, const std::string& options) {
    last = shell(wrong_inputs + " ulpgate check --platform host --cache cache --include kernel.hpp " +
                 "--expr 'kernel(x)' --truth 'x + 0' --type f32 --range=1:1.999 " + options);
    return last.status;
  };
  // Every sample holds 1, and hardly any holds one of these nine.
  ASSERT_EQ(check("FROM=1.3 TO=1.300001", "--out old.json"), 0) << last.err;
  EXPECT_EQ(check("FROM=1 TO=1", "--out new.json --baseline old.json"), 0) << last.out;
  EXPECT_EQ(results_in("new.json")["cases"][0]["baseline"]["change"], "better");
}

TEST_F(WorseKernels, SweepsShowGrowthAndMovedMismatchesWithinACell) {
  // One build serves for all, since the environment chooses the faults.
  write("kernel.hpp", R"(#include <cmath>
    #include <cstdlib>
    inline float kernel(float x) {
      static const float scale = std::atof(std::getenv("SCALE")), hole = std::atof(std::getenv("HOLE"));
      return x == 1.5f ? 9 : x == 1.125f || x == hole ? NAN : scale * std::sqrt(x);
    })");
  const auto check = [&](const std::string& faults, const std::string& options) {
    last = shell(faults +
                 " ulpgate check --platform host --cache cache --include kernel.hpp --expr 'kernel(x)' " +
                 "--truth sqrt --type f32 --range=1:1.999 --out new.json " + options);
    return last.status;
  };
  const std::string stored = "SCALE=1.0001 HOLE=1.25";
  ASSERT_EQ(check(stored, ""), 1) << last.err;
  ASSERT_EQ(results_in("new.json")["cases"][0]["cells"]["swept"], true);
  expect_valid_report("new.json");
  shell("mv new.json old.json");
  for (const std::string effort : {" --effort full", " --effort quick", " --effort quick --seed 2"}) {
    SCOPED_TRACE(effort);
    const std::string gate = "--baseline old.json --regressions-only" + effort;
    EXPECT_EQ(check(stored, gate), 0) << last.out;
    EXPECT_EQ(check("SCALE=1.00001 HOLE=1.25", gate), 0) << last.out;
    // About 1,000 steps become 10,000, which a screen counts in one bin.
    EXPECT_EQ(check("SCALE=1.001 HOLE=1.25", gate), 1);
    EXPECT_THAT(last.out, HasSubstr("worse than the baseline: outputs at least"));
    EXPECT_EQ(check("SCALE=1.00001 HOLE=1.75", gate), 1);
    EXPECT_THAT(last.out, HasSubstr("an input that had no mismatch has one"));
  }
}

}  // namespace
}  // namespace ulpgate::tests
