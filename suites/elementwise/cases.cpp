#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

constexpr harness::Domain positive{0, 16};
constexpr harness::Domain one_turn{-3.15, 3.15};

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
  add_cases(cases, "elementwise/libm", rows_of(references::elementary_functions()));
  add_cases(cases, "elementwise/libm", {{"abs", {Type::f16, Type::bf16}}, {"rcp", {Type::f16, Type::bf16}}});
  constexpr std::string_view intrinsic = "elementwise/intrinsic";
  add_cases(cases, intrinsic, fast_rows());
  for (const Rounding mode :
       {Rounding::nearest, Rounding::toward_zero, Rounding::upward, Rounding::downward}) {
    add_cases(cases, intrinsic, rounded_rows(), mode);
  }
  add_cases(cases, intrinsic, {{"rsqrt", {Type::f32}, positive}}, Rounding::nearest);
  // After the intrinsics, since `ulpgate inputs rcp` gives the inputs of the first case of a type.
  add_cases(cases, "elementwise/libm", {{"rcp", wide}, {"fdivide", {Type::f32}}});
}

}  // namespace ulpgate::suites
