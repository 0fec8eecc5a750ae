#include "gate/options.hpp"

#include <set>

#include "harness/backend/installation.hpp"
#include "harness/worker/framework.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::gate {

harness::Request request_of(const EffortOptions& effort) {
  harness::Request request;
  request.effort = effort.level.value_or(request.effort);
  request.seed = effort.seed.value_or(request.seed);
  request.starts = effort.search.value_or(request.starts);
  if (request.effort != harness::Effort::full && (effort.search > 0U || !effort.search_from.empty()))
    throw BadInput("a search needs --effort full");
  if (!(effort.timeout > 0)) throw BadInput("--timeout takes a number of seconds above 0");
  return request;
}

double slack_of(const BaselineOptions& baseline) {
  if (baseline.slack >= 0 && baseline.slack < largest_figure) return baseline.slack;
  throw BadInput("--slack takes a number of ulps from 0 up");
}

CaseList choose_from_catalogue(const CaseSelection& selection, const std::optional<std::string>& backend) {
  CaseList cases = suites::select(selection.globs);
  const bool on_framework = backend && harness::names_a_framework(*backend);
  const bool on_folder =
      backend && !on_framework && std::ranges::count(harness::platform_names(), *backend) == 0;
  const auto is_foreign = [&](const harness::Case* each) {
    if (selection.names_in_full(each->id)) return false;
    return reports::is_for_a_users_backend(each->id) ? !on_folder
                                                     : reports::is_of_a_framework(each->id) != on_framework;
  };
  // If that would leave nothing, the run says that the backend has none of them.
  if (!std::ranges::all_of(cases, is_foreign)) std::erase_if(cases, is_foreign);
  suites::select(selection.skip);
  std::erase_if(cases, [&](const harness::Case* each) { return matches_any(selection.skip, each->id); });
  if (cases.empty()) throw BadInput("--skip leaves no case to run");
  suites::select(selection.require);
  for (const std::string& glob : selection.require) {
    if (std::ranges::none_of(cases, [&](const harness::Case* each) { return matches(glob, each->id); }))
      throw BadInput(fmt::format("--require '{}' matches only cases that this run leaves out", glob));
  }
  return cases;
}

void keep_chosen(const CaseSelection& selection, std::vector<reports::Report>& stored) {
  std::set<std::string> ids;
  for (reports::Report& report : stored) {
    for (const reports::CaseResult& each : report.cases) ids.insert(each.id);
    std::erase_if(report.cases, [&](const reports::CaseResult& each) { return !selection.chooses(each.id); });
  }
  require_matches("case of the reports", selection.globs, as_strings(ids));
}

std::optional<reports::OutputFile> open_output(const GateOptions& options) {
  if (!options.output.path) return std::nullopt;
  const auto protect = [&](const char* what, const std::string& path) {
    std::error_code missing;
    if (std::filesystem::equivalent(*options.output.path, path, missing))
      throw BadInput(fmt::format("--out would overwrite the {} '{}'", what, path));
  };
  for (const std::string& path : options.budgets) protect("budget file", path);
  for (const std::string& path : options.output.inputs) protect("input", path);
  for (const std::string& path : options.effort.search_from) protect("--search-from report", path);
  if (options.baseline.path) protect("baseline", *options.baseline.path);
  return reports::OutputFile(*options.output.path);
}

}  // namespace ulpgate::gate
