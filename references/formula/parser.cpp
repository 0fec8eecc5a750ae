#include "references/formula/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "references/formula/builder.hpp"
#include "references/formula/restatement.hpp"
#include "references/functions.hpp"
#include "text/matching.hpp"

namespace ulpgate::references::formula {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";
constexpr std::string_view word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

const Definition* definition_of(std::string_view name) {
  const auto found = std::ranges::find(definitions(), name, &Definition::name);
  return found == definitions().end() ? nullptr : &*found;
}

// With their arities.
const std::map<std::string, int, std::less<>>& callable_functions() {
  static const auto all = [] {
    std::map<std::string, int, std::less<>> arities{{"signbit", 1}};
    for (const std::string& name : function_names()) arities[name] = function_named(name).arity;
    for (const Definition& each : definitions()) {
      if (!each.name.starts_with('_')) arities[std::string(each.name)] = each.arity;
    }
    return arities;
  }();
  return all;
}

// Recursive descent, with C's precedence. A definition's text is read with its operands as `bound`.
class Parser {
 public:
  Parser(std::string_view text, FormulaUse purpose, Builder& builder, std::vector<int> bound = {})
      : text_(text), purpose_(purpose), builder_(builder), bound_(std::move(bound)) {}

  int whole() {
    if (text_.size() > longest_text)
      refuse(longest_text, fmt::format("a formula has at most {} characters", longest_text));
    const int root = conditional();
    if (place_ != text_.size())
      refuse(place_, text_[place_] == ')' ? "this ')' closes nothing" : wanted_operator);
    return root;
  }

 private:
  static constexpr const char* wanted_operator = "expected an operator";

  [[noreturn]] void refuse(std::size_t place, const std::string& why) const {
    constexpr std::size_t shown = 30;
    const auto excerpt = [&](std::size_t from, std::size_t length) {
      std::string part(text_.substr(from, length));
      std::ranges::replace_if(part, [](unsigned char c) { return c > '~'; }, '?');
      return part;
    };
    const std::size_t from = place - std::min(place, shown);
    throw BadInput(fmt::format("column {} of the formula: {}: {}{}<HERE>{}{}", place + 1, why,
                               from == 0 ? "" : "...", excerpt(from, place - from), excerpt(place, shown),
                               place + shown < text_.size() ? "..." : ""));
  }

  bool is_users() const { return bound_.empty(); }

  std::string_view run_of(std::string_view characters) {
    const std::size_t start = place_;
    place_ = std::min(text_.find_first_not_of(characters, place_), text_.size());
    return text_.substr(start, place_ - start);
  }

  bool take_one_of(std::string_view characters) {
    const bool found = place_ < text_.size() && characters.find(text_[place_]) != std::string_view::npos;
    place_ += found ? 1 : 0;
    return found;
  }

  bool take(std::string_view token) {
    run_of(" \t\r\n");
    if (!text_.substr(place_).starts_with(token)) return false;
    place_ += token.size();
    return true;
  }

  void require(std::string_view token) {
    if (!take(token)) refuse(place_, fmt::format("{} or '{}'", wanted_operator, token));
  }

  int nested(int (Parser::*part)()) {
    if (++depth_ > deepest_nesting)
      refuse(place_ - 1, fmt::format("a formula is nested at most {} deep", deepest_nesting));
    const int node = (this->*part)();
    --depth_;
    return node;
  }

  int conditional() {
    const int condition = disjunction();
    if (!take("?")) return condition;
    const int one = nested(&Parser::conditional);
    require(":");
    return builder_.choice(condition, one, nested(&Parser::conditional));
  }

  int disjunction() {
    int node = conjunction();
    while (take("||")) node = builder_.choice(node, builder_.integer(1), builder_.truth_of(conjunction()));
    return node;
  }

  int conjunction() {
    int node = comparison();
    while (take("&&")) node = builder_.choice(node, builder_.truth_of(comparison()), builder_.integer(0));
    return node;
  }

  int negation(int condition) { return builder_.choice(condition, builder_.integer(0), builder_.integer(1)); }

  int comparison() {
    const int left = sum();
    int node = left;
    if (take("<=")) {
      node = builder_.apply(Operation::at_most, {left, sum()});
    } else if (take(">=")) {
      node = builder_.apply(Operation::at_most, {sum(), left});
    } else if (take("<")) {
      node = builder_.apply(Operation::less, {left, sum()});
    } else if (take(">")) {
      node = builder_.apply(Operation::less, {sum(), left});
    } else if (take("==")) {
      node = builder_.apply(Operation::equal, {left, sum()});
    } else if (take("!=")) {
      node = negation(builder_.apply(Operation::equal, {left, sum()}));
    }
    // C would take 0 < x < 1, and mean something else by it.
    if (take_one_of("<>")) refuse(place_ - 1, "comparisons do not chain; join them with &&");
    return node;
  }

