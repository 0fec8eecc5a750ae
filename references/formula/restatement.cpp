#include "references/formula/restatement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace ulpgate::references::formula {
namespace {

// A sum of nodes, each times a coefficient. Equal nodes cancel here, however large their values are.
using Exponent = std::map<int, double>;

// The value factor * exp(exponent).
struct Factored {
  int factor;
  Exponent exponent{};
};

// What the enclosing cases have settled: whether each condition holds.
using Settled = std::map<int, bool>;

// Thrown where the new form depends on a condition that is not settled. The work then starts again, once for
// each answer.
struct OpenCondition : std::exception {
  OpenCondition(int condition, bool is_required) : node(condition), must_hold(is_required) {}
  int node;
  bool must_hold;
};

struct TooIntricate : std::exception {};

constexpr int most_cases = 200;
// Coefficients have at most so many bits on each side of the point, so that their sums are exact.
constexpr int coefficient_bits = 20;
// The cube of any f32 is of a size that the screen keeps, and its fourth power need not be.
constexpr int highest_kept_degree = 3;
// From here on, the screen has a series for erfcx.
constexpr int far_erfc_start = 16;

Exponent plus_multiple(Exponent sum, const Exponent& other, double multiple) {
  for (const auto& [node, coefficient] : other) {
    const double units = std::ldexp(sum[node] += multiple * coefficient, coefficient_bits);
    if (units != std::floor(units) || magnitude(units) > power_of_two(2 * coefficient_bits))
      throw TooIntricate();
    if (units == 0) sum.erase(node);
  }
  return sum;
}

class Restater {
 public:
  Restater(Builder& builder, FormulaUse purpose)
      : builder_(builder), for_screen_(purpose == FormulaUse::screen), one_(builder.integer(1)) {
    for (const Node& node : builder.tree.nodes) traits_.push_back(traits_of(node));
  }

  int restated(int node, const Settled& settled) {
    if (!traits_[node].varies) return node;
    if (const auto found = restated_.find({node, settled}); found != restated_.end()) return found->second;
    try {
      const Factored value = factored(node, settled);
      return restated_[{node, settled}] = times_exp(value.factor, value.exponent);
    } catch (const OpenCondition& open) {
      if (++cases_ > most_cases) throw TooIntricate();
      const auto given = [&](bool answer) {
        Settled more = settled;
        more[open.node] = answer;
        return restated(node, more);
      };
      const int if_so = given(true);
      const int if_not = open.must_hold ? builder_.apply(Operation::no_value, {}) : given(false);
      return restated_[{node, settled}] = builder_.choice(open.node, if_so, if_not);
    }
  }

 private:
  struct NodeProperties {
    bool varies = false;
    bool has_exponent = false;  // its factored form may have one
    int degree = 0;             // at most this power of an argument is in it, or of its reciprocal
  };

  NodeProperties traits_of(const Node& node) const {
    if (node.operation == Operation::argument) return {true, false, 1};
    NodeProperties traits;
    int total_degree = 0;
    for (const int operand : node.operands) {
      const NodeProperties& each = traits_[operand];
      traits = {traits.varies || each.varies, traits.has_exponent || each.has_exponent,
                std::max(traits.degree, each.degree)};
      total_degree += each.degree;
    }
    if (!traits.varies) return {};
    switch (node.operation) {
      case Operation::multiply:
      case Operation::divide:
        return {true, traits.has_exponent || (for_screen_ && total_degree > highest_kept_degree),
                std::min(total_degree, highest_kept_degree + 1)};
      case Operation::negate:
      case Operation::abs:
      case Operation::add:
      case Operation::subtract:
      case Operation::choose:
        return traits;
      case Operation::call:
        if (node.text == "sqrt") return traits;
        if (node.text == "exp" || node.text == "pow" || node.text == "erfc") return {true, true, 0};
        return {true, node.text == "expm1" || node.text == "sinh", 1};
      default:
        return {true, false, 0};
    }
  }

  int call(const char* function, int operand) {
    return builder_.add({Operation::call, {operand}, 0, function});
  }
  int negative_of(int node) { return builder_.apply(Operation::negate, {node}); }
  int less(int left, int right) { return builder_.apply(Operation::less, {left, right}); }

