#include "harness/operations/specification.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "numbers/names.hpp"
#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness::operations {
namespace {

constexpr std::array<Setting, 12> settings_table{{
    {"accumulator_bits", SettingForm::number, "N",
     "The precision of partial sums; 24 by default, or 53 for f64"},
    {"intermediate_bits", SettingForm::number, "N", "The precision of its other steps, if that is less"},
    {"input_bits", SettingForm::number, "N", "How many bits of each input it uses; 11 for TF32"},
    {"truncating", SettingForm::flag, "", "Its additions drop bits, as a tensor core's do"},
    {"repeatable", SettingForm::flag, "", "The same call must give the same bits", true},
    {"eps", SettingForm::number, "X", "Of a norm; 1e-5 by default"},
    {"scale", SettingForm::number, "X", "Of attention's scores; 1/sqrt(d) by default"},
    {"causal", SettingForm::flag, "", "In attention, a query sees no later key"},
    {"scales", SettingForm::text, "tensor|row", "A matmul also takes scale_a and scale_b"},
    {"shapes", SettingForm::text, "SHAPE,...",
     "Those that it supports, such as 8x4096 or '*x16:4096:16'; or few", true},
    {"layouts", SettingForm::text, "LAYOUT,...",
     "Those that it supports, of contiguous, padded and transposed", true},
    {"at", SettingForm::text, "DIR", "Try only the input that a failure saved in this folder", true},
}};

class SettingsReader {
 public:
  SettingsReader(const Operation& operation, const Settings& settings)
      : operation_(operation), settings_(settings) {}

  std::string text(const char* key, bool applies = true) const {
    if (!settings_.contains(key)) return "";
    if (!applies) throw BadInput(fmt::format("{} takes no {}", operation_.name, key));
    if (settings_.at(key).empty()) throw BadInput(fmt::format("{} is empty", key));
    return settings_.at(key);
  }
  std::optional<bool> flag(const char* key, bool applies = true) const {
    const std::string given = text(key, applies);
    return given.empty() ? std::nullopt : std::optional(choose(key, given, {"false", "true"}) == 1);
  }
  std::optional<double> number(const char* key, bool applies, double least, double most) const {
    const std::string given = text(key, applies);
    if (given.empty()) return std::nullopt;
    const double value = decode(Type::f64, parse_value(Type::f64, given));
    if (least <= value && value <= most) return value;
    throw BadInput(fmt::format("{} takes a number from {:g} to {:g}, not {}", key, least, most, given));
  }
  int bits(const char* key) const {
    const double value = number(key, true, 2, 53).value_or(0);
    if (value != std::floor(value)) throw BadInput(fmt::format("{} takes a whole number", key));
    return static_cast<int>(value);
  }

 private:
  const Operation& operation_;
  const Settings& settings_;
};

Type type_named(const char* what, const std::string& name, bool may_be_fp8) {
  std::vector<std::string> names{"f16", "bf16", "f32", "f64"};
  if (may_be_fp8) names.insert(names.end(), {"e4m3", "e5m2", "e4m3fnuz", "e5m2fnuz"});
  choose(what, name, names);
  return static_cast<Type>(choose(what, name, as_strings(type_names)));
}

void read_types(Problem& problem, const std::string& types, const std::string& result) {
  const Operation& operation = *problem.operation;
  for (const std::string& name : split(types, ','))
    problem.types.push_back(type_named("type", name, operation.kind == Kind::matmul));
  if (problem.types.size() == 1) problem.types.resize(operation.operands.size(), problem.types[0]);
  if (problem.types.size() != operation.operands.size()) {
    throw BadInput(fmt::format("{} takes one type, or one for each of its {} operands", operation.name,
                               operation.operands.size()));
  }
  if (result.empty() && !is_real(problem.types[0]))
    throw BadInput("a product of fp8 needs the type of its result, such as bf16");
  problem.result = result.empty() ? problem.types[0] : type_named("result type", result, false);
  problem.types.resize(problem.operands().size(), Type::f32);
}

void read_arithmetic(Specification& specification, const SettingsReader& reader) {
  const Problem& problem = specification.problem;
  budgets::Arithmetic& arithmetic = specification.arithmetic;
  arithmetic.accumulator_bits = reader.bits("accumulator_bits");
  arithmetic.intermediate_bits = reader.bits("intermediate_bits");
  arithmetic.input_bits = reader.bits("input_bits");
  arithmetic.repeatable = reader.flag("repeatable").value_or(false);
  const std::optional<bool> truncating = reader.flag("truncating");
  specification.arithmetic_is_given = arithmetic.is_declared() || arithmetic.intermediate_bits != 0 ||
                                      arithmetic.input_bits != 0 || arithmetic.repeatable || truncating;
  if (!arithmetic.is_declared()) arithmetic.accumulator_bits = problem.types[0] == Type::f64 ? 53 : 24;
  // Tensor cores take factors of up to 11 bits.
  const bool suits_tensor_cores = problem.operation->multiplies_matrices() &&
                                  (width_of(problem.types[0]) <= 16 || arithmetic.input_bits != 0);
  arithmetic.truncating = truncating.value_or(suits_tensor_cores);
}

}  // namespace

std::span<const Setting> all_settings() { return settings_table; }

Specification specification_of(const Operation& operation, const std::string& types,
                               const std::string& result, const Settings& settings) {
  const SettingsReader reader(operation, settings);
  Specification specification;
  Problem& problem = specification.problem;
  problem.operation = &operation;
  problem.eps = reader.number("eps", operation.is_a_norm(), 0, 1e6).value_or(problem.eps);
  problem.scale = reader.number("scale", operation.kind == Kind::attention, 0x1p-8, 0x1p8);
  problem.causal = reader.flag("causal", operation.kind == Kind::attention).value_or(false);
  if (const std::string scales = reader.text("scales", operation.kind == Kind::matmul); !scales.empty())
    problem.scales = static_cast<Scales>(1 + choose("kind of scales", scales, {"tensor", "row"}));
  read_types(problem, types, result);
  read_arithmetic(specification, reader);
  specification.shapes = parse_shapes(operation, reader.text("shapes"));
  const std::string layouts = reader.text("layouts");
  for (const std::string& name : layouts.empty() ? as_strings(layout_names) : split(layouts, ','))
    specification.layouts.push_back(static_cast<Layout>(choose("layout", name, as_strings(layout_names))));
  specification.saved_input = reader.text("at");
  return specification;
}

std::string variant_of(const Problem& problem) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < problem.operation->operands.size(); ++i)
    names.push_back(name_of(problem.types[i]));
  if (std::ranges::count(names, names[0]) == std::ssize(names)) names.resize(1);
  std::string text = fmt::format("{}", fmt::join(names, "_"));
  if (problem.result != problem.types[0]) text += fmt::format("/to_{}", name_of(problem.result));
  if (problem.scales != Scales::none)
    text += problem.scales == Scales::row ? "/row_scales" : "/tensor_scales";
  return problem.causal ? text + "/causal" : text;
}

}  // namespace ulpgate::harness::operations
