#include "gate/session.hpp"

#include <fmt/chrono.h>

#include <ctime>
#include <set>

#include "gate/allow_flushing.hpp"
#include "gate/status.hpp"
#include "reports/input_file.hpp"
#include "reports/provenance.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::gate {
namespace {

// The kernels that are not for the catalogue: the platform's, the screen's, the probes, Eigen's traits, and
// users' checks.
bool is_ulpgates_own(const std::string& kernel) {
  static const std::vector<std::string> globs{"screen/*",     "enclose/*", "prepare/*",
                                              "window/*",     "pattern/*", "differ",
                                              "weigh",        "probe/*",   "packet/eigen/traits/*",
                                              "check/user/*", "platform/*"};
  return matches_any(globs, kernel);
}

std::string advice_on_name(const std::string& kernel, const std::set<std::string>& called) {
  const auto subject = std::ranges::find(suites::catalogue(), kernel, &harness::Case::id);
  if (subject == suites::catalogue().end()) return nearest(kernel, as_strings(called));
  return fmt::format("the case of that name shares the kernel {} with others", subject->kernel);
}

}  // namespace

harness::Client open_backend(const std::optional<std::string>& choice, const harness::Emulation& emulation) {
  harness::Client client(choice, emulation);
  std::set<std::string> called;
  for (const harness::Case& each : suites::catalogue()) called.insert(each.kernel);
  std::vector<std::string> idle = client.kernels();
  std::erase_if(idle,
                [&](const std::string& name) { return called.contains(name) || is_ulpgates_own(name); });
  if (idle.empty()) return client;
  throw BadInput(fmt::format("backend {}: its kernel '{}' serves no case{}; {}", client.name(), idle.front(),
                             idle.size() == 1 ? "" : fmt::format(" (and so for {} more)", idle.size() - 1),
                             advice_on_name(idle.front(), called)));
}

Session::Session(const GateOptions& options, reports::BackendDescription backend, OrderRunner runner)
    : request_(request_of(options.effort)),
      runner_(std::move(runner)),
      timeout_seconds_(options.effort.timeout) {
  for (const std::string& path : options.effort.search_from) {
    for (const reports::CaseResult& earlier : reports::read_report(path).cases) {
      if (earlier.exhaustive || earlier.tensor) continue;
      for (const auto& [args, sample] : earlier.worst_inputs()) search_seeds_[earlier.id].push_back(args);
    }
  }
  report.version = ULPGATE_VERSION;
  report.reference = references::library_version();
  report.date = fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)));
  report.backend = std::move(backend);
  report.effort = harness::effort_names.at(static_cast<std::size_t>(request_.effort));
  report.seed = request_.seed;
  report.options.search = options.effort.search;
  report.options.search_from = options.effort.search_from;
  report.options.budgets = options.budgets;
  report.options.allow_ftz = options.limit.allow_ftz;
}

Session::Session(const GateOptions& options, harness::Client& client)
    : Session(options, client.backend(), [this](const harness::Order& order) {
        return scheduler_ ? scheduler_->run_alone(order) : client_->run(order, timeout_seconds_);
      }) {
  client_ = &client;
  report.options.backend = client.name();
  notes.gpu = client.gpu();
  notes.passed_over = client.passed_over();
}

harness::Order Session::order_for(const std::string& id, budgets::Budget budget) const {
  harness::Order order{id, request_};
  order.request.budget = std::move(budget);
  if (report.options.allow_ftz) allow_flushing(order.request.budget.entries);
  if (const auto found = search_seeds_.find(id); found != search_seeds_.end())
    order.request.seeds = found->second;
  return order;
}

reports::CaseResult Session::run(const harness::Order& order) { return with_status(runner_(order), order); }

void Session::plan(std::vector<harness::Scheduler::Job> jobs, std::size_t at_once) {
  for (const harness::Scheduler::Job& job : jobs) planned_.push_back(job.order);
  if (at_once > 1 && jobs.size() > 1)
    scheduler_.emplace(*client_, std::move(jobs), at_once, timeout_seconds_);
}

harness::Scheduler::Finished Session::run_next() {
  if (!scheduler_) {
    const std::size_t place = next_planned_++;
    return {place, run(planned_.at(place))};
  }
  auto [place, result] = scheduler_->next_result();
  return {place, with_status(std::move(result), planned_.at(place))};
}

reports::CaseResult Session::with_status(reports::CaseResult result, const harness::Order& order) {
  if (client_ != nullptr) add_opened_later(report.backend, client_->backend().opened_later);
  result.check = order.check;
  decide_status(result);
  return result;
}

}  // namespace ulpgate::gate
