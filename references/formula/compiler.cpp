#include "references/formula/compiler.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "references/formula/parser.hpp"
// Last, since FLINT defines macros such as `ulong`.
#include "references/formula/evaluation.hpp"

namespace ulpgate::references::formula {
namespace {

using screen::Step;

struct CannotScreen : std::exception {};

Step step_for(const Tree& tree, const Node& node) {
  static const std::map<Operation, Step> operations{
      {Operation::negate, Step::negate},     {Operation::abs, Step::abs},
      {Operation::is_nan, Step::is_nan},     {Operation::add, Step::add},
      {Operation::subtract, Step::subtract}, {Operation::multiply, Step::multiply},
      {Operation::less, Step::less},         {Operation::at_most, Step::at_most},
      {Operation::equal, Step::equal}};
  static const std::map<std::string, Step> functions{
      {"floor", Step::floor}, {"sqrt", Step::sqrt},   {"cbrt", Step::cbrt},      {"exp", Step::exp},
      {"expm1", Step::expm1}, {"log", Step::log},     {"log1p", Step::log1p},    {"sin", Step::sin},
      {"cos", Step::cos},     {"asin", Step::asin},   {"atan", Step::atan},      {"sinh", Step::sinh},
      {"tanh", Step::tanh},   {"asinh", Step::asinh}, {"acosh", Step::acosh},    {"atanh", Step::atanh},
      {"erf", Step::erf},     {"erfc", Step::erfc},   {"erfcx", Step::far_erfcx}};
  const bool has_own_sign = tree.has_own_sign(node.operands.back());
  if (node.operation == Operation::sign_bit)
    return has_own_sign ? Step::sign_bit : Step::sign_bit_of_computed;
  if (node.operation == Operation::divide)
    return has_own_sign || tree.is_never_negative(node.operands[1]) ? Step::divide : Step::divide_by_computed;
  if (node.operation == Operation::multiply && node.value == 1) return Step::multiply_damped;
  if (node.operation != Operation::call) return operations.at(node.operation);
  if (!functions.contains(node.text)) throw CannotScreen();
  return functions.at(node.text);
}

// Strictly under every value that it may be, and of a size that the screen keeps.
double end_below(const Value& value) {
  Ball bound;
  arb_get_lbound_arf(arb_midref(bound.get()), value.ball().get(), precision);
  const double end = std::nextafter(arf_get_d(arb_midref(bound.get()), ARF_RND_FLOOR), -inf);
  if (magnitude(end) < screen::least_bound) return value.sign() == 1 ? 0 : -screen::least_bound;
  return end < -screen::most_kept ? -inf : std::min(end, screen::most_kept);
}

screen::Bounded<double> bounds_of(const Value& value) {
  const Ball ball = value.ball();
  double head = arf_get_d(arb_midref(ball.get()), ARF_RND_NEAR);
  if (magnitude(head) < 4 * screen::least_kept || magnitude(head) > screen::most_kept ||
      arb_rel_accuracy_bits(ball.get()) < 8) {
    head = 0;
  }
  const Value tail = value - head;
  if (tail.sign() == 0) return {head, 0, 0};
  return {head, end_below(tail), -end_below(-tail)};
}

screen::Conversion conversion_for(const Function& function, Rounding rounding) {
  const Format format = function.gives_narrow_values() ? function.conventions.narrow_format
                                                       : format_of(function.result.value());
  const Exact beyond = function.evaluate({{inf}, format, rounding}).value();
  return {format, rounding, decode(format, format.max_finite()), scaled(beyond.head, beyond.exponent)};
}

// Until the last step, each value has a place of its own. Constants have negative places.
class Compiler {
 public:
  explicit Compiler(std::string_view text) : prepared_(parse(text, FormulaUse::screen)) {}

  screen::Program program() {
    if (prepared_.tree.arity > 2) throw CannotScreen();
    append_form(prepared_.tree.root);
    if (!prepared_.tree.restated_root) return program_;
    screen::Program as_written = program_;
    try {
      program_.restated_start = static_cast<std::uint16_t>(start_);
      append_form(*prepared_.tree.restated_root);
      return program_;
    } catch (const CannotScreen&) {
      return as_written;
    }
  }

