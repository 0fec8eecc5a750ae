// A user's own kernel, and what it should compute.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/operations/specification.hpp"

namespace ulpgate::harness {

// As the user wrote it. All but the first three may be empty.
struct Check {
  std::string expr;
  std::string truth;
  std::string type;
  std::string result{};
  std::string range{};  // "LO:HI" or "finite" for every argument, or a list such as "x=LO:HI,y=finite"
  std::string name{};
  operations::Settings settings{};  // of a tensor operation

  // For an order to the worker, and for the report.
  using Fields = std::map<std::string, std::string>;
  Fields fields() const;
  static Check from(Fields fields);
};

// Any real type but an integer. Throws BadInput, saying that the name is an unknown `what`.
Type floating_type(const char* what, const std::string& name);

// The range is written as a Check's. Throws BadInput.
void confine_to_range(Case& subject, const std::string& range);

// The truth as a function or a formula. Throws BadInput.
const references::Function& function_of(const Check& check);

// None unless the truth is a tensor operation. Throws BadInput.
std::optional<operations::Specification> operation_of(const Check& check);

// None unless the type is complex. Its id is PREFIX/NAME/TYPE. Throws BadInput.
std::optional<Case> complex_case_of(const Check& check, std::string_view prefix);

// Its id is check/user/NAME/TYPE, and then /to_RESULT if that differs. Throws BadInput.
Case case_of(const Check& check);

}  // namespace ulpgate::harness
