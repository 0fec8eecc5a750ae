#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <span>

#include "api/environment.hpp"
#include "api/ulpgate_assertion.h"
#include "harness/compare/by_reference.hpp"
#include "numbers/names.hpp"
#include "references/conversions.hpp"
#include "references/formula/formula.hpp"
#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate::api {
namespace {

struct Conclusion {
  std::string text;
  bool judged = false;
  bool within = false;
  double ulp = inf;
};

Type type_of(const ulpgate_value& value) {
  return static_cast<Type>(choose("type", value.type == nullptr ? "" : value.type, as_strings(type_names)));
}

Bits bits_of(const ulpgate_value& value, Type wanted, std::string_view role) {
  if (type_of(value) != wanted)
    throw BadInput(fmt::format("{} is {}, and must be {}", role, value.type, name_of(wanted)));
  if (width_of(wanted) < 64 && value.bits >> width_of(wanted) != 0)
    throw BadInput(fmt::format("{}, {:#x}, has more bits than an {}", role, value.bits, value.type));
  return value.bits;
}

Task task_for(const references::Function& function, std::span<const ulpgate_value> arguments,
              double max_ulp) {
  // Figures stop at the largest, so that limit would let any larger error through.
  if (!(max_ulp >= 0 && max_ulp < largest_figure))
    throw BadInput(fmt::format("the limit is {}, and must be from 0 to under 1e300", max_ulp));
  if (arguments.empty() || std::ssize(arguments) != function.arity) {
    throw BadInput(fmt::format("{} takes {} argument{}, not {}", function.name, function.arity,
                               function.arity == 1 ? "" : "s", arguments.size()));
  }
  const Type type = type_of(arguments[function.integer_first ? 1 : 0]);
  if (is_integer(type) && !function.result) {
    throw BadInput(
        fmt::format("only a conversion, such as to_f32, takes an argument of type {}", name_of(type)));
  }
  return {function.signature(type), Rounding::nearest, function.conventions, {{.max_ulp = max_ulp}, {}}};
}

// With every digit, where four would not tell the error from the limit.
std::string error_text(const Error& error, double max_ulp) {
  if (error.mismatch != Mismatch::none) return fmt::format("a mismatch: {}", name_of(error.mismatch));
  const bool is_close = magnitude(error.ulp - max_ulp) < max_ulp * 1e-3;
  return fmt::format("{:.{}g} ulp, and the limit is {}", error.ulp, is_close ? 17 : 4, max_ulp);
}

// Not inlined, so that none of its arithmetic can move to where the caller's environment holds.
__attribute__((noinline)) Conclusion answer(const ulpgate_value& got, double max_ulp, const std::string& name,
                                            std::span<const ulpgate_value> arguments) {
  const references::Function& function = references::function_or_formula(name);
  Task task = task_for(function, arguments, max_ulp);
  const Type given = type_of(got);
  if ((is_narrow(given) || is_narrow(task.signature.result) || function.gives_narrow_values()) &&
      !is_integer(given) && references::may_give(function, given))
    task.signature.result = given;
  const Signature& signature = task.signature;
  harness::JudgedOutput judged;
  std::vector<std::string> inputs;
  for (int i = 0; i < signature.arity; ++i) {
    judged.point[i] = bits_of(arguments[i], signature.arguments[i], argument_names[i]);
    inputs.push_back(
        fmt::format("{} = {}", argument_names[i], with_decimal(signature.arguments[i], judged.point[i])));
  }
  judged.got = bits_of(got, signature.result, "the result");
  // Nobody poisoned this output, so no NaN in it means that it was not written.
  const Format format = format_of(signature.result);
  if (format.is_nan(judged.got)) judged.got = format.quiet_nan();
  judged.truth = references::truth_at(function, signature, judged.point);
  // Without a truth, a run would check only for NaN and the range. Here that is undecided.
  if (judged.truth || function.formula != nullptr) harness::judge_against_reference(function, task, judged);

  const Judgement& judgement = judged.judgement;
  const std::string question =
      fmt::format("{:.200} in {} at {}", name, name_of(signature.result), fmt::join(inputs, ", "));
  if (judgement.verdict == Verdict::left_out) return {question + ": the formula states no value there"};
  if (judgement.verdict == Verdict::undecided)
    return {question + ": undecided: this is past the reference's work limit"};
  return {fmt::format("{}\n  got       {}\n  expected  {}\n  exact     {}\n  error     {}\n", question,
                      with_decimal(signature.result, judged.got),
                      with_decimal(signature.result, judgement.expected), decimal_text(judged.truth.value()),
                      error_text(judgement.error, max_ulp)),
          true, judgement.verdict == Verdict::within,
          judgement.error.mismatch == Mismatch::none ? judgement.error.ulp : inf};
}

}  // namespace
}  // namespace ulpgate::api

int ulpgate_within_ulp(ulpgate_value got, double max_ulp, const char* function,
                       const ulpgate_value* arguments, size_t argument_count, ulpgate_finding* finding) {
  const ulpgate::api::SavedEnvironment saved;
  ulpgate::api::use_default_environment();
  ulpgate::api::Conclusion answer;
  try {
    answer = ulpgate::api::answer(got, max_ulp, function == nullptr ? "" : function,
                                  {arguments, arguments == nullptr ? 0 : argument_count});
  } catch (const std::exception& error) {
    answer.text = error.what();
  }
  if (finding != nullptr) {
    finding->judged = answer.judged ? 1 : 0;
    finding->ulp = answer.ulp;
    std::snprintf(finding->text, sizeof finding->text, "%s", answer.text.c_str());
  }
  return answer.within ? 1 : 0;
}
