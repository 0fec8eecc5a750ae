#include "cli/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/open_backend.hpp"
#include "reports/input_file.hpp"
#include "reports/provenance.hpp"
#include "suites/catalogue.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {

harness::Request request_of(const Options& options) {
  harness::Request request;
  request.effort = static_cast<harness::Effort>(
      choose("effort", options.effort.value_or("quick"), as_strings(harness::effort_names)));
  request.seed = whole_number("--seed", options.seed.value_or("0"));
  request.starts = options.search.value_or(request.starts);
  if (request.effort != harness::Effort::full && (options.search > 0U || !options.search_from.empty()))
    throw BadInput("a search needs --effort full");
  if (!(options.timeout > 0)) throw BadInput("--timeout takes a number of seconds above 0");
  return request;
}

Cases choose_cases(const Options& options) {
  Cases cases = suites::select(options.globs);
  suites::select(options.skip);
  std::erase_if(cases, [&](const harness::Case* each) { return matches_any(options.skip, each->id); });
  if (cases.empty()) throw BadInput("--skip leaves no case to run");
  suites::select(options.require);
  for (const std::string& glob : options.require) {
    if (std::ranges::none_of(cases, [&](const harness::Case* each) { return matches(glob, each->id); })) {
      throw BadInput(fmt::format("--require '{}' matches only cases that this run leaves out", glob));
    }
  }
  return cases;
}

double slack_of(const Options& options) {
  const double slack = options.slack.value_or(0);
  if (!(slack >= 0 && slack < largest_figure)) throw BadInput("--slack takes a number of ulps from 0 up");
  return slack;
}

std::optional<reports::OutputFile> open_output(const Options& options) {
  if (!options.out) return std::nullopt;
  const auto protect = [&](const char* what, const std::string& path) {
    std::error_code missing;
    if (std::filesystem::equivalent(*options.out, path, missing))
      throw BadInput(fmt::format("--out would overwrite the {} '{}'", what, path));
  };
  for (const std::string& path : options.budgets) protect("budget file", path);
  for (const std::string& path : options.files) protect("input", path);
  for (const std::string& path : options.search_from) protect("--search-from report", path);
  if (options.baseline) protect("baseline", *options.baseline);
  return reports::OutputFile(*options.out);
}

bool is_chosen(const Options& options, const std::string& id) {
  return (options.globs.empty() || matches_any(options.globs, id)) && !matches_any(options.skip, id);
}

Session::Session(const Options& options, const std::optional<std::string>& backend, const BudgetFiles& files)
    : client(open_backend(backend)), request_(request_of(options)), files_(files), timeout_(options.timeout) {
  for (const std::string& path : options.search_from) add_seeds(reports::read_report(path));
  report.options.search = options.search;
  report.options.search_from = options.search_from;
  report.version = ULPGATE_VERSION;
  report.reference = references::library_version();
  report.backend = client.backend();
  report.effort = harness::effort_names.at(static_cast<std::size_t>(request_.effort));
  report.seed = request_.seed;
  report.options.backend = client.name();
  report.options.budgets = options.budgets;
}

void Session::add_seeds(const reports::Report& earlier) {
  for (const reports::Case& result : earlier.cases) {
    if (result.exhaustive || result.tensor) continue;
    for (const auto& [args, sample] : result.worst_inputs()) seeds_[result.id].push_back(args);
  }
}

harness::Order Session::order_for(const std::string& id) const {
  harness::Order order{id, request_};
  order.request.budget = budgets::budget_for(id, report.backend.toolchain, files_.entries());
  if (const auto found = seeds_.find(id); found != seeds_.end()) order.request.seeds = found->second;
  return order;
}

reports::Case Session::run(const harness::Order& order) {
  reports::Case result = client.run(order, timeout_);
  result.check = order.check;
  add_opened_later(report.backend, client.backend().opened_later);
  return result;
}

}  // namespace ulpgate::cli
