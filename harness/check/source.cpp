#include "harness/check/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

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

std::string kernel_for(const Check& check, std::size_t number) {
  const Case subject = case_of(check);
  const Signature& signature = subject.signature;
  if (!is_real(signature.arguments[0]) || !is_real(signature.result))
    throw BadInput("an expression takes and gives f16, bf16, f32 or f64; fp8 needs Python or libulpgate");
  std::vector<std::string> parameters;
  parameters.reserve(signature.arity);
  for (int i = 0; i < signature.arity; ++i)
    parameters.push_back(
        fmt::format("[[maybe_unused]] {} {}", name_of(signature.arguments[i]), argument_names[i]));
  // The expression has lines of its own, since it may end in a comment.
  return fmt::format(R"(
struct Check{number} {{
  static ULPGATE_DEVICE {result} apply({parameters}) {{
    return rounded_to<{result}>((
{expr}
    ));
  }}
}};
const ::ulpgate::abi::KernelRegistration row{number}("{id}", ::ulpgate::kernels::Pointwise<Check{number}>::run);
)",
                     fmt::arg("number", number), fmt::arg("result", name_of(signature.result)),
                     fmt::arg("parameters", fmt::join(parameters, ", ")), fmt::arg("id", subject.id),
                     fmt::arg("expr", check.expr));
}

}  // namespace

std::string source_for(const std::vector<std::string>& includes, const std::vector<Check>& checks) {
  std::string text = "#include \"backends/kernels/check/prelude.hpp\"\n";
  for (const std::string& header : includes) text += include_line(header);
  text += "\nnamespace ulpgate_check {\n";
  for (std::size_t i = 0; i < checks.size(); ++i) text += kernel_for(checks[i], i);
  return text + "}\n";
}

}  // namespace ulpgate::harness
