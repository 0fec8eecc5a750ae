#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "cli/gate.hpp"
#include "cli/limits.hpp"
#include "harness/backend/installation.hpp"
#include "harness/build/cache.hpp"
#include "harness/check/file.hpp"
#include "harness/check/source.hpp"
#include "harness/worker/present_gpu.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

harness::CheckList checks_of(const Options& options) {
  const harness::Check one{options.expr,
                           options.subject,
                           options.type,
                           options.result_type,
                           fmt::format("{}", fmt::join(options.ranges, ",")),
                           options.name};
  harness::CheckList list;
  if (!options.files.empty()) {
    if (!one.fields().empty())
      throw BadInput(fmt::format(
          "check takes a file of checks, such as '{}', or --expr and its kin; not both", options.files[0]));
    list = harness::read_checks(options.files[0]);
  } else if (one.expr.empty() || one.truth.empty() || one.type.empty()) {
    throw BadInput("check needs --expr, --truth and --type, or a file of checks; see ulpgate check --help");
  } else {
    list.checks.push_back({one});
  }
  list.includes.insert(list.includes.end(), options.includes.begin(), options.includes.end());
  list.include_dirs.insert(list.include_dirs.end(), options.include_dirs.begin(), options.include_dirs.end());
  list.flags += (list.flags.empty() || options.flags.empty() ? "" : " ") + options.flags;
  return list;
}

// A glob that matches nothing is most likely a mistake.
void check_globs(const Options& options, const Cases& cases) {
  std::vector<std::string> ids;
  for (const harness::Case* each : cases) ids.push_back(each->id);
  for (const auto* globs : {&options.globs, &options.skip, &options.require}) {
    for (const std::string& glob : *globs) {
      const bool among_chosen = globs == &options.require;
      if (std::ranges::any_of(ids, [&](const std::string& id) {
            return matches(glob, id) && (!among_chosen || is_chosen(options, id));
          }))
        continue;
      throw BadInput(fmt::format("'{}' matches no check{}; {}", glob, among_chosen ? " that runs" : "",
                                 nearest(glob, ids)));
    }
  }
  if (std::ranges::none_of(ids, [&](const std::string& id) { return is_chosen(options, id); }))
    throw BadInput("--skip leaves no check to run");
}

// The checks, compiled and loaded.
class Bench {
 public:
  Bench(const Options& options, const harness::CheckList& list, const BudgetFiles& files) {
    std::vector<harness::Check> checks;
    for (const harness::ListedCheck& listed : list.checks) checks.push_back(listed.check);
    const std::string source = harness::source_for(list.includes, checks);
    harness::Recipe recipe{"", options.compiler, list.flags, options.architectures, {}, {}};
    for (const std::string& folder : list.include_dirs) {
      std::error_code missing;
      if (!std::filesystem::is_directory(folder, missing))
        throw BadInput(fmt::format("there is no folder '{}' of headers", folder));
      recipe.include_dirs.push_back(std::filesystem::absolute(folder));
    }
    const auto start = [&](const std::string& platform, bool may_be_absent) {
      recipe.platform = platform;
      backend_.emplace(options.cache ? std::filesystem::path(*options.cache) : harness::usual_cache(), recipe,
                       source);
      // Nothing is compiled for a GPU that is not there. Once it is, the backend itself says so, and sooner.
      if (may_be_absent && !backend_->was_built()) harness::Client{platform};
      session.emplace(options, backend_->update(), files);
      session->report.options.backend = platform;
    };
    for (const std::string& platform : harness::platform_names()) {
      if (!options.platform.empty() || platform == "host") continue;
      try {
        start(platform, true);
        passed_over.clear();
        return;
      } catch (const harness::Unavailable& refusal) {
        harness::require_no_gpu(platform, refusal);
        passed_over.emplace_back(refusal.what());
      }
    }
    start(options.platform.empty() ? "host" : options.platform, false);
  }

  std::vector<std::string> passed_over;
  std::optional<Session> session;

 private:
  std::optional<harness::CachedBackend> backend_;
};

}  // namespace

ExitStatus check(const Options& given) {
  Options options = given;
  options.effort = given.effort.value_or("full");
  request_of(options);
  if (!options.platform.empty()) choose("platform", options.platform, harness::platform_names());
  const harness::CheckList list = checks_of(options);
  std::deque<harness::Case> subjects;
  Cases cases;
  for (const harness::ListedCheck& listed : list.checks)
    cases.push_back(&subjects.emplace_back(case_of(listed.check)));
  check_globs(options, cases);
  std::vector<OwnCase> own;
  Cases chosen;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    own.push_back({cases[i], list.checks[i].limit});
    if (is_chosen(options, cases[i]->id)) chosen.push_back(cases[i]);
  }
  const Limits limits(options, std::move(own));
  // A check that has gone from a file fails its baseline.
  if (options.globs.empty()) options.globs = {options.files.empty() ? cases.front()->id : "check/*"};
  options.files.insert(options.files.end(), list.includes.begin(), list.includes.end());
  const Gate gate(options);

  Bench bench(options, list, limits.files());
  harness::catch_interrupts();
  Session& session = *bench.session;
  reports::Report& report = session.report;
  limits.explain(chosen, report.backend.toolchain);
  announce(session);
  for (const std::string& reason : bench.passed_over) fmt::print("  ({})\n", one_line(reason));
  gate.open(report);

  std::vector<Job> jobs;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string& id = cases[i]->id;
    if (!is_chosen(options, id)) continue;
    harness::Order order = session.order_for(id);
    order.request.budget = limits.budget_for(id, report.backend.toolchain);
    order.check = list.checks[i].check.fields();
    jobs.push_back({cases[i], std::move(order)});
  }
  gate.run(session, jobs, cases);
  return gate.close(report);
}

}  // namespace ulpgate::cli
