#include "harness/check/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "harness/backend/backend.hpp"
#include "harness/procedures/complex.hpp"
#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

std::string include_line(const std::string& header) {
  const bool is_searched = header.starts_with('<') && header.find('>') == header.size() - 1;
  std::error_code missing;
  if (!is_searched && !std::filesystem::is_regular_file(header, missing))
    throw BadInput(
        fmt::format("there is no file '{}' to include; a header on the search path goes in <>", header));
  const std::string name = is_searched ? header : std::filesystem::absolute(header).string();
  // A header's name has no escapes.
  if (name.find_first_of("\"\\\n\r") != std::string::npos)
    throw BadInput(
        fmt::format("'{}' cannot be included: its path holds a quote, a backslash or a line break", name));
  return is_searched ? fmt::format("#include {}\n", name) : fmt::format("#include \"{}\"\n", name);
}

// The expression is host code, which launches the user's kernel. It sees each operand, extent and option by
// its name.
std::string operation_for(const Check& check, const operations::Problem& problem, const std::string& id,
                          std::size_t number) {
  std::string names;
  const auto declare = [&](std::string_view type, std::string_view name, const std::string& value) {
    names += fmt::format("  [[maybe_unused]] {0} const {1} = static_cast<{0}>({2});\n", type, name, value);
  };
  const operations::Operation& operation = *problem.operation;
  std::map<char, std::string> extents;
  for (std::size_t i = 0; const operations::OperandForm& form : problem.operands()) {
    const Type type = problem.types[i];
    const std::string view = fmt::format("ulpgate_views->inputs[{}]", i++);
    declare(fmt::format("{}*", is_real(type) ? name_of(type) : "std::uint8_t"), form.name, view + ".data");
    declare("const std::int64_t*", fmt::format("{}_strides", form.name), view + ".strides");
    for (std::size_t axis = 0; axis < form.axes.size(); ++axis)
      extents.try_emplace(form.axes[axis], fmt::format("{}.shape[{}]", view, axis));
  }
  declare(fmt::format("{}*", name_of(problem.result)), "out", "ulpgate_views->outputs->data");
  for (std::size_t i = 0; const std::string_view name : operation.extent_names())
    declare("std::int64_t", name, extents.at(operation.extents[i++]));
  if (operation.is_a_norm()) declare("double", "eps", R"(attribute_of<double>(*ulpgate_views, "eps"))");
  if (operation.kind == operations::Kind::attention) {
    declare("double", "scale", R"(attribute_of<double>(*ulpgate_views, "scale"))");
    declare("bool", "causal", R"(attribute_of<std::int64_t>(*ulpgate_views, "causal"))");
  }
  return fmt::format(R"(
ulpgate_status check{0}(const ulpgate_call* ulpgate_views, ulpgate_message* ulpgate_answer) {{
{1}
{2}
  ;
  return wait_for_users_kernels(ulpgate_answer);
}}
const ::ulpgate::abi::KernelRegistration row{0}("{3}", check{0});
)",
                     number, names, check.expr, id);
}

// A narrow type does not get its plain name, which a user's header may well have taken.
std::string type_in_code(Type type) {
  return is_narrow(type) ? fmt::format("Narrow<{}>", type_code(type)) : std::string(name_of(type));
}

// Defines what `Narrow` (prelude.hpp) converts to. No platform has all of these types, so it gets a table.
std::string values_in_code(Type type) {
  std::vector<Bits> floats;
  for (Bits bits = 0; bits <= format_of(type).last_encoding(); ++bits)
    floats.push_back(round_to(format_of(Type::f32), decode(type, bits)));
  return fmt::format(R"(
template <>
ULPGATE_DEVICE std::uint32_t f32_encoding_of<{}>(std::uint8_t bits) {{
  const std::uint32_t table[]{{{:#x}}};
  return table[bits % {}];
}}
)",
                     type_code(type), fmt::join(floats, ", "), floats.size());
}

// A function of prelude.hpp.
const char* conversion_of_result(const Case& subject) {
  if (is_narrow(subject.signature.result)) return "encoded_as";
  return subject.function->gives_narrow_values() ? "widened_to" : "rounded_to";
}

std::string kernel_for(const Check& check, std::size_t number) {
  const Case subject = case_of(check);
  if (const auto operation = operation_of(check))
    return operation_for(check, operation->problem, subject.id, number);
  const Signature& signature = subject.signature;

  const Complex* complex = as_complex(subject);
  const bool gives_complex = complex != nullptr && complex->function().result_parts == 2;
  std::vector<std::string> parameters(complex != nullptr ? complex->function().arity : signature.arity);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    parameters[i] = fmt::format("[[maybe_unused]] {} {}",
                                complex != nullptr ? check.type : type_in_code(signature.arguments[i]),
                                argument_names[i]);
  }
  // The expression has lines of its own, since it may end in a comment.
  return fmt::format(R"(
struct Check{number} {{
  static ULPGATE_DEVICE {result} apply({parameters}) {{
    return {conversion}<{result}>((
{expr}
    ));
  }}
}};
const ::ulpgate::abi::KernelRegistration row{number}("{id}", ::ulpgate::kernels::Pointwise<Check{number}>::run);
)",
                     fmt::arg("number", number),
                     fmt::arg("result", gives_complex ? check.type : type_in_code(signature.result)),
                     fmt::arg("conversion", gives_complex ? "static_cast" : conversion_of_result(subject)),
                     fmt::arg("parameters", fmt::join(parameters, ", ")), fmt::arg("id", subject.id),
                     fmt::arg("expr", check.expr));
}

}  // namespace

std::string source_for(const std::vector<std::string>& includes, const std::vector<Check>& checks) {
  std::string text = "#include \"backends/kernels/check/prelude.hpp\"\n";
  // Only where it is needed, since it takes seconds to compile and brings names of its own.
  if (std::ranges::any_of(checks, references::is_complex_type, &Check::type))
    text += "#include \"backends/kernels/check/complex_prelude.hpp\"\n";
  for (const std::string& header : includes) text += include_line(header);
  text += "\nnamespace ulpgate_check {\n";
  for (int row = 0; row < type_count; ++row) {
    const auto type = static_cast<Type>(row);
    if (is_narrow(type) && std::ranges::count(checks, name_of(type), &Check::type) != 0)
      text += values_in_code(type);
  }
  for (std::size_t i = 0; i < checks.size(); ++i) text += kernel_for(checks[i], i);
  return text + "}\n";
}

}  // namespace ulpgate::harness
