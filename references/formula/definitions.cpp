#include "references/formula/definitions.hpp"

#include <array>

namespace ulpgate::references::formula {
namespace {

// Each has C's value at infinities, at NaN and outside its domain. The conditions are in the order that takes
// an ordinary argument through the fewest.
constexpr auto definition_table = std::to_array<Definition>({
    {"gelu", 1, "_damped(x, normcdf(x))"},
    {"gelu_tanh", 1, "_damped(x, sigmoid(2 * sqrt(2 / pi) * x * (1 + 0.044715 * x^2)))"},
    {"silu", 1, "_damped(x, sigmoid(x))"},
    {"sigmoid", 1, "1 / (1 + exp(-x))"},
    {"softplus", 1, "x > 0 ? x + _log1p(exp(-x)) : _log1p(exp(x))"},
    // Their derivatives, as products where they can be, since a sum would cancel in the tails.
    {"gelu_gradient", 1, "normcdf(x) + _damped(x, exp(-x^2 / 2)) / sqrt(2 * pi)"},
    {"_gate_gradient", 2, "_damped(1 + _damped(y, sigmoid(-x)), sigmoid(x))"},  // of t sigmoid(x); y is t x'
    {"gelu_tanh_gradient", 1,
     "_gate_gradient(2 * sqrt(2 / pi) * x * (1 + 0.044715 * x^2), 2 * sqrt(2 / pi) * x * (1 + 0.134145 * "
     "x^2))"},
    {"silu_gradient", 1, "_gate_gradient(x, x)"},
    {"sigmoid_gradient", 1, "sigmoid(x) * sigmoid(-x)"},
    {"softplus_gradient", 1, "sigmoid(x)"},
    {"tanh_gradient", 1, "4 * sigmoid_gradient(2 * x)"},

    {"isinf", 1, "abs(x) == inf"},
    {"isfinite", 1, "abs(x) < inf"},
    {"add", 2, "x + y"},
    {"sub", 2, "x - y"},
    {"mul", 2, "x * y"},
    {"div", 2, "x / y"},
    {"fma", 3, "x * y + z"},
    {"rcp", 1, "1 / x"},
    {"square", 1, "x * x"},
    {"triple", 1, "3 * x"},
    {"add_product", 3, "x + y * z"},
    {"sum_times_first", 2, "(x + y) * x"},
    {"fabs", 1, "abs(x)"},
    {"fmin", 2, "x < y ? x : isnan(y) ? x : y"},
    {"fmax", 2, "x > y ? x : isnan(y) ? x : y"},
    {"min", 2, "fmin(x, y)"},
    {"max", 2, "fmax(x, y)"},
    {"fdim", 2, "x <= y ? 0 : x - y"},
    {"copysign", 2, "signbit(y) ? -abs(x) : abs(x)"},

    {"ceil", 1, "-floor(-x)"},
    {"trunc", 1, "x < 0 ? ceil(x) : floor(x)"},
    {"_is_odd", 1, "x - 2 * floor(x / 2)"},
    {"_round_up", 1, "x == floor(x) ? x : floor(x) + (x - floor(x) >= 0.5)"},
    {"round", 1, "x < 0 ? -_round_up(-x) : _round_up(x)"},
    {"_finite_rint", 1, "floor(x) + (x - floor(x) == 0.5 ? _is_odd(floor(x)) : x - floor(x) > 0.5)"},
    {"rint", 1, "x == floor(x) ? x : _finite_rint(x)"},
    {"nearbyint", 1, "rint(x)"},
    {"roundeven", 1, "rint(x)"},
    {"fmod", 2, "abs(x) < abs(y) ? x : abs(x) < inf && abs(y) > 0 ? x - y * trunc(x / y) : nan"},
    {"remainder", 2, "abs(x) < inf && abs(y) > 0 ? (abs(y) == inf ? x : x - y * rint(x / y)) : nan"},

    {"sqrt", 1, "x < 0 ? nan : _sqrt(x)"},
    {"rsqrt", 1, "x > 0 ? 1 / _sqrt(x) : x == 0 ? 1 / x : nan"},
    {"rcbrt", 1, "x == 0 ? 1 / x : 1 / cbrt(x)"},
    {"hypot", 2, "isnan(x^2 + y^2) ? (isinf(x) ? inf : isinf(y) ? inf : nan) : _sqrt(x^2 + y^2)"},
    {"_exponential", 2, "isfinite(y) ? _pow(x, y) : exp(y * _log(x))", "exp(y * _log(x))"},
    {"_positive_pow", 2,
     "x < inf ? (isfinite(y) ? _exponential(x, y) : x == 1 ? 1 : exp(y * _log(x))) : y == 0 ? 1 : exp(y * "
     "x)"},
    {"_is_odd_integer", 1, "isfinite(x) && _is_odd(x) == 1"},
    {"_zero_pow", 2, "y > 0 ? 0 : y < 0 ? (_is_odd_integer(y) ? 1 / x : inf) : nan"},
    {"_negative_pow", 2,
     "y == floor(y) ? (_is_odd_integer(y) ? -1 : 1) * _positive_pow(-x, y) : x == -inf ? exp(y * inf) : nan"},
    {"pow", 2,
     "x > 0 ? _positive_pow(x, y) : y == 0 ? 1 : x < 0 ? _negative_pow(x, y) : x == 0 ? _zero_pow(x, y) : "
     "nan"},
    {"exp2", 1, "_exponential(2, x)"},
    {"exp10", 1, "_exponential(10, x)"},
    // C's takes only a whole number.
    {"ldexp", 2, "y > floor(y) ? none : x * exp2(y)"},
    {"scalbn", 2, "ldexp(x, y)"},
    {"scalbln", 2, "ldexp(x, y)"},
    {"_log_edge", 1, "x == 0 ? -inf : nan"},
    {"log", 1, "x > 0 ? _log(x) : _log_edge(x)"},
    {"log1p", 1, "x > -1 ? _log1p(x) : x == -1 ? -inf : nan"},
    {"logp1", 1, "log1p(x)"},
    {"log2", 1, "x > 0 ? _log2(x) : _log_edge(x)", "log(x) / log(2)"},
    {"log10", 1, "x > 0 ? _log10(x) : _log_edge(x)", "log(x) / log(10)"},

    {"tan", 1, "_tan(x)", "sin(x) / cos(x)"},
    {"_within_a_turn", 1, "x == 0.5 || x == -0.5 ? 2 * x : sin(pi * x)"},
    {"sinpi", 1, "_sinpi(x)",
     "isfinite(x) ? (1 - 2 * _is_odd(_finite_rint(x))) * _within_a_turn(x - _finite_rint(x)) : nan"},
    {"_cospi_to_one", 1, "x < 0.25 ? cos(pi * x) : _within_a_turn(0.5 - x)"},
    {"cospi", 1, "_cospi(x)", "isfinite(x) ? _cospi_to_one(abs(x - 2 * _finite_rint(x / 2))) : nan"},
    {"asin", 1, "abs(x) > 1 ? nan : _asin(x)"},
    {"acos", 1, "abs(x) > 1 ? nan : _acos(x)",
     "x > 1 ? nan : x > -1 ? 2 * atan(_sqrt((1 - x) / (1 + x))) : x == -1 ? pi : nan"},
    {"_atan2_on_axis", 2, "abs(x) > 0 ? copysign(pi / 2, x) : x == 0 && signbit(y) ? copysign(pi, x) : x"},
    {"atan2", 2,
     "y == 0 ? _atan2_on_axis(x, y) : isinf(x) && isinf(y) ? copysign(y < 0 ? 3 * pi / 4 : pi / 4, x)"
     " : y < 0 ? atan(x / y) + copysign(pi, x) : atan(x / y)"},
    {"cosh", 1, "abs(x) < 16 ? 1 + 2 * sinh(x / 2)^2 : (exp(x) + exp(-x)) / 2"},
    {"acosh", 1, "x < 1 ? nan : _acosh(x)"},
    {"_pole_at_one", 1, "x == 1 ? inf : x == -1 ? -inf : nan"},
    {"atanh", 1, "abs(x) < 1 ? _atanh(x) : _pole_at_one(x)"},

    {"normcdf", 1, "erfc(x * -sqrt(0.5)) * 0.5"},
    {"erfcx", 1, "_erfcx(x)", "x > 16 ? _erfcx(x) : exp(x^2) * erfc(x)"},
    {"erfinv", 1, "abs(x) < 1 ? _erfinv(x) : _pole_at_one(x)"},
    {"erfcinv", 1, "x > 0 && x < 2 ? _erfcinv(x) : _pole_at_one(1 - x)"},
    {"normcdfinv", 1, "-sqrt(2) * erfcinv(2 * x)"},
    {"ndtri", 1, "normcdfinv(x)"},
    {"lgamma", 1, "x > 0 ? _lgamma(x) : x == floor(x) ? inf : log(pi / abs(sinpi(x))) - _lgamma(1 - x)"},
    {"y0", 1, "x > 0 ? _y0(x) : _log_edge(x)"},
    {"y1", 1, "x > 0 ? _y1(x) : _log_edge(x)"},
    {"zeta", 2, "x >= 1 && (y >= 0 || x == floor(x)) ? _zeta(x, y) : nan"},
    {"polygamma", 2, "x >= 0 && x == floor(x) ? _polygamma(x, y) : nan"},
    {"igamma", 2, "x >= 0 && y >= 0 ? _igamma(x, y) : nan"},
    {"igammac", 2, "x >= 0 && y >= 0 ? _igammac(x, y) : nan"},
    {"betainc", 3, "x >= 0 && y >= 0 && z >= 0 && z <= 1 ? _betainc(x, y, z) : nan"},
});

}  // namespace

std::span<const Definition> definitions() { return definition_table; }

}  // namespace ulpgate::references::formula
