// The cases of complex numbers.
#include "harness/procedures/complex.hpp"

#include <fmt/format.h>

#include "suites/rows.hpp"

namespace ulpgate::suites {

void add_complex(std::vector<harness::Case>& cases) {
  const auto add = [&](std::string_view library, std::initializer_list<std::string_view> operations) {
    for (const std::string_view operation : operations) {
      for (const std::string_view type : references::complex_type_names) {
        harness::Case& added = cases.emplace_back(harness::complex_case(
            fmt::format("elementwise/{}/{}/{}", library, operation, type), operation, type));
        added.inputs_id = added.id;
        added.whole_packets = library == "eigen";
      }
    }
  };
  add("libm", {"add", "sub", "mul", "div", "abs", "sqrt", "exp", "log", "sin", "cos", "tanh"});
  add("libm", {"tan", "sinh", "cosh", "asin", "acos", "atan", "asinh", "acosh", "atanh", "pow", "arg", "proj",
               "conj"});
  add("eigen", {"add", "sub", "mul", "div"});
}

}  // namespace ulpgate::suites
