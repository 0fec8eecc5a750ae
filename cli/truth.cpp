#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <fmt/ranges.h>
#include "cli/commands.hpp"
#include "cli/notice.hpp"
#include "numbers/names.hpp"
#include "references/complex.hpp"
#include "references/cross_check.hpp"
#include "references/formula/formula.hpp"
#include "references/several_results.hpp"
#include "references/values.hpp"
#include "reports/json.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {

namespace {

struct Answer {
  Signature signature;
  Point point;
  std::vector<Exact> parts;  // none if undecided
  references::SecondOpinion second_opinion = references::SecondOpinion::none;
  bool has_several_results = false;      // its parts are those, and not a complex number's
  std::optional<Type> type_of_second{};  // of those, which may be an integer's
};

Answer truth_of(const references::Function& function, const Options& options, Type type) {
  const Signature signature = function.signature(type);
  if (is_integer(type) && !function.result) {
    throw BadInput(
        fmt::format("only a conversion, such as to_f32, takes an argument of type {}", name_of(type)));
  }
  const Point point = parse_point(signature, options.arguments);
  if (function.formula != nullptr) {
    const std::vector<references::Statement> alternatives =
        function.formula->alternatives_at(references::question_at(signature, point, Rounding::nearest));
    const references::Statement& statement = alternatives.front();
    if (statement.kind == references::Statement::no_value)
      throw BadInput("the formula has no value there: it is indeterminate, as 0/0 is");
    const Format format = format_of(signature.result);
    if (statement.kind == references::Statement::undecided ||
        steps_between(format, round_to(format, statement.lowest), round_to(format, statement.highest)) != 0) {
      return {signature, point, {}};
    }
    for (const references::Statement& other : std::span(alternatives).subspan(1)) {
      notify("ulpgate: a computed zero may have either sign, so {} is right too\n",
             value_text(signature.result, round_to(format, other.nearest)));
    }
    return {signature, point, {statement.nearest}};
  }
  const std::optional<Exact> exact = references::truth_at(function, signature, point);
  if (!exact) return {signature, point, {}};
  return {signature, point, {*exact}, references::cross_check(function, signature, point)};
}

Answer real_truth(const Options& options, Type type) {
  const references::SeveralResults* whole = references::find_several_results(options.subject);
  if (whole == nullptr) return truth_of(references::function_or_formula(options.subject), options, type);
  Answer answer = truth_of(references::function_named(whole->results[0].function), options, type);
  const Answer second = truth_of(references::function_named(whole->results[1].function), options, type);
  if (second.parts.empty()) answer.parts.clear();
  if (!answer.parts.empty()) answer.parts.push_back(second.parts.front());
  if (second.second_opinion != answer.second_opinion) answer.second_opinion = references::SecondOpinion::none;
  answer.has_several_results = true;
  answer.type_of_second = second.signature.result;
  return answer;
}

Answer complex_truth(const Options& options, Type part) {
  const references::ComplexFunction& function = references::complex_function_named(options.subject);
  const Signature signature = function.signature(part);
  const Point point = parse_point(signature, options.arguments);
  const references::ComplexTruth truth = function.truth_at(part, point);
  if (truth.is_unspecified) throw BadInput(fmt::format("C gives {} no value there", function.name));
  const std::array<Exact, 2>& parts = truth.parts;
  return {signature, point, {parts.begin(), parts.begin() + function.result_parts}};
}

ExitStatus print_truth(const Options& options) {
  std::vector<std::string> types = as_strings(type_names);
  types.insert(types.end(), references::complex_type_names.begin(), references::complex_type_names.end());
  const std::size_t type = choose("type", options.type, types);
  const Answer answer =
      type < type_names.size()
          ? real_truth(options, static_cast<Type>(type))
          : complex_truth(options, references::complex_part_types.at(type - type_names.size()));
  if (answer.parts.empty()) {
    notify("ulpgate: undecided: this is past the reference's work limit\n");
    return gate_failed;
  }

  const Signature& signature = answer.signature;
  std::vector<std::string> expected;
  std::vector<std::string> exact;
  for (const Exact& part : answer.parts) {
    const Type result =
        expected.empty() ? signature.result : answer.type_of_second.value_or(signature.result);
    expected.push_back((options.json ? value_text : with_decimal)(result, round_to(format_of(result), part)));
    exact.push_back(decimal_text(part));
  }
  const char* second_opinion =
      answer.second_opinion == references::SecondOpinion::agrees ? "agrees" : "no opinion";
  if (!options.json) {
    fmt::print("expected  {}\nexact     {}\n", fmt::join(expected, " "), fmt::join(exact, ", "));
    fmt::print("boost     {}\n", second_opinion);
    return success;
  }
  Json json{{"function", options.subject}, {"type", options.type}};
  for (int i = 0; i < signature.arity; ++i)
    json["args"].push_back(value_text(signature.arguments[i], answer.point[i]));
  json["expected"] = fmt::format("{}", fmt::join(expected, " "));
  json["exact"] = fmt::format("{}", fmt::join(exact, ", "));
  if (answer.has_several_results) {
    json["expected"] = expected;
    json["exact"] = exact;
  }
  json["boost"] = second_opinion;
  fmt::print("{}", reports::json_text(json, 1));
  return success;
}

}  // namespace

ExitStatus truth(const Options& options) {
  try {
    return print_truth(options);
  } catch (const references::ReferencesDisagree& disagreement) {
    notify("ulpgate: {}\n", disagreement.what());
    return gate_failed;
  }
}

}  // namespace ulpgate::cli
