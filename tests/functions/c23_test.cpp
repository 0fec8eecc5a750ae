// The references for C23's functions against Arb and against MPFR's own, and the inputs that they get.
#include <gtest/gtest.h>

#include <map>

#include "harness/inputs/inputs.hpp"
#include "harness/inputs/special_values.hpp"
#include "references/big.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"
// Last, since FLINT defines macros such as `ulong`.
#include "tests/support/ball.hpp"

namespace ulpgate {
namespace {

// All the special values of the f64 case, and every ninth of its other inputs.
template <class Compare>
void compare_c23_function(const std::string& name, const Compare& compare) {
  const harness::Case& subject = suites::case_named("elementwise/libm/" + name + "/f64");
  std::vector<Point> points = harness::special_points(subject.signature);
  const std::vector<Point> others = harness::fixed_inputs(subject, harness::Effort::quick, 1).points;
  for (std::size_t i = 0; i < others.size(); i += 9) points.push_back(others[i]);
  int compared = 0;
  for (const Point& point : points) {
    const auto arguments = references::question_at(subject.signature, point, Rounding::nearest).arguments;
    const std::optional<Exact> truth = subject.truth_at(point);
    const std::optional<bool> is_same = truth ? compare(arguments[0], arguments[1], *truth) : false;
    ASSERT_TRUE(is_same.value_or(true)) << name << " at " << hex_text(arguments[0]) << ", " << arguments[1];
    compared += is_same ? 1 : 0;
  }
  EXPECT_GT(compared, 500) << name;
}

using BallFunction = void (*)(arb_ptr result, double x, double y, slong bits);

void divide_by_pi(arb_ptr angle, slong bits) {
  Ball half_turn;
  arb_const_pi(half_turn, bits);
  arb_div(angle, angle, half_turn, bits);
}

template <void (*angle)(arb_ptr, arb_srcptr, slong)>
void ball_in_half_turns(arb_ptr result, double x, double /*y*/, slong bits) {
  angle(result, Ball(x), bits);
  divide_by_pi(result, bits);
}

template <int base>
void ball_of_power_minus_one(arb_ptr result, double x, double /*y*/, slong bits) {
  arb_pow(result, Ball(base), Ball(x), bits);
  arb_sub_ui(result, result, 1, bits);
}

template <int base>
void ball_of_log_of_one_plus(arb_ptr result, double x, double /*y*/, slong bits) {
  arb_add_ui(result, Ball(x), 1, ARF_PREC_EXACT);
  arb_log_base_ui(result, result, base, bits);
}

TEST(C23Functions, AgreeWithArb) {
  const std::map<std::string, BallFunction> methods{
      {"tanpi", [](arb_ptr result, double x, double, slong bits) { arb_tan_pi(result, Ball(x), bits); }},
      {"asinpi", ball_in_half_turns<arb_asin>},
      {"acospi", ball_in_half_turns<arb_acos>},
      {"atanpi", ball_in_half_turns<arb_atan>},
      {"atan2pi",
       [](arb_ptr result, double y, double x, slong bits) {
         arb_atan2(result, Ball(magnitude(y)), Ball(x), bits);
         if (is_negative(y)) arb_neg(result, result);
         divide_by_pi(result, bits);
       }},
      {"exp2m1", ball_of_power_minus_one<2>},
      {"exp10m1", ball_of_power_minus_one<10>},
      {"log2p1", ball_of_log_of_one_plus<2>},
      {"log10p1", ball_of_log_of_one_plus<10>},
      {"logp1", [](arb_ptr result, double x, double, slong bits) { arb_log1p(result, Ball(x), bits); }},
      {"powr",
       [](arb_ptr result, double x, double y, slong bits) { arb_pow(result, Ball(x), Ball(y), bits); }},
      {"rootn",
       [](arb_ptr result, double x, double n, slong bits) {
         arb_inv(result, Ball(n), bits);
         arb_pow(result, Ball(magnitude(x)), result, bits);
         if (x < 0) arb_neg(result, result);
       }},
      {"compoundn",
       [](arb_ptr result, double x, double n, slong bits) {
         arb_add_ui(result, Ball(x), 1, ARF_PREC_EXACT);
         arb_pow(result, result, Ball(n), bits);
       }},
  };
  for (const auto& each : methods) {
    compare_c23_function(each.first, [&](double x, double y, const Exact& truth) -> std::optional<bool> {
      // Balls have no special values and no -0, and far outside every format a reference only says which way.
      if (!is_finite(x) || !is_finite(y) || x == 0 || !is_ordinary(truth) || std::abs(truth.exponent) > 1100)
        return std::nullopt;
      return agrees(truth, [&](arb_ptr result, slong bits) { each.second(result, x, y, bits); });
    });
  }
}

#if MPFR_VERSION >= MPFR_VERSION_NUM(4, 2, 0)
using MpfrFunction = int (*)(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t);

template <int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
int mpfr_of_one(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr /*y*/, mpfr_rnd_t mode) {
  return function(result, x, mode);
}

template <int (*function)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t)>
int mpfr_with_integer(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) {
  return function(result, x, mpfr_get_si(n, MPFR_RNDN), mode);
}

// Unlike Arb, this sees the special values, and whether a value is exact or on which side of a short number.
TEST(C23Functions, AgreeWithThoseOfMpfrInEveryBit) {
  const std::map<std::string, MpfrFunction> methods{
      {"tanpi", mpfr_of_one<mpfr_tanpi>},
      {"asinpi", mpfr_of_one<mpfr_asinpi>},
      {"acospi", mpfr_of_one<mpfr_acospi>},
      {"atanpi", mpfr_of_one<mpfr_atanpi>},
      {"atan2pi", mpfr_atan2pi},
      {"exp2m1", mpfr_of_one<mpfr_exp2m1>},
      {"exp10m1", mpfr_of_one<mpfr_exp10m1>},
      {"log2p1", mpfr_of_one<mpfr_log2p1>},
      {"log10p1", mpfr_of_one<mpfr_log10p1>},
      {"powr", mpfr_powr},
      {"rootn", mpfr_with_integer<mpfr_rootn_si>},
      {"compoundn", mpfr_with_integer<mpfr_compound_si>},
  };
  const auto text = [](const Exact& exact) {
    if (std::abs(exact.exponent) > 7000)
      return std::string(exact.head < 0 ? "-" : "") + (exact.exponent > 0 ? "huge" : "tiny");
    return hex_text(exact.head) + hex_text(exact.tail + 0.0) + std::to_string(exact.exponent);
  };
  for (const auto& each : methods) {
    compare_c23_function(each.first, [&](double x, double y, const Exact& truth) -> std::optional<bool> {
      // MPFR gives 1 here. IEEE 754 has NaN, as do glibc and OCML.
      if (each.first == "powr" && x == 1 && is_nan(y)) return is_nan(truth.head);
      references::Big result(references::exact_bits);
      const int ternary = each.second(result, references::Big(53, x), references::Big(53, y), MPFR_RNDZ);
      const Exact theirs = references::from_truncated(result, ternary);
      return is_nan(truth.head) ? is_nan(theirs.head) : text(truth) == text(theirs);
    });
  }
}
#endif

// How many of the case's quick inputs have a true value for which `is_hard` holds.
template <class IsHard>
std::ptrdiff_t count_of_hard_inputs(const std::string& name, const IsHard& is_hard) {
  const harness::Case& subject = suites::case_named("elementwise/libm/" + name + "/f64");
  return std::ranges::count_if(
      harness::fixed_inputs(subject, harness::Effort::quick, 1).points, [&](const Point& point) {
        const auto arguments = references::question_at(subject.signature, point, Rounding::nearest).arguments;
        return is_hard(magnitude(arguments[0]), magnitude(arguments[1]),
                       [&] { return subject.truth_at(point).value(); });
      });
}

TEST(C23Functions, AreTriedWhereTheyAreHard) {
  for (const char* name : {"pown", "powr", "compoundn"}) {
    const auto is_huge_power_in_range = [](double, double n, const auto& truth) {
      return n > 1e5 && n < 1e18 && std::abs(truth().exponent) > 1 && std::abs(truth().exponent) < 1000;
    };
    EXPECT_GT(count_of_hard_inputs(name, is_huge_power_in_range), 300) << name;
  }
  const auto is_exact_root = [](double x, double n, const auto& truth) {
    return n > 2 && n < 13 && magnitude(exactly(x).head) > 1 && is_ordinary(truth()) && truth().tail == 0;
  };
  EXPECT_GT(count_of_hard_inputs("rootn", is_exact_root), 100);
  const auto is_far_pole = [](double x, double, const auto& truth) {
    return x > 100 && x < 1e12 && magnitude(truth().head) == inf;
  };
  EXPECT_GT(count_of_hard_inputs("tanpi", is_far_pole), 100);
}

}  // namespace
}  // namespace ulpgate