 private:
  struct PendingInstruction {
    Step step;
    int to = 0;
    int first = 0;
    int second = 0;
  };
  // By node: what every way to this step has computed.
  using Places = std::map<int, int>;

  void append_form(int root) {
    conclude(root, {});
    assign_registers();
    start_ += drafts_.size();
    drafts_.clear();
  }

  std::size_t emit(PendingInstruction draft) {
    if (start_ + drafts_.size() == program_.instructions.size()) throw CannotScreen();
    drafts_.push_back(draft);
    return drafts_.size() - 1;
  }

  void land(std::size_t jump) { drafts_[jump].to = static_cast<int>(start_ + drafts_.size()); }

  int constant(int node, const Term& term) {
    if (term.kind == Term::no_value || !term.value.is_known()) {
      emit({term.kind == Term::no_value ? Step::no_value : Step::give_up});
      return 0;
    }
    const auto [place, is_new] = constants_.try_emplace(node, constants_.size());
    if (place->second == std::ssize(program_.constants)) throw CannotScreen();
    const bool is_edge = term.kind == Term::not_finite || term.value.sign() == 0;
    if (is_new) {
      program_.constants.at(place->second) =
          is_edge ? screen::Bounded<double>{term.special, 0, 0} : bounds_of(term.value);
    }
    return -1 - place->second;
  }

  // Its number, written as a constant's place is, so that it takes no register.
  int conversion(const Function& function) {
    const auto place = conversions_.try_emplace(function.name, conversions_.size()).first;
    if (place->second == std::ssize(program_.conversions) || function.result == Type::f64)
      throw CannotScreen();
    program_.conversions.at(place->second) = conversion_for(function, Rounding::nearest);
    return -1 - place->second;
  }

  // The branch that a constant condition takes; otherwise the node itself.
  int followed(int node) const {
    const Node& choice = prepared_.tree.nodes[node];
    if (choice.operation != Operation::choose) return node;
    const std::optional<Term>& condition = prepared_.constants[choice.operands[0]];
    if (!condition || condition->kind != Term::real || !condition->value.sign()) return node;
    return followed(choice.operands[condition->value.sign() != 0 ? 1 : 2]);
  }

  // Multiplying is faster, and serves unless only the quotient would be exact.
  std::optional<Term> reciprocal_of_divisor(const Node& node) const {
    if (node.operation != Operation::divide) return std::nullopt;
    const std::optional<Term>& divisor = prepared_.constants[node.operands[1]];
    if (!divisor || divisor->kind != Term::real || divisor->value.sign().value_or(0) == 0)
      return std::nullopt;
    const Value reciprocal = 1 / divisor->value;
    if (divisor->value.is_exact() && !reciprocal.as_double()) return std::nullopt;
    return Term{Term::real, reciprocal};
  }

  // The jumps that are taken if the condition fails. Each side of an && gets its own, which saves steps.
  std::vector<std::size_t> jumps_unless(int condition, Places& places) {
    const int node = followed(condition);
    const Node& source = prepared_.tree.nodes[node];
    const auto is_number = [&](int place, const char* text) {
      return prepared_.tree.nodes[place].operation == Operation::number &&
             prepared_.tree.nodes[place].text == text;
    };
    if (is_number(node, "1")) return {};
    if (source.operation != Operation::choose || !is_number(source.operands[2], "0"))
      return {emit({Step::jump_unless, 0, compute(node, places)})};
    std::vector<std::size_t> jumps = jumps_unless(source.operands[0], places);
    Places if_so = places;
    std::ranges::copy(jumps_unless(source.operands[1], if_so), std::back_inserter(jumps));
    return jumps;
  }