  int difference(int left, int right) {
    const std::optional<int> exponent = builder_.argument_of(left, "exp");
    if (exponent && builder_.is_integer(right, 1)) return call("expm1", {*exponent});
    return builder_.apply(Operation::subtract, {left, right});
  }

  int sum() {
    for (int node = product();;) {
      if (take("+")) {
        node = builder_.apply(Operation::add, {node, product()});
      } else if (take("-")) {
        node = difference(node, product());
      } else {
        return node;
      }
    }
  }

  int product() {
    for (int node = unary();;) {
      if (take("*")) {
        node = builder_.apply(Operation::multiply, {node, unary()});
      } else if (take("/")) {
        node = builder_.apply(Operation::divide, {node, unary()});
      } else {
        return node;
      }
    }
  }

  int unary() {
    if (take("-")) return builder_.with_sign(true, nested(&Parser::unary));
    if (take("+")) return builder_.with_sign(false, nested(&Parser::unary));
    if (take("!")) return negation(nested(&Parser::unary));
    const int base = primary();
    return take("^") || take("**") ? call("pow", {base, nested(&Parser::unary)}) : base;
  }

  int primary() {
    if (take("(")) {
      const int node = nested(&Parser::conditional);
      require(")");
      return node;
    }
    const std::size_t start = place_;
    const bool is_number = take_one_of(decimal_digits) || take_one_of(".");
    place_ = start;
    if (is_number) return number();
    const std::string_view name = run_of(word_characters);
    if (name.empty()) refuse(start, "expected a number, a name or '('");
    return take("(") ? call_at(name, start) : value_named(name, start);
  }

  int number() {
    const std::size_t start = place_;
    const bool hex = take("0x") || take("0X");
    std::string digits(run_of(hex ? hex_digits : decimal_digits));
    const std::string_view fraction = take_one_of(".") ? run_of(hex ? hex_digits : decimal_digits) : "";
    digits += fraction;
    if (digits.empty()) refuse(place_, "expected a digit");
    long exponent = 0;
    if (take_one_of(hex ? "pP" : "eE")) {
      const bool negative = !take_one_of("+") && take_one_of("-");
      const std::string_view size = run_of(decimal_digits);
      if (size.empty()) refuse(place_, "expected the digits of an exponent");
      if (std::from_chars(size.begin(), size.end(), exponent).ec != std::errc{} ||
          exponent > largest_exponent)
        refuse(start, fmt::format("a number's exponent is at most {} in size", largest_exponent));
      exponent = negative ? -exponent : exponent;
    }
    if (take_one_of("fF"))
      refuse(place_ - 1, "numbers are exact and have no suffix; to_f32(0.1) is what C calls 0.1f");
    return builder_.number(digits, hex ? 2 : 10, exponent - std::ssize(fraction) * (hex ? 4 : 1));
  }

  int value_named(std::string_view name, std::size_t start) {
    if (name == "x" || name == "y" || name == "z") {
      const int which = name[0] - 'x';
      if (!is_users()) return bound_.at(which);
      builder_.tree.arity = std::max(builder_.tree.arity, which + 1);
      return builder_.add({Operation::argument, {}, static_cast<double>(which)});
    }
    if (name == "pi") return builder_.apply(Operation::pi, {});
    if (name == "e") return call("exp", {builder_.integer(1)});
    if (name == "inf" || name == "nan")
      return builder_.add({Operation::stated, {}, name == "inf" ? inf : not_a_number});
    if (name == "none" && !is_users()) return builder_.apply(Operation::no_value, {});
    if (callable_functions().contains(name)) refuse(place_, fmt::format("expected '(' after {}", name));
    refuse(start, fmt::format("unknown name '{:.40}'; there are x, y, z, pi, e, inf and nan", name));
  }

