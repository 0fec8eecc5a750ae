// This file is slow to compile, so it is a unit of its own and includes little of the project.
#include "references/boost_math.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <stdexcept>

#include <boost/multiprecision/mpfr.hpp>
// After the number type, so that Boost.Math's own calls find the overloads that come with it.
#include <boost/math/distributions/logistic.hpp>
#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/cbrt.hpp>
#include <boost/math/special_functions/cos_pi.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/polygamma.hpp>
#include <boost/math/special_functions/sin_pi.hpp>
#include <boost/math/special_functions/zeta.hpp>

#include "references/big.hpp"

namespace ulpgate::references {

// 100 decimal digits are 334 bits. Boost.Math does not raise its precision where terms cancel, so the bits
// beyond our 106 are there to be lost: up to 150 of them for a tiny shape, and about 60 beside a root.
using BoostNumber = boost::multiprecision::number<boost::multiprecision::mpfr_float_backend<100>,
                                                  boost::multiprecision::et_off>;

// Takes the place of a Boost.Math initializer, and does nothing.
struct NoBoostInitializer {
  static void force_instantiate() {}
  static const NoBoostInitializer initializer;
};
const NoBoostInitializer NoBoostInitializer::initializer;

}  // namespace ulpgate::references

// Boost.Math evaluates some functions and constants while a program loads, so that their tables are filled
// before there are threads. Every command would wait for that. For our number type the slow ones are turned
// off: the tables are then filled on first use, under the lock in `boost_math_value`. Each template is
// declared first, so that this also compiles with a Boost that has dropped it.
namespace boost::math {

using ulpgate::references::BoostNumber;
using ulpgate::references::NoBoostInitializer;

template <class T>
struct unchecked_factorial_initializer;
template <>
struct unchecked_factorial_initializer<BoostNumber> : NoBoostInitializer {};

namespace constants::detail {
template <class T, const T& (*get)()>
struct constant_initializer;
template <const BoostNumber& (*get)()>
struct constant_initializer<BoostNumber, get> : NoBoostInitializer {};
}  // namespace constants::detail

namespace constants::detail::detail {
template <class T, int bits>
struct mpfr_constant_initializer;
template <template <class> class Constant, int bits>
struct mpfr_constant_initializer<Constant<BoostNumber>, bits> : NoBoostInitializer {};
}  // namespace constants::detail::detail

namespace detail {
template <class T, class Policy>
struct bernoulli_initializer;
template <class Policy>
struct bernoulli_initializer<BoostNumber, Policy> : NoBoostInitializer {};

template <class T, class Policy>
struct erf_inv_initializer;
template <class Policy>
struct erf_inv_initializer<BoostNumber, Policy> : NoBoostInitializer {};

template <class T, class Policy>
struct igamma_initializer;
template <class Policy>
struct igamma_initializer<BoostNumber, Policy> : NoBoostInitializer {};

template <class T, class Policy>
struct polygamma_initializer;
template <class Policy>
struct polygamma_initializer<BoostNumber, Policy> : NoBoostInitializer {};

template <class T, class Policy, class Tag>
struct zeta_initializer;
template <class Policy, class Tag>
struct zeta_initializer<BoostNumber, Policy, Tag> : NoBoostInitializer {};
}  // namespace detail

}  // namespace boost::math

