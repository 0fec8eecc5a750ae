#include "reports/render/arguments.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports {

std::vector<std::string> argument_names_of(const CaseResult& result) {
  static const std::map<std::string, std::vector<std::string>> by_function{
      {"add_product", {"a", "b", "c"}}, {"atan2", {"y", "x"}},
      {"betainc", {"a", "b", "x"}},     {"gamma_sample_der_alpha", {"a", "x"}},
      {"igamma", {"a", "x"}},           {"igamma_der_a", {"a", "x"}},
      {"igammac", {"a", "x"}},          {"ldexp", {"x", "n"}},
      {"patan2", {"y", "x"}},           {"polygamma", {"n", "x"}},
      {"sum_times_first", {"a", "b"}},  {"zeta", {"s", "q"}}};

  const bool is_pointwise = result.cells || !result.by_input.empty();
  if (!is_pointwise || result.figures.worst.empty()) return {};
  const std::size_t arity = std::min(result.figures.worst.front().args.size(), argument_names.size());
  std::vector<std::string> names(argument_names.begin(), argument_names.begin() + arity);
  // The user chose the name of a check, and wrote its expression in x, y and z.
  if (result.id.starts_with("check/")) return names;

  if (matches("*/c64", result.id) || matches("*/c128", result.id)) {
    names = {"Re z", "Im z", "Re w", "Im w"};
    names.resize(arity);
  }
  for (const auto& [function, own] : by_function) {
    if (own.size() == arity && result.id.find('/' + function + '/') != std::string::npos) return own;
  }
  return names;
}

std::string with_argument_names(const std::string& text, const std::vector<std::string>& names) {
  std::string renamed;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view before = std::string_view(text).substr(0, i);
    const std::string_view after = std::string_view(text).substr(i + 1);
    const bool starts_a_range =
        (before.ends_with(' ') &&
         (after.starts_with(" in [") || after.starts_with(" in (") || after.starts_with(" = inf or nan") ||
          after.starts_with(" = -inf or nan"))) ||
        (before.ends_with('|') && after.starts_with("| in [")) ||
        (before.ends_with(", with ") && after.starts_with(" from "));
    const std::size_t argument =
        std::ranges::find(argument_names, std::string_view(text).substr(i, 1)) - argument_names.begin();
    renamed += starts_a_range && argument < names.size() ? names[argument] : text.substr(i, 1);
  }
  return renamed;
}

}  // namespace ulpgate::reports
