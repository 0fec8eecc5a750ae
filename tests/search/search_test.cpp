// The search: its windows against the reference, and whole runs on kernels with hidden faults.
#include <fmt/format.h>

#include "harness/inputs/samples.hpp"
#include "harness/search/fit.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using harness::Fit;
using nlohmann::json;
using testing::HasSubstr;

using suites::case_named;

std::optional<Fit> fit_at(const std::string& id, double x) {
  harness::Random random(0, id, harness::Purpose::search);
  return fit_window(case_named(id), {bit_cast<Bits>(x)}, 1 << 20, random);
}

// At both ends, where a polynomial is at its worst, and between; for outputs on both sides of the truth.
void expect_true_errors(const harness::Case& subject, const Fit& fit, harness::Random& random) {
  const Format format = format_of(subject.signature.result);
  const std::uint32_t last = fit.window.count - 1;
  for (const auto index : {0U, last, static_cast<std::uint32_t>(random.between(0, last))}) {
    const Point point = fit.point_at(index);
    const Exact truth = subject.truth_at(point).value_or(Exact{not_a_number});
    const Bits got = format.at_rank(format.rank(round_to(format, truth)) + random.between(-2, 2));
    const Error error = measure(format, got, truth);
    // A hair from a power of two, the polynomial cannot tell which ulp applies.
    const bool on_an_edge = std::min(magnitude(truth.head) - 1 + magnitude(truth.tail),
                                     2 - magnitude(truth.head) - magnitude(truth.tail)) < 0x1p-60;
    if (error.mismatch == Mismatch::zero_sign || on_an_edge) continue;
    EXPECT_NEAR(fit.window.error_at(index, decode(format, got)), error.ulp, fit.bound)
        << fmt::format("{} at {:#x}, {:#x}", subject.id, point[0], point[1]);
  }
  EXPECT_LE(fit.bound, 0x1p-7);
}

TEST(Window, ItsErrorsAreWithinItsBoundOfTheTrueOnes) {
  for (const char* id :
       {"elementwise/libm/exp/f64", "elementwise/libm/log/f64", "elementwise/libm/tan/f64",
        "elementwise/libm/acosh/f64", "special/libm/erfc/f64", "special/libm/tgamma/f64",
        "elementwise/libm/pow/f64", "elementwise/libm/pow/f32", "elementwise/libm/atan2/f32"}) {
    const harness::Case& subject = case_named(id);
    harness::Random random(1, id, harness::Purpose::search);
    int fitted = 0;
    for (int i = 0; i < 200; ++i) {
      const Point place = sample(subject, static_cast<harness::Spread>(i % harness::spread_count), random);
      const std::optional<Fit> fit = fit_window(subject, place, 1 << 16, random);
      if (!fit) continue;
      ++fitted;
      expect_true_errors(subject, *fit, random);
    }
    EXPECT_GT(fitted, 50) << id;
  }
}

TEST(Window, HoldsAtSubnormalResultsAndAcrossABinadeOfTheResult) {
  const std::string id = "elementwise/libm/exp/f64";
  harness::Random random(2, id, harness::Purpose::search);
  for (const double x : {-708.3964185322641, -708.74, -744.0, 0.6931471805599453, 709.78, 0x1p-1074, 1.0}) {
    const std::optional<Fit> fit = fit_at(id, x);
    if (!fit) FAIL() << x;
    EXPECT_EQ(fit->window.count, 1 << 20) << x;
    for (int i = 0; i < 20; ++i) expect_true_errors(case_named(id), *fit, random);
  }
}

TEST(Window, ThereIsNoneWhereNoPolynomialFits) {
  EXPECT_FALSE(fit_at("elementwise/libm/exp/f64", 709.782712893384));  // the last that does not overflow
  EXPECT_FALSE(fit_at("elementwise/libm/tan/f64", 1.5707963267948966));
  EXPECT_FALSE(fit_at("elementwise/libm/sin/f64", 1e300));
  EXPECT_FALSE(fit_at("elementwise/libm/log/f64", -1));
  EXPECT_FALSE(fit_at("elementwise/libm/floor/f64", 3));
}

TEST(Searching, KeepsClearOfTheInputsOnWhichEigenNeverEnds) {
  const auto single = [](float x) { return Bits{bit_cast<std::uint32_t>(x)}; };
  for (const std::string variant : {"", "/scalar"}) {
    const harness::Case& betainc = case_named("special/eigen/betainc/f32" + variant);
    EXPECT_FALSE(betainc.may_try({single(1e8F), single(10.5F), single(0x1.fffffep-1F)}));
    EXPECT_TRUE(betainc.may_try({single(100), single(10.5F), single(0.9F)}));
    for (const std::string function : {"zeta", "polygamma"}) {
      const harness::Case& subject = case_named(fmt::format("special/eigen/{}/f64{}", function, variant));
      EXPECT_FALSE(subject.may_try({bit_cast<Bits>(2.0), bit_cast<Bits>(-0x1p50 - 0.5)}));
      EXPECT_TRUE(subject.may_try({bit_cast<Bits>(2.0), bit_cast<Bits>(-9.5)}));
    }
  }
}

