#include "harness/check/check.hpp"

#include <fmt/format.h>

#include <limits>
#include <sstream>

#include "harness/inputs/ranges.hpp"
#include "harness/operations/procedure.hpp"
#include "harness/procedures/complex.hpp"
#include "numbers/names.hpp"
#include "references/conversions.hpp"
#include "references/formula/formula.hpp"
#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

constexpr const char* name_characters = "abcdefghijklmnopqrstuvwxyz0123456789_";

// By default after the truth, so that two kernels for one function can be compared.
std::string name_for(const Check& check, const references::Function& function) {
  if (!check.name.empty()) return check.name;
  std::string text(function.name);
  std::erase(text, ' ');
  const std::size_t end = std::min(text.find_first_not_of(name_characters), text.size());
  const std::string rest = text.substr(end);
  const bool is_one_call = end != 0 && (rest == "(x)" || rest == "(x,y)" || rest == "(x,y,z)");
  return function.formula == nullptr || is_one_call ? text.substr(0, end) : "formula";
}

std::vector<std::string> operation_names() {
  std::vector<std::string> names;
  for (const operations::Operation& each : operations::all_operations()) names.emplace_back(each.name);
  return names;
}

budgets::Range interval_in(const std::string& text) {
  constexpr double largest = std::numeric_limits<double>::max();
  if (text == "finite") return {0, false, -largest, largest};
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos)
    throw BadInput("it takes LO:HI or finite, or a list such as x=0:1,y=finite");
  const auto end = [](const std::string& number) {
    return decode(Type::f64, parse_value(Type::f64, number));
  };
  const budgets::Range range{0, false, end(text.substr(0, colon)), end(text.substr(colon + 1))};
  if (!(range.low <= range.high)) throw BadInput("it takes two numbers, the lower first");
  return range;
}

std::vector<budgets::Range> ranges_in(const std::string& text, const Signature& signature) {
  std::vector<std::string> items;
  std::istringstream list(text);
  for (std::string item; std::getline(list, item, ',');) items.push_back(item);
  if (items.size() == 1 && text.find('=') == std::string::npos) items.resize(signature.arity, items.front());
  // An integer is always finite.
  if (text == "finite") {
    items.clear();
    for (int i = 0; i < signature.arity; ++i) {
      if (!is_integer(signature.arguments[i])) items.push_back(fmt::format("{}=finite", argument_names[i]));
    }
  }
  std::vector<budgets::Range> ranges;
  for (const std::string& item : items) {
    const std::size_t equals = item.find('=');
    const bool is_named = equals != std::string::npos;
    budgets::Range range = interval_in(is_named ? item.substr(equals + 1) : item);
    range.argument = static_cast<int>(
        is_named ? choose("argument", item.substr(0, equals), as_strings(argument_names)) : ranges.size());
    if (range.argument >= signature.arity || is_integer(signature.arguments[range.argument]))
      throw BadInput(fmt::format("the truth has no real argument {}", range.key()));
    if (std::ranges::find(ranges, range.argument, &budgets::Range::argument) != ranges.end())
      throw BadInput(fmt::format("it gives {} twice", range.key()));
    ranges.push_back(range);
  }
  return ranges;
}

}  // namespace

Type floating_type(const char* what, const std::string& name) {
  std::vector<std::string> names = as_strings(type_names);
  std::erase_if(names, [](const std::string& each) { return each.starts_with('i'); });
  choose(what, name, names);
  return static_cast<Type>(choose(what, name, as_strings(type_names)));
}

Check::Fields Check::fields() const {
  Fields all{{"expr", expr},     {"truth", truth}, {"type", type},
             {"result", result}, {"range", range}, {"name", name}};
  std::erase_if(all, [](const auto& field) { return field.second.empty(); });
  all.insert(settings.begin(), settings.end());
  return all;
}

Check Check::from(Fields fields) {
  Check check{fields["expr"],   fields["truth"], fields["type"],
              fields["result"], fields["range"], fields["name"]};
  for (const operations::Setting& setting : operations::all_settings()) {
    if (fields.contains(setting.key)) check.settings[setting.key] = fields[setting.key];
  }
  return check;
}

