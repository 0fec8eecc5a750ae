#include "references/formula/evaluation.hpp"

#include <algorithm>

namespace ulpgate::references::formula {
namespace {

Term real_term(const Value& value) { return {Term::real, value}; }
Term term_of(double value) {
  return is_finite(value) ? Term{Term::real, value, value * 0} : Term{Term::not_finite, {}, value};
}
Term boolean_term(bool holds) { return real_term(holds ? 1 : 0); }

// As in C, a NaN compares with nothing.
Term compared(Operation operation, const Term& left, const Term& right) {
  double x = left.special;
  const double y = right.special;
  if (left.kind == Term::real && right.kind == Term::real) {
    const std::optional<int> sign = (left.value - right.value).sign();
    if (!sign) return real_term(unknown_value());
    x = *sign;
  }
  return boolean_term(operation == Operation::less      ? x < y
                      : operation == Operation::at_most ? x <= y
                                                        : x == y);
}

Term absolute(const Term& term) {
  if (term.kind == Term::not_finite) return term_of(magnitude(term.special));
  if (const std::optional<int> sign = term.value.sign())
    return real_term(*sign < 0 ? -term.value : term.value);
  Ball ball = term.value.ball();
  arb_abs(ball.get(), ball.get());
  return real_term(ball);
}

// Beside an infinity or a pole, all that matters of a real number is its sign. None if that is unknown.
std::optional<double> stand_in_for(const Term& term) {
  if (term.kind == Term::not_finite) return term.special;
  return term.value.sign();
}

// The double below a known value, or the one above.
double double_beside(const Value& value, bool above) {
  Ball end;
  (above ? arb_get_ubound_arf : arb_get_lbound_arf)(arb_midref(end.get()), value.ball().get(), precision);
  return arf_get_d(arb_midref(end.get()), above ? ARF_RND_CEIL : ARF_RND_FLOOR);
}

std::optional<Exact> reference_value(const Function& function, const Question& question) {
  if (function.is_out_of_reach != nullptr && function.is_out_of_reach(question)) return std::nullopt;
  const std::optional<Exact> exact = function.evaluate(question);
  // The truth of a conversion to f16 or wider is its argument, which is yet to be rounded.
  if (!exact || !function.result || function.gives_narrow_values()) return exact;
  return exactly(decode(*function.result, round_to(format_of(*function.result), *exact)));
}

Value value_of(const Exact& exact) {
  // Past this, a reference may keep only its direction.
  constexpr int farthest = 7000;
  if (exact.exponent > farthest) return unknown_value();
  Ball ball;
  if (exact.exponent < -farthest) {
    arb_add_error_2exp_si(ball.get(), -farthest);
    return ball;
  }
  ball = ball_of(arb_add, Ball(exact.head), Ball(exact.tail));
  if (was_cut_off(exact)) arb_add_error_2exp_si(ball.get(), -105);
  arb_mul_2exp_si(ball.get(), ball.get(), exact.exponent);
  return ball;
}

}  // namespace

Prepared::Prepared(Tree parsed)
    : tree(std::move(parsed)),
      primitives(tree.nodes.size()),
      functions(tree.nodes.size()),
      constants(tree.nodes.size()) {
  const Question nowhere{{}, format_of(Type::f64), Rounding::nearest};
  Evaluation evaluation(*this, nowhere, first_precision);
  for (int place = 0; place < std::ssize(tree.nodes); ++place) {
    const Node& node = tree.nodes[place];
    if (node.operation == Operation::call) {
      primitives[place] = find_primitive(node.text);
      functions[place] = &function_named(node.text);
    }
    const bool varies = node.operation == Operation::argument || node.text.starts_with("next");
    if (!varies && std::ranges::all_of(node.operands, [&](int each) { return constants[each].has_value(); }))
      constants[place] = evaluation.term(place);
    if (evaluation.take_count_of_signs() != 0) constants[place].reset();
  }
}

Evaluation::Evaluation(const Prepared& prepared, const Question& question, slong bits, Bits sign_bits)
    : prepared_(prepared), question_(question), terms_(prepared.tree.nodes.size()), sign_bits_(sign_bits) {
  precision = bits;
}

const Term& Evaluation::term(int node) {
  const std::optional<Term>& constant = prepared_.constants[node];
  if (constant && (precision == first_precision || constant->value.is_exact())) return *constant;
  if (!terms_[node]) terms_[node] = compute(node);
  return *terms_[node];
}

int Evaluation::outcome_of(int node) {
  const Node& choice = prepared_.tree.nodes[node];
  if (choice.operation != Operation::choose) return node;
  const Term& condition = term(choice.operands[0]);
  // As in C, a NaN counts as true.
  if (condition.kind == Term::not_finite) return outcome_of(choice.operands[1]);
  const std::optional<int> sign = condition.value.sign();
  return condition.kind == Term::real && sign ? outcome_of(choice.operands[*sign != 0 ? 1 : 2]) : node;
}

Term Evaluation::compute(int place) {
  const Node& node = prepared_.tree.nodes[place];
  switch (node.operation) {
    case Operation::argument:
      return term_of(question_.arguments.at(static_cast<std::size_t>(node.value)));
    case Operation::number:
      return real_term(Value(node.text));
    case Operation::stated:
      return term_of(node.value);
    case Operation::pi:
      return real_term(ball_of(arb_const_pi));
    case Operation::no_value:
      return {Term::no_value};
    case Operation::choose:
      if (const int outcome = outcome_of(place); outcome != place) return term(outcome);
      return term(node.operands[0]).kind == Term::real ? real_term(unknown_value()) : Term{Term::no_value};
    default:
      break;
  }

  bool known = true;
  bool finite = true;
  for (const int operand : node.operands) {
    const Term& each = term(operand);
    if (each.kind == Term::no_value) return each;
    known = known && each.value.is_known();
    finite = finite && each.kind == Term::real;
  }
  if (!known) return real_term(unknown_value());
  const Term& first = term(node.operands[0]);
  switch (node.operation) {
    case Operation::negate:
      return {first.kind, -first.value, -first.special};
    case Operation::abs:
      return absolute(first);
    case Operation::is_nan:
      return boolean_term(is_nan(first.special));
    case Operation::sign_bit: {
      const std::optional<double> sign = stand_in_for(first);
      if (!sign) return real_term(unknown_value());
      return boolean_term(magnitude(*sign) > 0 ? *sign < 0 : has_sign_bit(node.operands[0]));
    }
    case Operation::call:
      return call(place);
    case Operation::less:
    case Operation::at_most:
    case Operation::equal:
      return compared(node.operation, first, term(node.operands[1]));
    default:
      return finite ? arithmetic(place) : arithmetic_at_edge(node);
  }
}

Term Evaluation::arithmetic(int place) {
  const Node& node = prepared_.tree.nodes[place];
  const Value& x = term(node.operands.front()).value;
  const Value& y = term(node.operands.back()).value;
  switch (node.operation) {
    case Operation::add:
      return real_term(x + y);
    case Operation::subtract:
      return real_term(x - y);
    case Operation::multiply:
      return real_term(x * y);
    default:
      return y.sign() == 0 ? arithmetic_at_edge(node) : real_term(x / y);
  }
}

// On the extended real line. Where IEEE 754 would make a new NaN, the result is indeterminate.
Term Evaluation::arithmetic_at_edge(const Node& node) {
  const Term& left = term(node.operands[0]);
  const Term& right = term(node.operands[1]);
  if (is_nan(left.special) || is_nan(right.special)) return term_of(not_a_number);
  const auto unless_nan = [](double value) { return is_nan(value) ? Term{Term::no_value} : term_of(value); };
  if (node.operation == Operation::add) return unless_nan(left.special + right.special);
  if (node.operation == Operation::subtract) return unless_nan(left.special - right.special);
  if (node.operation == Operation::divide && left.kind == Term::real && right.kind == Term::not_finite)
    return term_of(0);
  const std::optional<double> x = stand_in_for(left);
  const std::optional<double> y = stand_in_for(right);
  if (!x || !y) return real_term(unknown_value());
  if (node.operation == Operation::multiply) return unless_nan(node.value == 1 && *y == 0 ? 0 : *x * *y);
  if (*y != 0) return unless_nan(*x / *y);
  const int divisor = node.operands[1];
  return unless_nan(*x * (!prepared_.tree.is_never_negative(divisor) && has_sign_bit(divisor) ? -inf : inf));
}

bool Evaluation::has_sign_bit(int node) {
  if (prepared_.tree.has_own_sign(node)) return is_negative(term(node).special);
  const auto place = std::ranges::find(signed_nodes_, node) - signed_nodes_.begin();
  if (place == std::ssize(signed_nodes_)) signed_nodes_.push_back(node);
  return place < 64 && ((sign_bits_ >> place) & 1) != 0;
}

Term Evaluation::call(int place) {
  const Node& node = prepared_.tree.nodes[place];
  std::vector<Value> operands;
  bool finite = true;
  for (const int operand : node.operands) {
    operands.push_back(term(operand).value);
    finite = finite && term(operand).kind == Term::real;
  }
  // The one limit that is neither a short number nor infinite, so that a reference's 106 bits may not do.
  if (const double x = term(node.operands[0]).special; node.text == "atan" && magnitude(x) == inf)
    return real_term(Value(ball_of(arb_const_pi)) * (x < 0 ? -0.5 : 0.5));
  const Primitive* primitive = finite ? prepared_.primitives[place] : nullptr;
  const bool reference_first = primitive == nullptr || (primitive->is_slow && precision == first_precision);
  if (const std::optional<Term> answer = reference_first ? ask_reference(place) : std::nullopt)
    return *answer;
  const Value value = primitive == nullptr ? unknown_value() : primitive->compute(operands);
  if (value.is_known() || reference_first) return real_term(value);
  // The references also know the poles.
  return ask_reference(place).value_or(real_term(value));
}

// A reference takes only doubles. A conversion is a step function, and so is any function once an operand is
// not finite, so those may be asked at the doubles on each side of another number.
std::optional<Term> Evaluation::ask_reference(int place) {
  const std::vector<int>& operands = prepared_.tree.nodes[place].operands;
  const Function& function = *prepared_.functions[place];
  Question below{{}, question_.format, Rounding::nearest};
  Question above = below;
  bool are_doubles = true;
  bool is_step = function.result.has_value();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Term& operand = term(operands[i]);
    std::optional<double> argument = operand.kind == Term::real ? operand.value.as_double() : operand.special;
    if (argument == 0 && has_sign_bit(operands[i])) argument = -0.0;
    below.arguments.at(i) = argument ? *argument : double_beside(operand.value, false);
    above.arguments.at(i) = argument ? *argument : double_beside(operand.value, true);
    are_doubles = are_doubles && argument;
    is_step = is_step || operand.kind == Term::not_finite;
  }
  const std::optional<Exact> exact = are_doubles || is_step ? reference_value(function, below) : std::nullopt;
  if (!exact) return std::nullopt;
  if (!are_doubles) {
    const std::optional<Exact> other = reference_value(function, above);
    if (!other || !is_same(*exact, *other)) return std::nullopt;
  }
  if (!is_ordinary(*exact)) return term_of(exact->head);
  asked_a_reference_ = true;
  return real_term(value_of(*exact));
}

}  // namespace ulpgate::references::formula
