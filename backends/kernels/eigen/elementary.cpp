// Eigen's elementary functions of a tensor.
#include "backends/kernels/eigen/tensors.hpp"

#define ULPGATE_LIBRARY "elementwise/eigen"

namespace ulpgate::kernels::eigen {
namespace {

ULPGATE_EXPRESSION(abs, 1, x.abs())
ULPGATE_EXPRESSION(sqrt, 1, x.sqrt())
ULPGATE_EXPRESSION(rsqrt, 1, x.rsqrt())
ULPGATE_EXPRESSION(exp, 1, x.exp())
ULPGATE_EXPRESSION(expm1, 1, x.expm1())
ULPGATE_EXPRESSION(log, 1, x.log())
ULPGATE_EXPRESSION(log1p, 1, x.log1p())
ULPGATE_EXPRESSION(tanh, 1, x.tanh())
ULPGATE_EXPRESSION(sigmoid, 1, x.sigmoid())
ULPGATE_EXPRESSION(isnan, 1, (x.isnan)().template cast<T>())
// Tensors have no methods for these three, and take the functors that arrays use.
ULPGATE_EXPRESSION(sin, 1, x.unaryExpr(Eigen::internal::scalar_sin_op<T>()))
ULPGATE_EXPRESSION(cos, 1, x.unaryExpr(Eigen::internal::scalar_cos_op<T>()))
ULPGATE_EXPRESSION(pow, 2, x.binaryExpr(y, Eigen::internal::scalar_pow_op<T, T>()))

}  // namespace
}  // namespace ulpgate::kernels::eigen
