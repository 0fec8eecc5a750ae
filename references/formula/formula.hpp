// A user's formula as truth. docs/check.md gives the language.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "references/functions.hpp"

namespace ulpgate::references {

namespace formula {
struct Prepared;
}

// What a formula says of one input.
struct Statement {
  enum Kind : std::uint8_t {
    value,
    several_values,  // see `alternatives_at`
    no_value,        // it is indeterminate
    undecided,
  };

  Kind kind = undecided;
  // Equal, unless the value is too close to a short number, or rests on too few bits, to round it for sure.
  Exact nearest{};
  Exact lowest{};
  Exact highest{};
  bool states_sign = false;  // of a zero
};

class Formula {
 public:
  // Throws BadInput, naming the column.
  explicit Formula(std::string text);
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;
  ~Formula();

  const std::string& text() const { return text_; }
  // Its name is the text. Its arguments are x, y and z, up to the last that the text uses.
  const Function& function() const { return function_; }
  Statement at(const Question& question) const;
  // A computed zero may have either sign, so 1 / (x - 1) has two values at 1, and either is right. This gives
  // each value, or else just what `at` gives.
  std::vector<Statement> alternatives_at(const Question& question) const;

 private:
  std::string text_;
  std::unique_ptr<const formula::Prepared> prepared_;
  Function function_;
};

// A function's name, such as exp or gelu, or a formula. It lasts as long as the program. Throws BadInput.
const Function& function_or_formula(const std::string& text);

}  // namespace ulpgate::references
