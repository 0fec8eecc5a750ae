// From a case's id to the name that a programmer would call.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "reports/report.hpp"

namespace ulpgate::reports::table {

// The parts of a table, in their order.
enum class FunctionFamily : std::uint8_t {
  math_library,
  intrinsics,
  conversions,
  complex_numbers,
  eigen,
  packets,
  reductions,
  contractions,
  convolutions,
  frameworks,
  users_own,
  other,
};
std::string_view title_of(FunctionFamily family);

// An id is suite/library/operation/type, and then perhaps a variant, which may hold further slashes. An id of
// another form has only an `operation`, which is all of it.
struct IdParts {
  std::string suite;
  std::string library;
  std::string operation;
  std::string type;
  std::string variant;
};
IdParts parts_of(const std::string& id);
FunctionFamily family_of(const IdParts& id);

struct CalledName {
  std::string code;       // "expf", "x + y", "Tensor::sum"
  std::string qualifier;  // what tells it from other uses of the same code: "toward zero", "col/inner"

  auto operator<=>(const CalledName&) const = default;
};

// The names follow backends/kernels. A user's own backend may call anything, and gets the usual name on its
// platform.
CalledName called_name(const CaseResult& result, const std::string& platform);

}  // namespace ulpgate::reports::table
