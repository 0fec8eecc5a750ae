#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

constexpr harness::Domain positive{0, 16};
constexpr harness::Domain unit{-1, 1};
constexpr harness::Domain one_turn{-3.15, 3.15};

// The 16-bit types are listed where some platform has the function.
std::vector<Row> libm_rows() {
  return {
      {"add", all_widths},
      {"sub", all_widths},
      {"mul", all_widths},
      {"div", all_widths},
      {"fma", all_widths},
      {"sqrt", all_widths, positive},
      {"rsqrt", all_widths, positive},
      {"cbrt", wide},
      {"rcbrt", wide},
      {"hypot", wide},
      {"pow", wide, {-4, 28}},
      {"exp", all_widths, {-104, 90}},
      {"exp2", all_widths, {-151, 129}},
      {"exp10", all_widths, {-46, 39}},
      {"expm1", wide, {-40, 40}},
      {"log", all_widths, {0, 4}},
      {"log2", all_widths, {0, 4}},
      {"log10", all_widths, {0, 4}},
      {"log1p", wide, {-1, 3}},
      {"sin", all_widths},
      {"cos", all_widths},
      {"tan", wide},
      {"asin", wide, unit},
      {"acos", wide, unit},
      {"atan", wide},
      {"atan2", wide},
      {"sinh", wide},
      {"cosh", wide},
      {"tanh", all_widths, {-10, 10}},
      {"asinh", wide},
      {"acosh", wide, {1, 9}},
      {"atanh", wide, unit},
      {"sinpi", wide, {-4, 4}},
      {"cospi", wide, {-4, 4}},
      {"floor", all_widths},
      {"ceil", all_widths},
      {"trunc", all_widths},
      {"round", wide},
      {"rint", all_widths},
      {"fmod", wide},
      {"remainder", wide},
      {"fmin", all_widths},
      {"fmax", all_widths},
      {"fdim", wide},
      {"copysign", wide},
      {"nextafter", wide},
      {"ldexp", wide},
  };
}

// __expf, __fdividef and their kin.
std::vector<Row> fast_rows() {
  const Types single{Type::f32};
  return {
      {"div", single},
      {"pow", single, positive},
      {"exp", single, {-104, 90}},
      {"exp10", single, {-46, 39}},
      {"log", single, {0, 4}},
      {"log2", single, {0, 4}},
      {"log10", single, {0, 4}},
      {"sin", single, one_turn},
      {"cos", single, one_turn},
      {"tan", single, one_turn},
      {"tanh", {Type::f16, Type::bf16, Type::f32}, {-10, 10}},
  };
}

std::vector<Row> rounded_rows() {
  return {
      {"add", wide},
      {"sub", wide},
      {"mul", wide},
      {"div", wide},
      {"fma", wide},
      {"rcp", wide},
      {"sqrt", wide, positive},
  };
}

}  // namespace

void add_elementwise(std::vector<harness::Case>& cases) {
  add_cases(cases, "elementwise/libm", libm_rows());
  constexpr std::string_view intrinsic = "elementwise/intrinsic";
  add_cases(cases, intrinsic, fast_rows());
  for (const Rounding mode :
       {Rounding::nearest, Rounding::toward_zero, Rounding::upward, Rounding::downward}) {
    add_cases(cases, intrinsic, rounded_rows(), mode);
  }
  add_cases(cases, intrinsic, {{"rsqrt", {Type::f32}, positive}}, Rounding::nearest);
}

}  // namespace ulpgate::suites