  int compute(int any_node, Places& places) {
    const int node = followed(any_node);
    if (const auto found = places.find(node); found != places.end()) return found->second;
    if (const std::optional<Term>& term = prepared_.constants[node]) return constant(node, *term);
    const Node& source = prepared_.tree.nodes[node];
    if (source.operation == Operation::argument) return static_cast<int>(source.value);
    const int place = place_count_++;
    if (source.operation == Operation::choose) {
      const auto branch = [&](int operand, Places known) {
        const int value = compute(operand, known);
        emit({Step::copy, place, value, value});
      };
      const std::vector<std::size_t> to_other = jumps_unless(source.operands[0], places);
      branch(source.operands[1], places);
      const std::size_t to_end = emit({Step::jump});
      for (const std::size_t jump : to_other) land(jump);
      branch(source.operands[2], places);
      land(to_end);
    } else if (const std::optional<Term> factor = reciprocal_of_divisor(source)) {
      emit({Step::multiply, place, compute(source.operands[0], places),
            constant(~source.operands[1], *factor)});
    } else if (const Function* function = prepared_.functions[node];
               function != nullptr && function->result) {
      emit({Step::convert, place, compute(source.operands[0], places), conversion(*function)});
    } else {
      const Step step = step_for(prepared_.tree, source);
      const int first = compute(source.operands.front(), places);
      emit({step, place, first, source.operands.size() == 1 ? first : compute(source.operands[1], places)});
    }
    return places[node] = place;
  }

  void conclude(int any_node, Places places) {
    const int node = followed(any_node);
    const Node& source = prepared_.tree.nodes[node];
    if (source.operation != Operation::choose) {
      emit({source.operation == Operation::stated ? Step::stated_result : Step::result, 0,
            compute(node, places)});
      return;
    }
    const std::vector<std::size_t> to_other = jumps_unless(source.operands[0], places);
    conclude(source.operands[1], places);
    for (const std::size_t jump : to_other) land(jump);
    conclude(source.operands[2], places);
  }

  // Jumps only go forward, so a register is free after the last step that names its value.
  void assign_registers() {
    std::vector<std::size_t> last_use(place_count_);
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      const PendingInstruction& draft = drafts_[i];
      for (const int place : {draft.first, draft.second, draft.step >= Step::copy ? draft.to : 0}) {
        if (place >= 0) last_use[place] = i;
      }
    }
    std::vector holders{0, 1};
    const auto register_of = [&](int place) {
      return place < 0 ? screen::register_count - 1 - place
                       : std::ranges::find(holders, place) - holders.begin();
    };
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      const PendingInstruction& draft = drafts_[i];
      screen::Instruction& instruction = program_.instructions[start_ + i];
      instruction = {draft.step, static_cast<std::uint8_t>(draft.to),
                     static_cast<std::uint8_t>(register_of(draft.first)),
                     static_cast<std::uint8_t>(register_of(draft.second))};
      if (draft.step == Step::jump || draft.step == Step::jump_unless) instruction.aim_at(draft.to);
      if (draft.step < Step::copy) continue;
      if (register_of(draft.to) == std::ssize(holders)) {
        const auto free = std::ranges::find_if(holders, [&](int place) { return last_use[place] <= i; });
        (free == holders.end() ? holders.emplace_back() : *free) = draft.to;
      }
      if (holders.size() > screen::register_count) throw CannotScreen();
      instruction.to = static_cast<std::uint8_t>(register_of(draft.to));
    }
  }

  Prepared prepared_;
  screen::Program program_;
  std::size_t start_ = 0;  // of the form that is being drafted
  std::vector<PendingInstruction> drafts_;
  std::map<int, int> constants_;                 // by node, or by its complement for its reciprocal
  std::map<std::string_view, int> conversions_;  // by name
  int place_count_ = 2;
};

}  // namespace

std::optional<screen::Program> compile(std::string_view text, Type argument) {
  try {
    screen::Program program = Compiler(text).program();
    program.argument = argument;
    return program;
  } catch (const CannotScreen&) {
    return std::nullopt;
  }
}

screen::Program compile_conversion(const Function& function, Rounding rounding) {
  screen::Program program;
  program.conversions[0] = conversion_for(function, rounding);
  program.instructions[0] = {Step::convert, 0, 0, screen::register_count};
  program.instructions[1] = {Step::stated_result, 0, 0, 0};
  return program;
}

}  // namespace ulpgate::references::formula