std::optional<operations::Specification> operation_of(const Check& check) {
  const operations::Operation* operation = operations::operation_named(check.truth);
  if (operation == nullptr) {
    if (check.settings.empty()) return std::nullopt;

    throw BadInput(fmt::format("{} is for a tensor operation, and '{}' is not one; {}",
                               check.settings.begin()->first, check.truth,
                               nearest(check.truth, operation_names())));
  }
  if (!check.range.empty() && check.range != "finite")
    throw BadInput(fmt::format("{} takes no range but finite", operation->name));
  operations::Settings settings = check.settings;
  // Code that is not told the strides cannot be asked to follow them.
  if (!check.expr.empty() && check.expr.find("_strides") == std::string::npos)
    settings.try_emplace("layouts", "contiguous");
  operations::Specification specification = specification_of(*operation, check.type, check.result, settings);
  specification.only_finite = !check.range.empty();
  return specification;
}

void confine_to_range(Case& subject, const std::string& range) {
  try {
    subject.ranges = ranges_in(range, subject.signature);
    if (count_of_inputs(subject) == 0)
      throw BadInput(fmt::format("it holds no value of {}", name_of(subject.signature.arguments[0])));
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("the range '{}': {}", range, error.what()));
  }
}

const references::Function& function_of(const Check& check) {
  try {
    return references::function_or_formula(check.truth);
  } catch (const BadInput& error) {
    if (check.truth.find_first_not_of(name_characters) != std::string::npos) throw;
    throw BadInput(
        fmt::format("{}; the tensor operations are {}", error.what(), listed_with_and(operation_names())));
  }
}

std::optional<Case> complex_case_of(const Check& check, std::string_view prefix) {
  if (!references::is_complex_type(check.type)) return std::nullopt;
  if (check.truth.find_first_not_of(name_characters) != std::string::npos)
    throw BadInput(
        fmt::format("formulas are real, so the truth for {} must be a function's name", check.type));
  Case subject =
      complex_case(fmt::format("{}/{}/{}", prefix, check.name.empty() ? check.truth : check.name, check.type),
                   check.truth, check.type);
  const std::string_view result =
      as_complex(subject)->function().result_parts == 2 ? check.type : name_of(subject.signature.result);
  if (!check.result.empty() && check.result != result)
    throw BadInput(
        fmt::format("{} of {} gives {}, and not {}", check.truth, check.type, result, check.result));
  confine_to_range(subject, check.range);
  return subject;
}

Case case_of(const Check& check) {
  if (check.name.find_first_not_of(name_characters) != std::string::npos)
    throw BadInput(fmt::format("the name '{}' may hold only a to z, digits and _", check.name));
  if (const std::optional<operations::Specification> operation = operation_of(check)) {
    return operations::case_of_operation(
        fmt::format("check/user/{}/{}", check.name.empty() ? check.truth : check.name,
                    variant_of(operation->problem)),
        *operation);
  }
  if (std::optional<Case> complex = complex_case_of(check, "check/user")) return *std::move(complex);
  const Type type = floating_type("type", check.type);
  const references::Function& function = function_of(check);
  Signature signature = function.signature(type);
  if (!check.result.empty()) {
    signature.result = floating_type("result type", check.result);
  } else if (check.expr.empty()) {
    // An array library has fp8 arrays, so its conversion need not widen what it gives.
    signature.result = references::narrow_type_of(function).value_or(signature.result);
  }
  if (!references::may_give(function, signature.result)) {
    throw BadInput(fmt::format("{0} gives {1}; for its value in {2}, write the formula {0}(x)", function.name,
                               references::converted_type(function), name_of(signature.result)));
  }
  std::string id = fmt::format("check/user/{}/{}", name_for(check, function), name_of(type));
  if (signature.result != type) id += fmt::format("/to_{}", name_of(signature.result));
  // An f64 holds every int, so the expression's result is not rounded to another.
  if (function.integer_result && check.result.empty() && !check.expr.empty()) signature.result = Type::f64;
  Case subject{id, &function, signature};
  subject.screening = Screening::any;
  confine_to_range(subject, check.range);
  return subject;
}

}  // namespace ulpgate::harness
