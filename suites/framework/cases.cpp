// The functions of PyTorch, Triton and JAX. python/ulpgate/_frameworks/ has their kernels.
#include <fmt/format.h>

#include "numbers/names.hpp"
#include "references/formula/formula.hpp"
#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

harness::Domain usual_domain(std::string_view name) {
  for (const auto table : {references::elementary_functions(), references::special_functions()}) {
    for (const references::MathFunction& each : table) {
      if (each.function.name == name) return each.domain;
    }
  }
  return name == "ndtri" ? harness::Domain{0, 1} : harness::Domain{};
}

void add_functions(std::vector<harness::Case>& cases, std::string_view suite,
                   std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const references::Function& function = references::function_or_formula(name);
    for (const Type type : all_widths) {
      harness::Case& added = cases.emplace_back(
          harness::Case{fmt::format("{}/framework/{}/{}", suite, name, name_of(type)), &function,
                        function.signature(type), Rounding::nearest, usual_domain(name)});
      added.screening = harness::Screening::any;
      // Each call of a search goes through Python.
      added.search = harness::Searching::brief;
    }
  }
}

}  // namespace

void add_frameworks(std::vector<harness::Case>& cases) {
  add_functions(
      cases, "elementwise",
      {"add",   "sub",  "mul",  "div",   "rcp",   "sqrt",  "rsqrt", "hypot", "pow",  "exp",   "exp2",
       "expm1", "log",  "log2", "log10", "log1p", "sin",   "cos",   "tan",   "asin", "acos",  "atan",
       "atan2", "sinh", "cosh", "tanh",  "asinh", "acosh", "atanh", "floor", "ceil", "trunc", "rint"});
  add_functions(cases, "elementwise",
                {"sigmoid", "silu", "gelu", "gelu_tanh", "softplus", "sigmoid_gradient", "silu_gradient",
                 "gelu_gradient", "gelu_tanh_gradient", "softplus_gradient", "tanh_gradient"});
  add_functions(cases, "special",
                {"erf", "erfc", "erfinv", "erfcx", "normcdf", "ndtri", "lgamma", "digamma", "bessel_i0",
                 "bessel_i1", "bessel_i0e", "bessel_i1e", "j0", "j1", "y0", "y1"});
}

}  // namespace ulpgate::suites
