#include "references/cross_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "references/big.hpp"
#include "references/boost_math.hpp"
#include "references/values.hpp"

namespace ulpgate::references {
namespace {

// Both values were cut to 106 bits with the last bit set. Where the true value is very close to a shorter
// number, Boost.Math's may fall on the other side of that, and the two then differ by two of their last bits.
constexpr int agreeing_bits = 104;

// Beyond 2 to this power, either way, our value may be a stand-in that keeps only its sign and direction.
constexpr int stand_in_exponent = 7000;

void set_to_exact(mpfr_ptr number, const Exact& exact) {
  mpfr_set_d(number, exact.head, MPFR_RNDN);
  if (exact.tail != 0) mpfr_add_d(number, number, exact.tail, MPFR_RNDN);
  mpfr_mul_2si(number, number, exact.exponent, MPFR_RNDN);
}

bool values_agree(const Exact& ours, const Exact& theirs) {
  // The sign of a zero is a convention, which Boost.Math does not keep.
  if (!is_ordinary(ours)) return ours.head == 0 && theirs.head == 0;
  // Far enough down even MPFR's numbers underflow.
  if (theirs.head == 0) return ours.exponent < -stand_in_exponent;
  if (is_negative(ours.head) != is_negative(theirs.head)) return false;
  // The Bessel functions give the large stand-in as soon as they overflow every format.
  if (ours.exponent > stand_in_exponent) return theirs.exponent > format_of(Type::f64).emax();
  if (ours.exponent < -stand_in_exponent) return theirs.exponent <= -stand_in_exponent;

  Big difference(exact_bits);
  Big other(exact_bits);
  set_to_exact(difference, ours);
  set_to_exact(other, theirs);
  mpfr_sub(difference, difference, other, MPFR_RNDN);
  mpfr_abs(difference, difference, MPFR_RNDN);
  return mpfr_cmp_ui_2exp(difference, 1, std::max(ours.exponent, theirs.exponent) - agreeing_bits) <= 0;
}

// The 30 digits of `decimal_text` could be the same for two values that disagree.
std::string with_every_digit(const Exact& exact) {
  if (std::abs(exact.exponent) > stand_in_exponent) return decimal_text(exact);
  Big number(exact_bits);
  set_to_exact(number, exact);
  std::array<char, 64> text{};
  mpfr_snprintf(text.data(), text.size(), "%.33Rg", static_cast<mpfr_srcptr>(number));
  return text.data();
}

}  // namespace

SecondOpinion cross_check(const Function& function, const Signature& signature, const Point& point) {
  if (function.formula != nullptr) return SecondOpinion::none;
  const std::optional<Exact> theirs =
      boost_math_value(function.name, question_at(signature, point, Rounding::nearest).arguments);
  if (!theirs) return SecondOpinion::none;
  const std::optional<Exact> ours = truth_at(function, signature, point);
  if (!ours) return SecondOpinion::none;
  if (values_agree(*ours, *theirs)) return SecondOpinion::agrees;

  std::vector<std::string> arguments;
  for (int i = 0; i < signature.arity; ++i) arguments.push_back(value_text(signature.arguments[i], point[i]));
  throw ReferencesDisagree(
      fmt::format("the references disagree on {}({}): ulpgate's gives {}, and Boost.Math {}", function.name,
                  fmt::join(arguments, ", "), with_every_digit(*ours), with_every_digit(*theirs)));
}

}  // namespace ulpgate::references
