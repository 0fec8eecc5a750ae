#include "reports/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "reports/json.hpp"

namespace ulpgate::reports {
namespace {

// As ids and as reports name them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> separate_libraries{
    {{"/eigen/", "eigen"},
     {"/boost/", "boost"},
     {"/cub/", "cub"},
     {"/rocprim/", "rocprim"},
     {"/blas/", "cublas"},
     {"/dnn/", "cudnn"}}};

bool is_about(const std::string& id, const std::string& library) {
  const std::string own = library_of(id);
  return own.empty() ? std::ranges::none_of(separate_libraries,
                                            [&](const auto& each) { return each.second == library; })
                     : own == library;
}

}  // namespace

std::string library_of(const std::string& id) {
  for (const auto& [in_id, in_report] : separate_libraries) {
    if (id.find(in_id) != std::string::npos) return std::string(in_report);
  }
  return "";
}

void BudgetDraft::add(const std::vector<std::string>& ids, budgets::Entry entry, const Report& report) {
  const std::string& id = ids.front();
  const budgets::Toolchain& toolchain = report.backend.toolchain;
  Json json{{"cases", ids.size() == 1 ? Json(id) : Json(ids)}};
  // A session of pytest may have had several, as in "cuda + host".
  if (toolchain.platform.find('+') == std::string::npos) json["platform"] = toolchain.platform;
  // PyTorch's eager kernels and its compiler's have the same library.
  if (is_of_a_framework(id)) json["compiler"] = toolchain.compiler;
  for (const auto& [library, version] : toolchain.libraries) {
    const std::string plain = budgets::plain_version(version);
    const bool is_a_version = !plain.empty() && plain.find_first_not_of("0123456789.") == std::string::npos;
    if (is_a_version && !is_users_own(id) && is_about(id, library))
      json["libraries"][library] = {{"from", plain}, {"before", plain + ".1"}};
    // A user's own library has a digest in place of a version, and is known by its name alone.
    if (version.starts_with("digest:")) json["libraries"][library] = Json::object();
  }
  entry.source = toolchain.platform == budgets::platform_of_files
                     ? "seen in " + report.backend.device
                     : fmt::format("seen on {} with {}", report.backend.device, toolchain.compiler);
  json.update(budgets::terms_to_json(entry));
  entries.push_back(json_text(json, -1));
  entries.back().pop_back();
}

std::string BudgetDraft::budget_file() const {
  return fmt::format(R"({{"schema": "ulpgate.budgets/1", "budgets": [{}{}{}]}}{})",
                     entries.empty() ? "" : "\n  ", fmt::join(entries, ",\n  "), "\n", "\n");
}

}  // namespace ulpgate::reports
