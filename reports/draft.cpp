#include "reports/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "reports/json.hpp"

namespace ulpgate::reports {

void Draft::add(const std::vector<std::string>& ids, budgets::Entry entry, const Report& report) {
  const std::string& id = ids.front();
  const budgets::Toolchain& toolchain = report.backend.toolchain;
  Json json{{"cases", ids.size() == 1 ? Json(id) : Json(ids)}, {"platform", toolchain.platform}};
  for (const auto& [library, version] : toolchain.libraries) {
    const std::string plain = budgets::plain_version(version);
    const bool is_a_version = !plain.empty() && plain.find_first_not_of("0123456789.") == std::string::npos;
    if (is_a_version && !is_users_own(id) && (library == "eigen") == is_eigens(id))
      json["libraries"][library] = {{"from", plain}, {"before", plain + ".1"}};
  }
  entry.source = toolchain.platform == budgets::platform_of_files
                     ? "seen in " + report.backend.device
                     : fmt::format("seen on {} with {}", report.backend.device, toolchain.compiler);
  json.update(budgets::terms_to_json(entry));
  entries.push_back(json_text(json, -1));
  entries.back().pop_back();
}

std::string Draft::budget_file() const {
  return fmt::format(R"({{"schema": "ulpgate.budgets/1", "budgets": [{}{}{}]}}{})",
                     entries.empty() ? "" : "\n  ", fmt::join(entries, ",\n  "), "\n", "\n");
}

}  // namespace ulpgate::reports