  // The numerator and the denominator of a number such as 1.1, if f64 holds those two but not the number.
  std::optional<std::pair<int, int>> as_ratio(int node) {
    constexpr std::size_t most_characters = 16;
    const std::string text = builder_[node].text;
    const std::size_t bar = text.find('/');
    if (!for_screen_ || bar >= most_characters || text.size() - bar > most_characters ||
        std::has_single_bit(std::stoull(text.substr(bar + 1)))) {
      return std::nullopt;
    }
    return std::pair(builder_.add({Operation::number, {}, 0, text.substr(0, bar)}),
                     builder_.add({Operation::number, {}, 0, text.substr(bar + 1)}));
  }

  int times(int left, int right) {
    if (left == one_ || right == one_) return left == one_ ? right : left;
    if (const auto ratio = as_ratio(left)) return over(times(ratio->first, right), ratio->second);
    if (const auto ratio = as_ratio(right)) return over(times(left, ratio->first), ratio->second);
    return builder_.apply(Operation::multiply, {left, right});
  }

  int over(int left, int right) {
    if (const auto ratio = as_ratio(right)) return over(times(left, ratio->second), ratio->first);
    return builder_.apply(Operation::divide, {left, right});
  }

  // For an exponent that is not empty.
  int node_for(const Exponent& exponent) {
    std::optional<int> sum;
    for (const auto& [node, coefficient] : exponent) {
      const auto units = static_cast<Bits>(std::ldexp(magnitude(coefficient), coefficient_bits));
      const int size = times(builder_.number(fmt::format("{:x}", units), 2, -coefficient_bits), node);
      const int term = coefficient < 0 ? negative_of(size) : size;
      sum = sum ? builder_.apply(Operation::add, {*sum, term}) : term;
    }
    return sum.value();
  }

  int times_exp(int factor, const Exponent& exponent) {
    return exponent.empty() ? factor : times(factor, call("exp", node_for(exponent)));
  }

  static bool holds(int condition, const Settled& settled, bool must_hold = false) {
    const auto found = settled.find(condition);
    if (found == settled.end()) throw OpenCondition(condition, must_hold);
    return found->second;
  }

  // Either answer serves at 0. All the multiples of one node share a condition, which keeps the cases few.
  bool is_positive(const Exponent& exponent, const Settled& settled) {
    if (exponent.empty()) return false;
    const auto [first, coefficient] = *exponent.begin();
    const int sum =
        exponent.size() == 1 ? first : node_for(plus_multiple({}, exponent, coefficient < 0 ? -1 : 1));
    return holds(less(builder_.integer(0), sum), settled) == (coefficient > 0);
  }

  // Signs and factors of 2 go into the coefficient, so that exp(u), exp(-u) and exp(2 * u) share their node.
  Exponent as_exponent(int node, const Settled& settled) {
    const Node source = builder_[node];
    if (source.operation == Operation::negate)
      return plus_multiple({}, as_exponent(source.operands[0], settled), -1);
    for (const int two : {2, -2}) {
      if (source.operation == Operation::divide && builder_.is_integer(source.operands[1], two))
        return plus_multiple({}, as_exponent(source.operands[0], settled), 1.0 / two);
      for (int side = 0; source.operation == Operation::multiply && side < 2; ++side) {
        if (builder_.is_integer(source.operands[side], two))
          return plus_multiple({}, as_exponent(source.operands[1 - side], settled), two);
      }
    }
    // An infinity must not cancel.
    holds(less(builder_.apply(Operation::abs, {node}), builder_.add({Operation::stated, {}, inf})), settled,
          true);
    return {{node, 1}};
  }

  Factored sum_of(Operation operation, const Factored& left, const Factored& right, const Settled& settled) {
    const Exponent larger = is_positive(plus_multiple(left.exponent, right.exponent, -1), settled)
                                ? left.exponent
                                : right.exponent;
    const auto share = [&](const Factored& term) {
      return times_exp(term.factor, plus_multiple(term.exponent, larger, -1));
    };
    return {builder_.apply(operation, {share(left), share(right)}), larger};
  }

  // An operand of a product. Where the product is of too high a degree, only the sign stays in the factor.
  Factored part_of_product(int product, int operand, const Settled& settled) {
    Factored part = operand_value(operand, settled);
    const int degree = traits_[operand].degree;
    if (!for_screen_ || traits_[product].degree <= highest_kept_degree || degree == 0 ||
        degree > highest_kept_degree) {
      return part;
    }
    const int logarithm = call("log", builder_.apply(Operation::abs, {part.factor}));
    return {builder_.choice(less(part.factor, builder_.integer(0)), builder_.integer(-1), one_),
            plus_multiple(part.exponent, as_exponent(logarithm, settled), 1)};
  }

