#include "cli/own_case.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "harness/outputs/conversion_result.hpp"
#include "numbers/names.hpp"
#include "references/formula/formula.hpp"
#include "suites/catalogue.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {
namespace {

// A formula cannot stand in an id. Its hash can, and keeps a baseline from holding another formula.
std::string operation_named(std::string subject) {
  const bool is_name =
      subject.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string::npos;
  if (is_name) return subject;
  std::erase(subject, ' ');
  return fmt::format("formula_{:08x}", XXH32(subject.data(), subject.size(), 0));
}

Type result_type_of(const Options& options, const references::Function& function, Type usual) {
  const std::string& name = options.result_type;
  const std::string_view converted = harness::converted_type(function);
  if (name.empty() || name == converted) return usual;
  if (!converted.empty())
    throw BadInput(fmt::format("{} gives {}, and --result says {}", function.name, converted, name));
  return static_cast<Type>(choose("result type", name, {"f16", "bf16", "f32", "f64"}));
}

}  // namespace

harness::Case case_of_files(const Options& options) {
  const auto type = static_cast<Type>(choose("type", options.type, as_strings(type_names)));
  const references::Function& function = references::function_or_formula(options.subject);
  if (!is_real(type) && !function.result) {
    throw BadInput(
        fmt::format("only a conversion, such as to_f32, takes an argument of type {}", name_of(type)));
  }
  harness::Case subject{fmt::format("judge/file/{}/{}", operation_named(options.subject), name_of(type)),
                        &function, function.signature(type)};
  if (const Type result = result_type_of(options, function, subject.signature.result);
      result != subject.signature.result) {
    subject.signature.result = result;
    subject.id += fmt::format("/to_{}", name_of(result));
  }
  for (const harness::Case& known : suites::catalogue()) {
    if (known.function != &function) continue;
    subject.domain = known.domain;
    if (known.signature.arguments[0] != type) continue;
    subject.sampler = known.sampler;
    subject.inputs_id = known.inputs_id;
    break;
  }
  return subject;
}

}  // namespace ulpgate::cli
