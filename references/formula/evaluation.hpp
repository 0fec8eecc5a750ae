// Computes a tree's nodes at one input and one precision, each at most once and only if it is needed.
#pragma once

#include <utility>
#include <vector>

#include "references/formula/tree.hpp"
#include "references/functions.hpp"
// Last, since FLINT defines macros such as `ulong`.
#include "references/formula/primitives.hpp"

namespace ulpgate::references::formula {

constexpr slong first_precision = 160;

struct Term {
  enum Kind : std::uint8_t { real, not_finite, no_value };

  Kind kind = real;
  Value value{};       // which may be unknown
  double special = 0;  // the value if it is not finite; otherwise a zero, with the sign that a zero was given
};

// A tree, with what is the same at every input.
struct Prepared {
  explicit Prepared(Tree parsed);

  Tree tree;
  std::vector<const Primitive*> primitives;    // by node
  std::vector<const Function*> functions;      // by node
  std::vector<std::optional<Term>> constants;  // by node, at the first precision
};

class Evaluation {
 public:
  // A computed zero or NaN may have either sign. The first whose sign matters takes the lowest bit of
  // `sign_bits`, the second the next bit, and so on.
  Evaluation(const Prepared& prepared, const Question& question, slong bits, Bits sign_bits = 0);

  const Term& term(int node);
  // The node that the conditions lead to, from this one. It is a `choose` if its condition has no answer.
  int outcome_of(int node);
  // Whether a reference function stood in for Arb. No precision adds to its 106 bits.
  bool asked_a_reference() const { return asked_a_reference_; }
  // How many of the `sign_bits` were taken since this was last asked.
  std::size_t take_count_of_signs() { return std::exchange(signed_nodes_, {}).size(); }

 private:
  Term compute(int place);
  Term arithmetic(int place);
  Term arithmetic_at_edge(const Node& node);
  Term call(int place);
  std::optional<Term> ask_reference(int place);
  // Of a node whose value is zero or NaN.
  bool has_sign_bit(int node);

  const Prepared& prepared_;
  const Question& question_;
  std::vector<std::optional<Term>> terms_;
  Bits sign_bits_;
  std::vector<int> signed_nodes_;
  bool asked_a_reference_ = false;
};

}  // namespace ulpgate::references::formula