  Factored logarithm_of(const Factored& value) {
    const int rest = call("log", value.factor);
    return {value.exponent.empty() ? rest : builder_.apply(Operation::add, {node_for(value.exponent), rest})};
  }

  std::optional<Factored> factored_call(const Node& node, const Settled& settled) {
    const std::string& function = node.text;
    const int operand = node.operands.front();
    if (traits_[operand].has_exponent) {
      if (function == "log") return logarithm_of(factored(operand, settled));
      if (function == "log1p")
        return logarithm_of(sum_of(Operation::add, {one_}, factored(operand, settled), settled));
      if (function == "sqrt") {
        const Factored square = factored(operand, settled);
        return Factored{call("sqrt", square.factor), plus_multiple({}, square.exponent, 0.5)};
      }
    }
    const int x = restated(operand, settled);
    if (function == "exp") return Factored{one_, as_exponent(x, settled)};
    if (function == "pow")
      return Factored{one_, as_exponent(times(restated(node.operands[1], settled), call("log", x)), settled)};
    if (function == "erfc" && holds(less(builder_.integer(far_erfc_start), x), settled))
      return Factored{call("erfcx", x), as_exponent(negative_of(times(x, x)), settled)};
    if (function != "expm1" && function != "sinh") return std::nullopt;

    const Exponent exponent = as_exponent(x, settled);
    const double sign = is_positive(exponent, settled) ? 1 : -1;
    const auto expm1_of = [&](double multiple) {
      return call("expm1", node_for(plus_multiple({}, exponent, multiple)));
    };
    if (function == "expm1")
      return sign > 0 ? Factored{negative_of(expm1_of(-1)), exponent} : Factored{expm1_of(1)};
    return Factored{over(expm1_of(-2 * sign), builder_.integer(sign > 0 ? -2 : 2)),
                    plus_multiple({}, exponent, sign)};
  }

  // The cases of an operand that has no exponent to offer stay inside it.
  Factored operand_value(int node, const Settled& settled) {
    return traits_[node].has_exponent ? factored(node, settled) : Factored{restated(node, settled)};
  }

  Factored factored(int node, const Settled& settled) {
    if (const auto found = factored_.find({node, settled}); found != factored_.end()) return found->second;
    const Factored value = newly_factored(node, settled);
    factored_.emplace(std::pair(node, settled), value);
    return value;
  }

  Factored newly_factored(int place, const Settled& settled) {
    Node node = builder_[place];
    const Operation operation = node.operation;
    if (operation == Operation::negate || operation == Operation::abs) {
      const Factored value = operand_value(node.operands[0], settled);
      return {builder_.apply(operation, {value.factor}), value.exponent};
    }
    if (operation == Operation::add || operation == Operation::subtract) {
      const Factored left = operand_value(node.operands[0], settled);
      return sum_of(operation, left, operand_value(node.operands[1], settled), settled);
    }
    if (operation == Operation::multiply || operation == Operation::divide) {
      const Factored left = part_of_product(place, node.operands[0], settled);
      const Factored right = part_of_product(place, node.operands[1], settled);
      if (operation == Operation::multiply)
        return {times(left.factor, right.factor), plus_multiple(left.exponent, right.exponent, 1)};
      return {over(left.factor, right.factor), plus_multiple(left.exponent, right.exponent, -1)};
    }
    if (operation == Operation::choose &&
        (traits_[node.operands[1]].has_exponent || traits_[node.operands[2]].has_exponent)) {
      return operand_value(node.operands[holds(restated(node.operands[0], settled), settled) ? 1 : 2],
                           settled);
    }
    if (operation == Operation::call) {
      if (const std::optional<Factored> value = factored_call(node, settled)) return *value;
    }
    for (int& operand : node.operands) operand = restated(operand, settled);
    return {builder_.add(node)};
  }

  Builder& builder_;
  bool for_screen_;
  int one_;
  std::vector<NodeProperties> traits_;  // by node of the formula as it was written
  std::map<std::pair<int, Settled>, int> restated_;
  std::map<std::pair<int, Settled>, Factored> factored_;
  int cases_ = 0;
};

}  // namespace

std::optional<int> restate(Builder& builder, int root, FormulaUse purpose) {
  try {
    const int restated = Restater(builder, purpose).restated(root, {});
    return restated == root ? std::nullopt : std::optional(restated);
  } catch (const TooIntricate&) {
    return std::nullopt;
  }
}

}  // namespace ulpgate::references::formula
