// Elementary functions by tables and short series. They serve the first precision, at which nearly every
// value is decided; other precisions, and unusual arguments, go to MPFR.
#include "references/real.hpp"

#include <numbers>

#include "references/estimate.hpp"

namespace ulpgate::references {
namespace {

constexpr long table_steps = 256;            // to a unit, or to an octave
constexpr long first_centre = 192;           // logarithms are tabulated from 3/4 to 3/2
constexpr mpfr_exp_t reduced_exponent = -9;  // of what is left for a series

struct ElementaryTables {
  BigReal one{first_bits, 1};
  BigReal log_two = computed(first_bits, mpfr_const_log2);
  // log(2) / table_steps. The head is short, so that its multiples are exact.
  BigReal step_head{first_bits};
  BigReal step_tail{first_bits};
  std::vector<BigReal> centres;
  std::vector<BigReal> logarithms;  // of the centres
  std::vector<BigReal> powers;      // 2^(j / table_steps)
  std::vector<BigReal> for_atanh;   // 2 / (2k + 1)
  std::vector<BigReal> for_expm1;   // 1 / (k + 1)!
  std::vector<BigReal> for_sin;     // (-1)^k / (2k + 1)!

  ElementaryTables() {
    const BigReal step = computed(2 * first_bits, mpfr_const_log2) / table_steps;
    step_head = computed(first_bits - 32, mpfr_set, step.get());
    step_tail = step - step_head;
    for (long j = first_centre; j <= 2 * first_centre; ++j) {
      centres.push_back(one * j / table_steps);
      logarithms.push_back(computed(first_bits, mpfr_log, centres.back().get()));
    }
    for (long j = 0; j < table_steps; ++j)
      powers.push_back(computed(first_bits, mpfr_exp2, (one * j / table_steps).get()));
    for (long k = 0; k < 32; ++k) {
      for_atanh.push_back(one * 2 / (2 * k + 1));
      for_expm1.push_back(1 / computed(first_bits, mpfr_fac_ui, k + 1));
      for_sin.push_back((k % 2 == 0 ? 1 : -1) / computed(first_bits, mpfr_fac_ui, 2 * k + 1));
    }
  }
};

const ElementaryTables& elementary_tables() {
  static const ElementaryTables tables;
  return tables;
}

bool suits_tables(const BigReal& x) { return x.bits() == first_bits && mpfr_regular_p(x.get()) != 0; }

// log((1 + t) / (1 - t))
BigReal twice_atanh(const BigReal& t) { return t * power_series(elementary_tables().for_atanh, t * t); }
BigReal reduced_expm1(const BigReal& x) { return x * power_series(elementary_tables().for_expm1, x); }

}  // namespace

BigReal power_series(const std::vector<BigReal>& coefficients, const BigReal& x) {
  const mpfr_exp_t last_place = coefficients.front().exponent() - x.bits();
  long terms = 1;
  while (coefficients.at(terms).exponent() + terms * x.exponent() >= last_place) ++terms;
  BigReal sum = coefficients[terms - 1];
  for (long k = terms - 2; k >= 0; --k) {
    sum *= x;
    sum += coefficients[k];
  }
  return sum;
}

BigReal exp(const BigReal& x) {
  if (!suits_tables(x) || x.exponent() > 20) return computed(x.bits(), mpfr_exp, x.get());
  const ElementaryTables& tables = elementary_tables();
  const long steps = std::lround(x.rounded() * (table_steps / std::numbers::ln2));
  const long within_octave = steps & (table_steps - 1);
  BigReal result = reduced_expm1(steps == 0 ? x : x - tables.step_head * steps - tables.step_tail * steps);
  result += tables.one;
  result *= tables.powers[within_octave];
  mpfr_mul_2si(result.get(), result.get(), (steps - within_octave) / table_steps, MPFR_RNDN);
  return result;
}

BigReal expm1(const BigReal& x) {
  if (!suits_tables(x)) return computed(x.bits(), mpfr_expm1, x.get());
  return x.exponent() <= reduced_exponent + 2 ? reduced_expm1(x) : exp(x) - elementary_tables().one;
}

BigReal log(const BigReal& x) {
  if (!suits_tables(x) || mpfr_signbit(x.get()) != 0) return computed(x.bits(), mpfr_log, x.get());
  const ElementaryTables& tables = elementary_tables();
  long octaves = 0;
  double rough = mpfr_get_d_2exp(&octaves, x.get(), MPFR_RNDN);
  if (rough * table_steps < first_centre) {
    rough *= 2;
    --octaves;
  }
  const long place = std::lround(rough * table_steps) - first_centre;
  const BigReal reduced = computed(first_bits, mpfr_mul_2si, x.get(), -octaves);
  BigReal result = twice_atanh((reduced - tables.centres[place]) / (reduced + tables.centres[place]));
  result += tables.logarithms[place];
  if (octaves != 0) result += tables.log_two * octaves;
  return result;
}

BigReal log1p(const BigReal& x) {
  if (suits_tables(x) && x.exponent() <= reduced_exponent) return twice_atanh(x / (x + 2));
  const BigReal sum = x + 1;
  if (!suits_tables(x) || !suits_tables(sum)) return computed(x.bits(), mpfr_log1p, x.get());
  return log(sum) + (x - (sum - 1)) / sum;  // the second term is what the sum lost
}

BigReal sin_of_pi_times(const BigReal& x) {
  const BigReal angle = pi(x.bits()) * x;
  if (!suits_tables(x)) return computed(x.bits(), mpfr_sin, angle.get());
  return angle * power_series(elementary_tables().for_sin, angle * angle);
}

}  // namespace ulpgate::references
