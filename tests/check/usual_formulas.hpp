// The ways in which people write common functions of one argument.
#pragma once

#include <array>

namespace ulpgate::tests {

constexpr std::array usual_formulas{
    "gelu(x)",
    "gelu_tanh(x)",
    "silu(x)",
    "sigmoid(x)",
    "softplus(x)",
    "(exp(x) - exp(-x)) / (exp(x) + exp(-x))",
    "(e^(2 * x) - 1) / (e^(2 * x) + 1)",
    "1 - 2 / (exp(2 * x) + 1)",
    "sinh(x) / cosh(x)",
    "exp(x) / (1 + exp(x))",
    "2^x / (1 + 2^x)",
    "exp(-x) / (1 + exp(-x))^2",
    "log(1 / (1 + exp(-x)))",
    "log(1 + exp(x)) - x",
    "log(cosh(x))",
    "x / (1 + exp(-x))",
    "x * exp(1.702 * x) / (1 + exp(1.702 * x))",
    "0.5 * x * (1 + erf(x / sqrt(2)))",
    "x * tanh(log(1 + exp(x)))",
    "x * ((1 + exp(x))^2 - 1) / ((1 + exp(x))^2 + 1)",
    "x > 0 ? x : 1.67326 * (exp(x) - 1)",
    "x - tanh(x)",
    "cos(2 * pi * x)",
    "sin(x) / x",
    "sin(pi * x) / (pi * x)",
    "expm1(x) / x",
    "x / (exp(x) - 1)",
    "exp(x^2) * erfc(x)",
    "log(normcdf(x))",
    "x^3 * (1 - tanh(x)^2)",
    "x^4 * exp(-abs(x))",
    "x^4 / (1 + x^4)",
};

}  // namespace ulpgate::tests
