// The models of the approximate instructions, against MPFR. The manuals' own examples are among the rows.
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "tests/emulator/evaluate.hpp"
#include "tests/emulator/formats.hpp"

namespace ulpgate::emulator {
namespace {

using Function = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

// The whole and the half turns are taken out exactly, so that the zeros are exact.
template <int quarters_ahead>
int sine_of_turns(mpfr_ptr result, mpfr_srcptr turns, mpfr_rnd_t way) {
  static Exact angle(0, 256);
  mpfr_frac(angle.get(), turns, way);
  mpfr_mul_ui(angle.get(), angle.get(), 2, way);
  mpfr_add_d(angle.get(), angle.get(), quarters_ahead / 2.0, way);
  if (mpfr_inf_p(turns) != 0) return mpfr_set_d(result, std::nan(""), way);
  if (mpfr_integer_p(angle.get()) != 0) return mpfr_set_ui(result, 0, way);
  mpfr_const_pi(result, way);
  mpfr_mul(angle.get(), angle.get(), result, way);
  return mpfr_sin(result, angle.get(), way);
}

int inverse(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t way) { return mpfr_ui_div(result, 1, x, way); }

// MPFR's own gives +infinity for -0.
int inverse_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t way) {
  mpfr_sqrt(result, x, way);
  return inverse(result, result, way);
}

struct Approximate {
  std::string name;
  Function function;
  bool flushes = false;

  Format format() const { return name.ends_with("16") ? f16 : name.ends_with("32") ? f32 : f64; }
  // In ulps. The f32 models start from a series whose own error is a millionth of that.
  double largest_error() const {
    return name.ends_with("16") ? 0.51 : name.ends_with("32") ? 1.000001 : 0x1p29;
  }
};

// In ulps. Where the true result is out of range or no number, it is 0 or infinite.
double error_of(const Approximate& instruction, double result, mpfr_ptr exact) {
  const Format format = instruction.format();
  static Exact work;
  mpfr_set(work.get(), exact, MPFR_RNDN);
  const double nearest = format.rounded(work.get(), MPFR_RNDN);
  if (mpfr_zero_p(exact) != 0) return result == 0 ? 0 : HUGE_VAL;
  if (!std::isfinite(nearest) || !std::isfinite(result))
    return is_same_number(result, nearest) ? 0 : HUGE_VAL;
  if (instruction.flushes && std::abs(result) < 0x1p-126)
    return result == 0 && std::abs(mpfr_get_d(exact, MPFR_RNDZ)) < 0x1p-126 ? 0 : HUGE_VAL;
  mpfr_sub_d(work.get(), exact, result, MPFR_RNDN);
  mpfr_div_2si(work.get(), work.get(), format.last_place(exact), MPFR_RNDN);
  return -mpfr_get_d(work.get(), MPFR_RNDN);
}

void expect_faithful_models(const Approximate& instruction, const Code& code) {
  const Format format = instruction.format();
  std::mt19937_64 random(3);
  std::vector<Arguments> arguments(6000);
  for (Arguments& each : arguments) each[0] = format.hard_bits(random);
  std::vector<std::vector<u64>> results;
  for (const Model model : {Model::nearest, Model::down, Model::up, Model::scattered})
    results.push_back(evaluate(targets[0], code, arguments, {}, model));
  EXPECT_EQ(std::set(results.begin(), results.end()).size(), results.size()) << "two models are alike";

  Exact argument;
  Exact exact;
  std::array<double, 2> extremes{};
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const double x = format.value_of(arguments[k][0]);
    mpfr_set_d(argument.get(), instruction.flushes && std::abs(x) < 0x1p-126 ? std::copysign(0, x) : x,
               MPFR_RNDN);
    instruction.function(exact.get(), argument.get(), MPFR_RNDN);
    for (std::size_t model = 0; model < results.size(); ++model) {
      const double error = error_of(instruction, format.value_of(results[model][k]), exact.get());
      // The f64 root's reciprocal is rounded twice.
      const double of_nearest = instruction.name == "v_rsq_f64" ? 1.5 : 0.500001;
      // No error is documented for these two, and their models add an absolute one. The sum may
      // have a larger ulp than the truth.
      const bool is_circular = instruction.name == "v_sin_f32" || instruction.name == "v_cos_f32";
      const double absolute = is_circular && std::isfinite(x) && mpfr_zero_p(exact.get()) == 0
                                  ? std::ldexp(std::min(4 * std::abs(x), 1.0),
                                               -24 - static_cast<int>(format.last_place(exact.get())))
                                  : 0;
      ASSERT_LE(std::abs(error), model == 0 ? of_nearest
                                            : instruction.largest_error() + absolute +
                                                  (absolute != 0 ? 1 + absolute * 0x1p-23 : 0))
          << model_names[model] << " at " << std::hexfloat << x;
      extremes = {std::min(extremes[0], error), std::max(extremes[1], error)};
    }
  }
  // Or a verdict could stand that the hardware's larger error would overturn.
  EXPECT_LT(extremes[0], -0.98 * instruction.largest_error());
  EXPECT_GT(extremes[1], 0.98 * instruction.largest_error());
}

TEST(EmulatorModels, DifferAndFillButDoNotExceedTheDocumentedError) {
  const std::vector<Approximate> instructions{
      {"v_exp_f16", mpfr_exp2},        {"v_exp_f32", mpfr_exp2, true},     {"v_log_f16", mpfr_log2},
      {"v_log_f32", mpfr_log2, true},  {"v_sin_f16", sine_of_turns<0>},    {"v_sin_f32", sine_of_turns<0>},
      {"v_cos_f16", sine_of_turns<1>}, {"v_cos_f32", sine_of_turns<1>},    {"v_rcp_f16", inverse},
      {"v_rcp_f32", inverse, true},    {"v_rcp_iflag_f32", inverse, true}, {"v_rcp_f64", inverse},
      {"v_rsq_f16", inverse_root},     {"v_rsq_f32", inverse_root, true},  {"v_rsq_f64", inverse_root},
      {"v_sqrt_f16", mpfr_sqrt},       {"v_sqrt_f32", mpfr_sqrt, true},    {"v_sqrt_f64", mpfr_sqrt}};
  std::vector<std::string> texts;
  for (const Approximate& each : instructions)
    texts.push_back(each.name + (each.name.ends_with("64") ? " v[0:1], v[2:3]" : " v0, v2"));
  const std::vector<Code> functions = assemble(targets[0], texts);
  for (std::size_t index = 0; const Approximate& each : instructions) {
    SCOPED_TRACE(each.name);
    expect_faithful_models(each, functions[index++]);
  }
}

}  // namespace
}  // namespace ulpgate::emulator