  int call_at(std::string_view name, std::size_t start) {
    const auto known = callable_functions().find(name);
    if (is_users() && known == callable_functions().end()) {
      std::vector<std::string> names;
      for (const auto& each : callable_functions()) names.push_back(each.first);
      refuse(start, fmt::format("unknown function '{:.40}' ({})", name, nearest(name.substr(0, 40), names)));
    }
    std::vector operands{nested(&Parser::conditional)};
    while (take(",")) operands.push_back(nested(&Parser::conditional));
    require(")");
    if (is_users() && std::ssize(operands) != known->second) {
      refuse(start, fmt::format("{} takes {} argument{}, not {}", name, known->second,
                                known->second == 1 ? "" : "s", operands.size()));
    }
    return call(name, operands);
  }

  // Of log(1 + exp(a)) and log1p(exp(a)), the a. Taken step by step, they overflow.
  std::optional<int> softplus_argument(std::string_view name, int operand) const {
    if (name == "log1p") return builder_.argument_of(operand, "exp");
    const Node& node = builder_[operand];
    for (int one = 0; name == "log" && node.operation == Operation::add && one < 2; ++one) {
      if (builder_.is_integer(node.operands[one], 1))
        return builder_.argument_of(node.operands[1 - one], "exp");
    }
    return std::nullopt;
  }

  // Of a product that has pi among its factors, such as 2 * pi * x, the rest.
  std::optional<int> without_pi(int product) {
    Node node = builder_[product];
    if (node.operation == Operation::pi) return builder_.integer(1);
    const bool is_product = node.operation == Operation::multiply;
    if (!is_product && node.operation != Operation::divide && node.operation != Operation::negate)
      return std::nullopt;
    for (int side = 0; side < (is_product ? 2 : 1); ++side) {
      // A square has its factors twice, and nested squares would take exponential time.
      if (is_product && node.operands[0] == node.operands[1]) break;
      const std::optional<int> rest = without_pi(node.operands[side]);
      if (!rest) continue;
      if (is_product && builder_.is_integer(*rest, 1)) return node.operands[1 - side];
      node.operands[side] = *rest;
      return builder_.add(node);
    }
    return std::nullopt;
  }

  // Of sin(pi * a) and cos(pi * a), the a. No precision would find their zeros.
  std::optional<int> half_turns(std::string_view name, int operand) {
    return is_users() && (name == "sin" || name == "cos") ? without_pi(operand) : std::nullopt;
  }

  // None unless the exponent or the base spares the power most of its cases.
  std::optional<int> simple_power(int base, int exponent) {
    if (const std::optional<int> power = builder_.whole_power(base, exponent)) return power;
    const std::optional<int> logarithm = builder_.argument_of(base, "exp");
    if (logarithm && builder_.is_integer(*logarithm, 1)) return call("exp", {exponent});
    const bool is_positive_number = builder_[base].operation == Operation::number &&
                                    builder_[base].text[0] != '-' && !builder_.is_integer(base, 0);
    if (is_positive_number && !builder_.is_integer(base, 1)) return call("_exponential", {base, exponent});
    return std::nullopt;
  }

  int call(std::string_view name, const std::vector<int>& operands) {
    const int first = operands.front();
    if (name == "abs")
      return builder_.is_integer(first, 0) ? builder_.with_sign(false, first)
                                           : builder_.apply(Operation::abs, operands);
    if (name == "isnan") return builder_.apply(Operation::is_nan, operands);
    if (name == "_damped") return builder_.add({Operation::multiply, operands, 1});
    if (name == "signbit") return builder_.sign_bit(first);
    if (const auto power = name == "pow" ? simple_power(first, operands[1]) : std::nullopt) return *power;
    if (const auto exponent = softplus_argument(name, first)) return call("softplus", {*exponent});
    if (const auto turns = half_turns(name, first)) return call(std::string(name) + "pi", {*turns});
    if (const Definition* definition = definition_of(name)) {
      const bool own_text = purpose_ == FormulaUse::screen && !definition->for_screen.empty();
      return Parser(own_text ? definition->for_screen : definition->text, purpose_, builder_, operands)
          .whole();
    }
    return builder_.add(
        {Operation::call, operands, 0, std::string(name.substr(name.starts_with('_') ? 1 : 0))});
  }

  std::string_view text_;
  FormulaUse purpose_;
  Builder& builder_;
  std::vector<int> bound_;
  std::size_t place_ = 0;
  int depth_ = 0;
};

}  // namespace

Tree parse(std::string_view text, FormulaUse purpose) {
  Builder builder;
  const int root = Parser(text, purpose, builder).whole();
  builder.tree.root = root;
  builder.tree.restated_root = restate(builder, root, purpose);
  return std::move(builder.tree);
}

}  // namespace ulpgate::references::formula
