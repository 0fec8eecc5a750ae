// Boost.Math's special functions, of those that it offers in device code.
#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/version.hpp>
#include <string>

#include "backends/kernels/pointwise.hpp"

static_assert(BOOST_VERSION >= 108600, "Boost.Math's GPU functions need Boost 1.86 or later");

#define ULPGATE_LIBRARY "special/boost"

#define ULPGATE_BOOST(row, operation, call) \
  row(operation, f32, boost::math::call) row(operation, f64, boost::math::call)

namespace ulpgate::kernels {
namespace {

ULPGATE_BOOST(ULPGATE_UNARY, erf, erf(x))
ULPGATE_BOOST(ULPGATE_UNARY, erfc, erfc(x))
ULPGATE_BOOST(ULPGATE_UNARY, erfinv, erf_inv(x))
ULPGATE_BOOST(ULPGATE_UNARY, erfcinv, erfc_inv(x))
ULPGATE_BOOST(ULPGATE_UNARY, lgamma, lgamma(x))
ULPGATE_BOOST(ULPGATE_UNARY, tgamma, tgamma(x))
ULPGATE_BOOST(ULPGATE_UNARY, digamma, digamma(x))
ULPGATE_BOOST(ULPGATE_UNARY, j0, cyl_bessel_j(0, x))
ULPGATE_BOOST(ULPGATE_UNARY, j1, cyl_bessel_j(1, x))
ULPGATE_BOOST(ULPGATE_UNARY, y0, cyl_neumann(0, x))
ULPGATE_BOOST(ULPGATE_UNARY, y1, cyl_neumann(1, x))
ULPGATE_BOOST(ULPGATE_UNARY, bessel_i0, cyl_bessel_i(0, x))
ULPGATE_BOOST(ULPGATE_UNARY, bessel_i1, cyl_bessel_i(1, x))
ULPGATE_BOOST(ULPGATE_BINARY, igamma, gamma_p(x, y))
ULPGATE_BOOST(ULPGATE_BINARY, igammac, gamma_q(x, y))
ULPGATE_BOOST(ULPGATE_TERNARY, betainc, ibeta(x, y, z))

const abi::OnOpen describe([] {
  abi::add_fact("library.boost", std::to_string(BOOST_VERSION / 100000) + "." +
                                     std::to_string(BOOST_VERSION / 100 % 1000) + "." +
                                     std::to_string(BOOST_VERSION % 100));
});

}  // namespace
}  // namespace ulpgate::kernels