namespace ulpgate::references {
namespace {

namespace math = boost::math;

// Boost.Math throws when a series or a search for a root passes these counts. Its continued fractions for the
// incomplete gamma and beta functions have no such limit, and only the bound on shapes keeps them short.
using Policy = math::policies::policy<math::policies::max_series_iterations<100'000>,
                                      math::policies::max_root_iterations<50>>;
constexpr Policy policy;

using BoostValue = std::optional<BoostNumber>;
using BoostArguments = std::array<double, max_arity>;

// The work grows as the square root of a large shape. For a small one Boost.Math computes 1 + shape, and
// loses as many bits as the shape is small.
bool is_moderate_shape(double shape) { return shape >= 0x1p-150 && shape <= 1e7; }

BoostNumber root_two() { return math::constants::root_two<BoostNumber>(); }

BoostValue rcbrt(const BoostArguments& at) { return 1 / math::cbrt(BoostNumber(at[0]), policy); }

// Boost 1.74 holds the whole part of x in an int, and gives the wrong sign from 2^31. The remainder is exact.
BoostValue sinpi(const BoostArguments& at) { return math::sin_pi(BoostNumber(std::fmod(at[0], 2)), policy); }
BoostValue cospi(const BoostArguments& at) { return math::cos_pi(BoostNumber(std::fmod(at[0], 2)), policy); }

BoostValue sigmoid(const BoostArguments& at) {
  return cdf(math::logistic_distribution<BoostNumber, Policy>(), BoostNumber(at[0]));
}

BoostValue erf(const BoostArguments& at) { return math::erf(BoostNumber(at[0]), policy); }
BoostValue erfc(const BoostArguments& at) { return math::erfc(BoostNumber(at[0]), policy); }
BoostValue normcdf(const BoostArguments& at) {
  return math::erfc(-BoostNumber(at[0]) / root_two(), policy) / 2;
}
BoostValue erfinv(const BoostArguments& at) { return math::erf_inv(BoostNumber(at[0]), policy); }
BoostValue erfcinv(const BoostArguments& at) { return math::erfc_inv(BoostNumber(at[0]), policy); }
BoostValue normcdfinv(const BoostArguments& at) {
  return -root_two() * math::erfc_inv(2 * BoostNumber(at[0]), policy);
}

BoostValue erfcx(const BoostArguments& at) {
  // A little further out, the two factors leave MPFR's range of exponents.
  if (magnitude(at[0]) > 2e4) return std::nullopt;
  const BoostNumber x(at[0]);
  return exp(x * x) * math::erfc(x, policy);
}

template <int order, bool scaled>
BoostValue bessel_i(const BoostArguments& at) {
  // The work grows as the square root of x.
  if (magnitude(at[0]) > 1e6) return std::nullopt;
  const BoostNumber x(at[0]);
  const BoostNumber value = math::cyl_bessel_i(BoostNumber(order), x, policy);
  return scaled ? value * exp(-abs(x)) : value;
}

BoostValue lgamma(const BoostArguments& at) { return math::lgamma(BoostNumber(at[0]), policy); }
BoostValue tgamma(const BoostArguments& at) { return math::tgamma(BoostNumber(at[0]), policy); }

BoostValue polygamma(const BoostArguments& at) {
  const double order = at[0];
  const double x = at[1];
  // The work grows with the order, and for a negative x so does a table, as its square.
  if (order < 0 || order > 256 || order != std::floor(order)) return std::nullopt;
  // Boost 1.74 is wrong at these: its digamma(-1/2) is digamma(1/2), and its reflection formula uses
  // `sin_pi`.
  if (order == 0 ? x == -0.5 : x < -0x1p30) return std::nullopt;
  return math::polygamma(static_cast<int>(order), BoostNumber(x), policy);
}

BoostValue digamma(const BoostArguments& at) { return polygamma({0, at[0]}); }

// Boost.Math lacks Hurwitz's function. But at q = 1 that is Riemann's, and for a whole s it is a multiple of
// polygamma(s - 1, q).
BoostValue zeta(const BoostArguments& at) {
  const double s = at[0];
  if (s <= 1) return std::nullopt;
  if (at[1] == 1) return math::zeta(BoostNumber(s), policy);
  const BoostValue derivative = polygamma({s - 1, at[1]});
  if (!derivative) return std::nullopt;
  const auto order = static_cast<unsigned>(s - 1);
  return (order % 2 == 1 ? *derivative : -*derivative) / math::factorial<BoostNumber>(order, policy);
}

template <bool upper>
BoostValue incomplete_gamma(const BoostArguments& at) {
  if (!is_moderate_shape(at[0])) return std::nullopt;
  const BoostNumber a(at[0]);
  const BoostNumber x(at[1]);
  return upper ? math::gamma_q(a, x, policy) : math::gamma_p(a, x, policy);
}

// For such arguments Boost.Math sums an asymptotic series of at most 50 terms, and does not say when that is
// too few. At (15.3, 38, 0.0187) only 96 of its bits are right. The bounds on a and x have a wide margin.
bool needs_more_than_50_terms(double a, double b, double x) {
  return a > 15 && a < 40 && b > 1 && b < 40 && b * x > 0.69 && x < 0.3;
}

BoostValue betainc(const BoostArguments& at) {
  const double a = at[0];
  const double b = at[1];
  const double x = at[2];
  if (!is_moderate_shape(a) || !is_moderate_shape(b)) return std::nullopt;
  if (needs_more_than_50_terms(a, b, x) || needs_more_than_50_terms(b, a, 1 - x)) return std::nullopt;
  return math::ibeta(BoostNumber(a), BoostNumber(b), BoostNumber(x), policy);
}

struct BoostFunction {
  std::string_view name;
  BoostValue (*evaluate)(const BoostArguments&);
};

constexpr auto table = std::to_array<BoostFunction>({
    {"rcbrt", rcbrt},
    {"sinpi", sinpi},
    {"cospi", cospi},
    {"sigmoid", sigmoid},
    {"erf", erf},
    {"erfc", erfc},
    {"erfcx", erfcx},
    {"normcdf", normcdf},
    {"erfinv", erfinv},
    {"erfcinv", erfcinv},
    {"normcdfinv", normcdfinv},
    {"ndtri", normcdfinv},
    {"bessel_i0", bessel_i<0, false>},
    {"bessel_i1", bessel_i<1, false>},
    {"bessel_i0e", bessel_i<0, true>},
    {"bessel_i1e", bessel_i<1, true>},
    {"lgamma", lgamma},
    {"tgamma", tgamma},
    {"digamma", digamma},
    {"polygamma", polygamma},
    {"zeta", zeta},
    {"igamma", incomplete_gamma<false>},
    {"igammac", incomplete_gamma<true>},
    {"betainc", betainc},
});

}  // namespace

std::vector<std::string_view> boost_math_functions() {
  std::vector<std::string_view> names;
  for (const BoostFunction& function : table) names.push_back(function.name);
  return names;
}

std::optional<Exact> boost_math_value(std::string_view function, const BoostArguments& arguments) {
  const auto row = std::ranges::find(table, function, &BoostFunction::name);
  // At an infinity or a NaN the value is a convention, and Boost.Math's need not be ours.
  if (row == table.end() || !std::ranges::all_of(arguments, [](double x) { return is_finite(x); }))
    return std::nullopt;

  // Boost.Math keeps constants and tables in static variables, and does not guard them all.
  static std::mutex guard;
  const std::scoped_lock lock(guard);
  Big truncated(exact_bits);
  try {
    const BoostValue value = row->evaluate(arguments);
    if (!value || mpfr_number_p(value->backend().data()) == 0) return std::nullopt;
    const int ternary = mpfr_set(truncated, value->backend().data(), MPFR_RNDZ);
    return from_truncated(truncated, ternary);
  } catch (const std::domain_error&) {  // outside the domain, or at a pole
    return std::nullopt;
  } catch (const std::runtime_error&) {  // an overflow, or too many iterations
    return std::nullopt;
  }
}

}  // namespace ulpgate::references
