#include "references/formula/formula.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "references/big.hpp"
#include "references/formula/parser.hpp"
#include "references/several_results.hpp"
#include "text/matching.hpp"
// Last, since FLINT defines macros such as `ulong`.
#include "references/formula/evaluation.hpp"

namespace ulpgate::references {
namespace {

using formula::Ball;
using formula::Value;

constexpr slong last_precision = 5120;
// Resolves a term of second order in an f32. Few that are equal so far are not equal.
constexpr slong patient_precision = 640;
// Far outside every format, only the direction matters.
constexpr slong out_of_range = 1200;
// Each computed zero whose sign matters doubles the work.
constexpr std::size_t most_open_signs = 6;

Statement certain(const Exact& exact) { return {Statement::value, exact, exact, exact}; }

// The number of 105 bits that is nearest. The numbers beside it stand for all that lies between two such.
Ball short_number_in(const Ball& ball) {
  Ball number;
  arf_set_round(arb_midref(number.get()), arb_midref(ball.get()), exact_bits - 1, ARF_RND_NEAR);
  return number;
}

std::optional<Exact> rounded_for_sure(const Value& value, const Ball& ball) {
  if (value.sign() == 0) return Exact{};
  if (arb_rel_accuracy_bits(ball.get()) < exact_bits + 4) return std::nullopt;
  Ball number = short_number_in(ball);
  const std::optional<int> side = (value - number).sign();
  if (!side) return std::nullopt;
  Ball nudge = number;
  arb_abs(nudge.get(), nudge.get());
  arb_mul_si(nudge.get(), nudge.get(), *side, exact_bits);
  arb_mul_2exp_si(nudge.get(), nudge.get(), -exact_bits - 4);
  arb_add(number.get(), number.get(), nudge.get(), 4 * exact_bits);
  return number.lowest();
}

// Whether more precision is unlikely to tell more.
bool is_as_good_as_it_gets(const Ball& ball, bool asked_a_reference) {
  const slong bits = formula::precision;
  const slong accuracy = arb_rel_accuracy_bits(ball.get());
  if (bits == last_precision || asked_a_reference) return accuracy >= 90 || ball.is_under(-out_of_range);
  return (bits >= patient_precision && accuracy > exact_bits + 4) || ball.is_under(-out_of_range);
}

Statement statement_of(const Value& value, bool asked_a_reference) {
  const Ball ball = value.ball();
  if (!value.is_known()) return {};
  if (const std::optional<Exact> exact = rounded_for_sure(value, ball)) return certain(*exact);
  const double sign = value.sign().value_or(0);
  if (ball.is_over(out_of_range)) return certain(overflowing(sign));
  if (ball.is_under(-out_of_range) && sign != 0) return certain(formula::underflowing(sign));
  // Such a tail has an exponent too large for this precision, and a higher one finds its sign.
  const bool tail_is_lost =
      value.tail.is_under(-formula::farthest_exponent) && formula::precision != last_precision;
  if (tail_is_lost || !is_as_good_as_it_gets(ball, asked_a_reference)) return {};
  const Exact nearest = sign == 0 ? Exact{} : short_number_in(ball).lowest();
  return {Statement::value, nearest, ball.lowest(), ball.highest()};
}

Statement statement_at(const formula::Tree& tree, int root, formula::Evaluation& evaluation) {
  const int outcome = evaluation.outcome_of(root);
  if (tree.nodes[outcome].operation == formula::Operation::stated) {
    Statement statement = certain({tree.nodes[outcome].value});
    statement.states_sign = true;
    return statement;
  }
  const formula::Term& term = evaluation.term(outcome);
  if (term.kind == formula::Term::no_value) return {Statement::no_value};
  if (term.kind == formula::Term::not_finite) return certain({term.special});
  // No ball holds the exponential of a huge number, as in exp(exp(x)), but it overflows every format.
  if (const formula::Node& node = tree.nodes[outcome]; node.text == "exp" && !term.value.is_known()) {
    const Value& exponent = evaluation.term(node.operands[0]).value;
    if (exponent.is_known() && (exponent - out_of_range).sign() == 1) return certain(overflowing(1));
  }
  return statement_of(term.value, evaluation.asked_a_reference());
}

bool is_certain(const Statement& statement) {
  return statement.kind == Statement::value && formula::is_same(statement.lowest, statement.highest);
}

// Raises `open_signs` to the number of `sign_bits` that mattered.
Statement statement_with_signs(const formula::Prepared& prepared, const Question& question, Bits sign_bits,
                               std::size_t& open_signs) {
  const formula::Tree& tree = prepared.tree;
  for (slong bits = formula::first_precision; bits <= last_precision; bits *= 2) {
    formula::Evaluation evaluation(prepared, question, bits, sign_bits);
    Statement statement = statement_at(tree, tree.root, evaluation);
    if (tree.restated_root && statement.kind != Statement::no_value && !is_certain(statement)) {
      const Statement second = statement_at(tree, *tree.restated_root, evaluation);
      if (is_certain(second)) statement = second;
    }
    open_signs = std::max(open_signs, evaluation.take_count_of_signs());
    if (statement.kind != Statement::undecided) return statement;
  }
  return {};
}

}  // namespace

Formula::Formula(std::string text)
    : text_(std::move(text)),
      prepared_(std::make_unique<formula::Prepared>(formula::parse(text_))),
      function_{.name = text_, .arity = prepared_->tree.arity, .evaluate = nullptr, .formula = this} {}

Formula::~Formula() = default;

Statement Formula::at(const Question& question) const {
  const std::vector<Statement> alternatives = alternatives_at(question);
  return alternatives.size() == 1 ? alternatives.front() : Statement{Statement::several_values};
}

std::vector<Statement> Formula::alternatives_at(const Question& question) const {
  std::vector<Statement> alternatives;
  std::size_t open_signs = 0;
  bool undecided = false;
  for (Bits sign_bits = 0; sign_bits >> open_signs == 0; ++sign_bits) {
    const Statement statement = statement_with_signs(*prepared_, question, sign_bits, open_signs);
    // A kernel whose zeros have these signs may give anything.
    if (statement.kind == Statement::no_value) return {statement};
    if (open_signs > most_open_signs) return {Statement{}};
    undecided = undecided || statement.kind == Statement::undecided;
    const auto repeats = [&](const Statement& other) {
      return formula::is_same(other.nearest, statement.nearest) && other.states_sign == statement.states_sign;
    };
    if (std::ranges::none_of(alternatives, repeats)) alternatives.push_back(statement);
  }
  if (undecided) return {Statement{}};
  return alternatives;
}

const Function& function_or_formula(const std::string& text) {
  std::vector<std::string> names = function_names();
  if (std::ranges::find(names, text) != names.end() || find_several_results(text) != nullptr)
    return function_named(text);
  std::string whole = text;
  for (const formula::Definition& each : formula::definitions()) {
    if (each.name.starts_with('_')) continue;
    if (each.name == text) whole += std::array{"(x)", "(x, y)", "(x, y, z)"}.at(each.arity - 1);
    if (std::ranges::find(names, each.name) == names.end()) names.emplace_back(each.name);
  }
  const bool is_a_word =
      whole.size() > 2 && whole.size() < 40 && whole[0] >= 'a' && whole != "inf" && whole != "nan" &&
      whole.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string::npos;
  if (is_a_word) choose("function", whole, names);

  static std::mutex guard;
  static std::map<std::string, Formula> formulas;
  const std::scoped_lock lock(guard);
  return formulas.try_emplace(whole, whole).first->second.function();
}

}  // namespace ulpgate::references