class Search : public Program {
 protected:
  json case_of(const std::string& arguments, int status) {
    return report_of(arguments + " --effort full " + faulty_kernels(), status)["cases"][0];
  }
};

TEST_F(Search, FindsAFaultTooRareForTheSamples) {
  const std::string id = "elementwise/libm/sqrt/f64";
  const json sampled = case_of(id + " --search 0", 0);
  EXPECT_FALSE(sampled.contains("search"));

  const json searched = case_of(id, 1);
  EXPECT_THAT(last.out, HasSubstr("a lower bound"));
  EXPECT_GT(searched["search"]["scanned"], 1e8);
  EXPECT_EQ(searched["search"]["refuted"], 0);
  EXPECT_EQ(searched["max_steps"], 1);
  EXPECT_GT(searched["max_ulp"], 1.49);
  EXPECT_EQ(searched["inputs"], sampled["inputs"].get<int>() + searched["failed"].get<int>());
  for (const char* fixed : {"digest", "input_digest", "cells"})
    EXPECT_EQ(searched[fixed], sampled[fixed]) << fixed;

  const json& worst = searched["worst"][0];
  const json alone = json::parse(
      ulpgate(fmt::format("eval {} {} --json {}", id, worst["args"][0].get<std::string>(), faulty_kernels()))
          .out);
  EXPECT_EQ(alone["got"], worst["got"]);
  EXPECT_EQ(alone["ulp"], searched["max_ulp"]);
}

TEST_F(Search, FindsARareFaultByAFusedScanOrInSpiteOfOne) {
  const std::string backend = " --effort full --backend " + shell_word(build_folder() / "faulty/host/rarely");
  for (const std::string id : {"elementwise/libm/sqrt/f64", "elementwise/intrinsic/sqrt/f64/rn"}) {
    SCOPED_TRACE(id);
    const json searched = report_of(id + backend, 1)["cases"][0];
    EXPECT_EQ(searched["status"], "fail");
    EXPECT_GT(searched["search"]["scanned"], 1e8);
    EXPECT_EQ(searched["search"]["refuted"], 0);
    EXPECT_EQ(searched["max_steps"], 1);
    EXPECT_GT(searched["max_ulp"], 1.49);
  }
}

TEST_F(Search, ClimbsToANarrowPeakRepeatsAndGoesOnFromAReport) {
  const std::string id = "elementwise/libm/div/f32";
  write_budgets("loose.json", R"({"cases": "elementwise/libm/div/f32", "max_ulp": 120})");
  const std::string held = id + " --budgets loose.json";
  EXPECT_LT(case_of(held + " --search 0", 0)["max_ulp"], 120);

  json searched = case_of(held, 1);
  EXPECT_NEAR(std::stod(searched["worst"][0]["args"][0].get<std::string>()), 5.4321, 1e-5);
  EXPECT_NEAR(std::stod(searched["worst"][0]["args"][1].get<std::string>()), 1.2345, 1e-5);
  const std::string run = fmt::format("run {} --effort full {}", held, faulty_kernels());
  ASSERT_EQ(shell("taskset 1 ulpgate " + run + " --out one_core.json").status, 1);
  json on_one_core = json::parse(read_text(folder / "one_core.json"))["cases"][0];
  on_one_core["seconds"] = searched["seconds"];
  EXPECT_EQ(on_one_core, searched);

  EXPECT_EQ(case_of(held + " --search 0 --search-from one_core.json", 1)["max_ulp"], searched["max_ulp"]);
  EXPECT_THAT(last.out, HasSubstr("--search 0 --search-from one_core.json"));

  ASSERT_EQ(ulpgate("draft one_core.json --out known.json").status, 0);
  EXPECT_EQ(case_of(held + " --budgets known.json --search 0 --search-from one_core.json", 0)["status"],
            "known");
}

TEST_F(Search, BadOptionsAreRefused) {
  expect_refusal("run elementwise/libm/exp/f64 --search 2", 2, {"--effort full"});
  expect_refusal("run elementwise/libm/exp/f64 --effort full --search -1", 2, {"--search"});
  expect_refusal("run elementwise/libm/exp/f64 --effort full --search-from none.json", 2, {"none.json"});
}

}  // namespace
}  // namespace ulpgate::tests
