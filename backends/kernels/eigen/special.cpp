// Eigen's special functions of tensors.
#include "backends/kernels/eigen/tensors.hpp"

#define ULPGATE_LIBRARY "special/eigen"

namespace ulpgate::kernels::eigen {
namespace {

ULPGATE_EXPRESSION(erf, 1, x.erf())
ULPGATE_EXPRESSION(erfc, 1, x.erfc())
ULPGATE_EXPRESSION(lgamma, 1, x.lgamma())
ULPGATE_EXPRESSION(digamma, 1, x.digamma())
ULPGATE_EXPRESSION(ndtri, 1, x.ndtri())
ULPGATE_EXPRESSION(bessel_i0e, 1, x.bessel_i0e())
ULPGATE_EXPRESSION(bessel_i1e, 1, x.bessel_i1e())
ULPGATE_EXPRESSION(zeta, 2, x.zeta(y))
ULPGATE_EXPRESSION(polygamma, 2, x.polygamma(y))
ULPGATE_EXPRESSION(igamma, 2, x.igamma(y))
ULPGATE_EXPRESSION(igammac, 2, x.igammac(y))
ULPGATE_EXPRESSION(betainc, 3, Eigen::betainc(x, y, z))
ULPGATE_EXPRESSION(igamma_der_a, 2, x.igamma_der_a(y))
ULPGATE_EXPRESSION(gamma_sample_der_alpha, 2, x.gamma_sample_der_alpha(y))

}  // namespace
}  // namespace ulpgate::kernels::eigen
