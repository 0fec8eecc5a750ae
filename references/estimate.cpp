#include "references/estimate.hpp"

namespace ulpgate::references {
namespace {

Truth if_certain(const Estimate& estimate) {
  if (mpfr_number_p(estimate.value.get()) == 0) return std::nullopt;
  const mpfr_prec_t bits = estimate.value.bits();
  const BigReal error = computed(bits, mpfr_set_si_2exp, 1, estimate.scale + untrusted_bits - bits);
  BigReal low(exact_bits);
  BigReal high(exact_bits);
  mpfr_add(low.get(), estimate.base.get(), (estimate.value - error).get(), MPFR_RNDZ);
  mpfr_add(high.get(), estimate.base.get(), (estimate.value + error).get(), MPFR_RNDZ);
  if (mpfr_regular_p(low.get()) == 0 || mpfr_equal_p(low.get(), high.get()) == 0) return std::nullopt;
  return from_truncated(low.get(), 1);
}

}  // namespace

Estimate sum_of(std::initializer_list<BigReal> terms) {
  Estimate sum{BigReal(terms.begin()->bits())};
  for (const BigReal& term : terms) {
    sum.value += term;
    sum.scale = std::max(sum.scale, term.exponent());
  }
  return sum;
}

Estimate operator*(const Estimate& estimate, const BigReal& factor) {
  return {estimate.value * factor, estimate.scale + factor.exponent(), estimate.base * factor};
}

Estimate complement(const Estimate& estimate) { return {-estimate.value, estimate.scale, 1 - estimate.base}; }

Estimate probability_from_log(const Estimate& logarithm) {
  if (logarithm.value.rounded() < -1) return {exp(logarithm.value)};
  return {expm1(logarithm.value), logarithm.scale, BigReal(logarithm.value.bits(), 1)};
}

Truth decide(const std::function<Estimate(mpfr_prec_t)>& estimate_at) {
  try {
    for (mpfr_prec_t bits = first_bits; bits <= BigReal::most_bits; bits = 2 * bits + 1) {
      if (const Truth truth = if_certain(estimate_at(bits))) return truth;
    }
  } catch (const WorkLimit&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace ulpgate::references
