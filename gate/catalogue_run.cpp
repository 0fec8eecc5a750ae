#include "gate/catalogue_run.hpp"

#include <nlohmann/json.hpp>

#include "gate/fingerprint.hpp"
#include "gate/journal.hpp"
#include "gate/shards.hpp"
#include "harness/backend/file_digest.hpp"
#include "harness/backend/installation.hpp"
#include "harness/backend/provenance.hpp"
#include "harness/worker/rank.hpp"
#include "reports/input_file.hpp"
#include "reports/json.hpp"

namespace ulpgate::gate {
namespace {

// The keys finish the sentence "they differ in".
std::map<std::string, std::string> fingerprints_of(const GateOptions& options,
                                                   const std::vector<PlannedCase>& plan,
                                                   const harness::Client& client, const BudgetFiles& files,
                                                   const GatedRun& gated) {
  std::vector<std::string> binaries = client.modules();
  binaries.insert(binaries.begin(), harness::own_file());
  Fingerprint build;
  for (const std::string& path : binaries) {
    const std::optional<std::string> digest = harness::digest_of_library(path);
    if (!digest) throw BadInput(fmt::format("cannot read '{}'", path));
    build.add(*digest);
  }
  Fingerprint budgets;
  for (const budgets::Entry& entry : files.entries()) {
    if (entry.applies_to(client.backend().toolchain))
      budgets.add(reports::json_text(Json::array({entry.cases, budgets::terms_to_json(entry)}), -1));
  }
  Fingerprint cases;
  Fingerprint required;
  Fingerprint named;
  Fingerprint search;
  search.add(std::to_string(request_of(options.effort).starts));
  for (const auto& [subject, order, part] : plan) {
    cases.add(subject->id);
    if (matches_any(options.cases.require, subject->id)) required.add(subject->id);
    if (options.cases.names_in_full(subject->id)) named.add(subject->id);
    if (!order.request.seeds.empty()) search.add(Json(order.request.seeds).dump());
  }
  std::map<std::string, std::string> prints{{"backend or program files", build.text()},
                                            {"budgets", budgets.text()},
                                            {"cases", cases.text()},
                                            {"required cases", required.text()},
                                            {"cases named in full", named.text()},
                                            {"search", search.text()},
                                            {"baseline", gated.fingerprint_of_baseline()}};
  if (options.limit.allow_ftz) prints["--allow-ftz"] = "given";
  return prints;
}

// The journal of a run that was killed, or else the report of one that ended. The libraries that
// its kernels opened are added to `now`, which also takes the date on which it began.
std::vector<reports::CaseResult> cases_to_resume(const Journal& journal, const std::string& path,
                                                 reports::Report& now) {
  std::optional<reports::Report> earlier = journal.read();
  const std::string source = earlier ? journal.path().string() : path;
  if (!earlier && std::filesystem::exists(path)) earlier = reports::read_report(path);
  if (!earlier) return {};
  if (earlier->fingerprints.empty())
    throw BadInput(
        fmt::format("cannot resume {}: it is from another command, or an earlier release", source));
  for (const auto& [file, fingerprint] : earlier->backend.opened_later)
    now.backend.opened_later[file] = harness::fingerprint_of_library(file);
  if (const std::string differences = differences_between_runs(*earlier, now); !differences.empty())
    throw BadInput(fmt::format("cannot resume {}: that run and this one differ in {}", source, differences));
  if (!earlier->cases.empty()) now.date = earlier->date;
  return std::move(earlier->cases);
}

// Moves the cases that are done from the plan into the report. Those that found no worker were never tried,
// and so are not done.
void resume(std::vector<reports::CaseResult> earlier, std::vector<PlannedCase>& plan, reports::Report& report,
            RunObserver& observer) {
  std::map<std::string, reports::CaseResult*> done;
  for (reports::CaseResult& each : earlier) {
    if (each.cause != reports::NotRunCause::no_worker) done[each.id] = &each;
  }
  const std::size_t planned = plan.size();
  for (const PlannedCase& each : plan) {
    if (const auto found = done.find(each.order.case_id); found != done.end())
      report.cases.push_back(std::move(*found->second));
  }
  std::erase_if(plan, [&](const PlannedCase& each) { return done.contains(each.order.case_id); });
  observer.notice(fmt::format("resuming after {} of {} cases", report.cases.size(), planned));
}

RunOutcome run_shard(const GateOptions& options, const std::optional<std::string>& backend,
                     const LongRunOptions& long_run, const std::optional<reports::Shard>& shard,
                     RunObserver& observer) {
  const CaseList cases = choose_from_catalogue(options.cases, backend);
  const BudgetFiles files(options.budgets);
  const GatedRun gated(options, observer);
  std::optional<Journal> journal;
  if (gated.writes_a_file()) journal.emplace(*options.output.path, observer);
  if (long_run.resume && !journal) throw BadInput("--resume needs --out, with the run's report file");

  harness::Client client = open_backend(backend, options.emulation);
  const std::size_t jobs = long_run.jobs.value_or(harness::usual_jobs(client));
  if (jobs > 1 && !client.has_slots())
    throw BadInput("--jobs must be 1 here: the emulator and the Python frameworks run one case at a time");
  Session session(options, client);
  reports::Report& report = session.report;
  std::vector<PlannedCase> plan;
  for (const harness::Case* each : cases) plan.push_back({each, session.order_for(each->id, files)});
  if (options.output.path) report.fingerprints = fingerprints_of(options, plan, client, files, gated);
  if (shard) {
    report.shard = shard;
    report.shard->cases = plan.size() + gated.lost_cases(cases).size();
    plan = plan_for_shard(std::move(plan), *shard, client);
  }
  // Only under a launcher are the other shards sure to be running too.
  const auto has_kernel = [&](const harness::Case* each) { return client.has(each->kernel); };
  const bool may_be_idle = shard && is_by_rank(long_run.shard) && std::ranges::any_of(cases, has_kernel) &&
                           std::ranges::none_of(plan, has_kernel, &PlannedCase::subject);
  if (long_run.resume)
    resume(cases_to_resume(*journal, *options.output.path, report), plan, report, observer);

  session.notes.chosen_cases = cases.size();
  gated.begin(session);
  files.explain(cases, report.backend, observer);
  if (journal) journal->begin(report);
  gated.run(session, plan, cases, jobs, [&](const reports::CaseResult& result) {
    if (journal) journal->add(result, report.backend);
  });
  const RunOutcome outcome = gated.finish(report, may_be_idle);
  if (journal) journal->discard();
  return outcome;
}

}  // namespace

RunOutcome run_catalogue(GateOptions options, const std::optional<std::string>& backend,
                         const LongRunOptions& long_run, RunObserver& observer) {
  request_of(options.effort);
  const std::optional<reports::Shard> shard = shard_of(long_run.shard, observer);
  if (!shard || !is_by_rank(long_run.shard) || !options.output.path || !open_output(options)->is_a_file())
    return run_shard(options, backend, long_run, shard, observer);

  // Every rank was given the same file, so each writes one of its own beside it.
  const auto start = std::filesystem::file_time_type::clock::now();
  const std::string whole = *options.output.path;
  options.output.path = report_of_shard(whole, *shard);
  const RunOutcome outcome = run_shard(options, backend, long_run, shard, observer);
  observer.notice(fmt::format("wrote {}; {} is left to ulpgate merge", *options.output.path, whole));
  if (outcome != RunOutcome::green && harness::launched_rank()->failure_ends_all) {
    for (reports::Shard other{1, shard->count}; other.index <= other.count; ++other.index)
      Journal::wait_for(report_of_shard(whole, other), start, observer);
  }
  return outcome;
}

}  // namespace ulpgate::gate
