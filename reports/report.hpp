// The result of a run. docs/report.schema.json describes each field as it is stored.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "budgets/entry.hpp"
#include "reports/cells.hpp"
#include "reports/comparison.hpp"
#include "reports/tensor.hpp"

namespace ulpgate::reports {

enum class Status : std::uint8_t { pass, fail, known, measured, unsupported, error };
constexpr std::array<std::string_view, 6> status_names{"pass",     "fail",        "known",
                                                       "measured", "unsupported", "error"};
constexpr std::string_view name_of(Status status) { return status_names[static_cast<std::size_t>(status)]; }

// Why the harness could not run a case, or could not run all of it.
enum class NotRunCause : std::uint8_t {
  unsupported,          // the backend lacks it, or the device is too small for it
  needs_full_effort,    // it is too large for quick effort
  fault,                // something is amiss: a crash, a timeout, busy memory, a failed audit
  no_worker,            // it was never tried, since no worker would start
  references_disagree,  // Boost.Math and our own series give different truths at a failing input
};
constexpr std::array<std::string_view, 5> cause_names{"unsupported", "needs_full_effort", "fault",
                                                      "no_worker", "references_disagree"};
constexpr std::string_view name_of(NotRunCause cause) { return cause_names[static_cast<std::size_t>(cause)]; }
constexpr bool is_an_error(NotRunCause cause) { return cause >= NotRunCause::fault; }

// One input, as the reference judged it.
struct Sample {
  std::vector<std::string> args;
  std::vector<std::string> eval_args;  // the same, but that a NaN keeps its sign and payload
  std::string got;
  std::string expected;
  std::string exact;
  std::string verdict;
  std::string mismatch;  // where there is one, the error has no size
  double ulp = 0;
  std::uint64_t steps = 0;
  double absolute = 0;
  std::optional<double> normwise_ulp;
  // Of a tensor's element, whose coordinates are the `args`: the shape and data, and the error allowed.
  std::string check;
  std::optional<double> bound;
};

struct Figures {
  static constexpr std::size_t kept_samples = 5;  // of each sort, in `worst`

  std::uint64_t inputs = 0;
  std::uint64_t undecided = 0;
  std::uint64_t misrounded = 0;
  std::uint64_t failed = 0;
  std::uint64_t known = 0;
  std::uint64_t flushed = 0;
  std::uint64_t unbounded = 0;
  std::uint64_t out_of_reach = 0;
  std::uint64_t unscreened = 0;  // not among the `inputs`
  std::uint64_t unchecked = 0;   // under a known failure that admits any output, at most of its inputs
  // The least and the greatest x of what was undecided, out of reach or unscreened.
  std::vector<std::string> unjudged_x;
  // The magnitude of every number that failed or was known, if they all had the same and none is only
  // counted.
  std::string only_wrong_output;
  // What a known failure's share needs: the `inputs` and the `known` that a search added, and the `inputs`
  // that only repeat an earlier one.
  std::uint64_t finds = 0;
  std::uint64_t known_finds = 0;
  std::uint64_t repeats = 0;
  double max_ulp = 0;
  std::uint64_t max_steps = 0;
  double max_abs = 0;
  std::optional<double> max_rel;
  std::optional<double> max_nearby_ulp;  // where it is not `max_ulp`
  double max_out_of_range = 0;           // the largest absolute error among the `range` mismatches
  std::map<std::string, std::uint64_t> mismatches;
  std::map<std::string, std::uint64_t> allowed_mismatches;
  std::vector<Sample> worst;
};

struct RegionResult {
  std::optional<budgets::Entry> budget;
  std::optional<budgets::Entry> known_failure;
  Figures figures;
  bool over_share = false;  // its known failure excused more inputs than it may

  bool has_users_limit() const {
    return budget && budget->basis == budgets::Basis::user && budget->is_bounded();
  }
};

struct Bin {
  std::uint64_t min_steps = 0;
  std::uint64_t count = 0;
};

// The inputs that have one argument between two sizes.
struct Band {
  std::string argument;
  std::string from;
  std::string to;
  std::uint64_t inputs = 0;
  std::uint64_t mismatches = 0;
  double max_ulp = 0;
  double max_abs = 0;
  std::optional<double> max_nearby_ulp{};  // where it is not `max_ulp`
};

// Where a library's other path gives other bits.
struct Disagreement {
  struct Example {
    std::vector<std::string> args;
    std::string got;
    std::string other;
    std::string expected;
  };

  std::string with;
  std::uint64_t compared = 0;
  std::uint64_t count = 0;
  std::vector<Example> examples;
};

// What a search added to the fixed inputs. The errors that it found are in the case's figures.
struct Search {
  std::uint64_t starts = 0;
  std::uint64_t scanned = 0;    // inputs that the device compared with a polynomial
  std::uint64_t certified = 0;  // inputs that the reference judged
  std::uint64_t refuted = 0;    // windows whose polynomial it did not bear out
  bool lower_bound = true;
};

// What the harness found that a case's figures do not show. The gate turns it into the status and the reason,
// so a report does not store it.
struct Observations {
  std::string why_not_run;     // the case's `cause`, in words
  std::string harness_fault;   // why the figures cannot be trusted
  bool lacked_memory = false;  // that was the cause
  // Of a tensor.
  bool breaks_promise_to_repeat = false;
  bool transform_loses_bits = false;
  std::uint64_t outputs_with_vacuous_bound = 0;
  bool zeros_would_pass = false;  // at every shape of an operation
  std::string declined_shapes;    // of an operation: how many, and why
  // Of random numbers: the statistic that is off, worded as the beginning of the reason.
  std::string non_uniformity;
  // Of Eigen's packet traits: those that are wrong, and those that no case tests.
  std::vector<std::string> trait_faults;
  std::vector<std::string> trait_gaps;
  // If the figures join two passes: what the second is called, and what the first found alone.
  std::string second_pass;
  Figures first_pass_figures;
  std::vector<RegionResult> first_pass_regions;
  // Where the wrong outputs are. Each is added to the reason.
  std::vector<std::string> locations;
};

// What bears on a case's status besides what the harness found.
struct GateFacts {
  std::string objection{};  // why the baseline, or the lack of any limit, fails it
  bool excusable = false;   // it was red in the baseline too, and is no worse
  bool required = false;
  bool named_in_full = false;
};

// What a merge needs of a shard's case. Several shards may have it, each with other starts of its search.
struct Part {
  std::uint64_t place = 0;  // among the cases of the whole run
  std::uint64_t first_start = 0;
  GateFacts facts{};
};

struct CaseResult {
  std::string id;
  // The harness leaves these three alone. Only gate::decide_status sets them.
  Status status = Status::error;
  std::string reason;
  bool named_but_unsupported = false;  // it fails for that alone
  std::optional<NotRunCause> cause;
  Observations observations;
  bool exhaustive = false;
  Figures figures;
  std::map<std::string, std::uint64_t> left_out;  // what was not judged, by the reason
  std::map<std::string, std::string> check;       // of a user's kernel: its expression, truth and range
  std::optional<budgets::Entry> budget;
  std::vector<RegionResult> regions;
  std::vector<Bin> histogram;
  std::vector<Band> by_input;
  // The same for the inputs that have no promise and did not fail, with a search's finds. Observed limits
  // are drafted from it. It is left empty where `by_input` says as much.
  std::vector<Band> unpromised;
  std::optional<Disagreement> disagreement;
  std::optional<double> max_normwise_ulp;
  std::optional<Tensor> tensor;
  std::optional<Search> search;
  std::vector<std::string> not_reproduced;
  std::vector<std::string> warnings;  // reasons to doubt the figures
  std::string digest;
  std::string input_digest;
  std::uint64_t certified = 0;
  double seconds = 0;
  std::optional<Cells> cells;
  std::optional<Comparison> comparison;  // with the baseline
  std::optional<Part> part;
  std::uint64_t spoiled = 0;  // outputs that the selftest's mutation changed

  // Of an emulated case that ran instructions whose bits are only modelled: see reports/models.hpp.
  std::vector<std::string> approximations;  // those instructions
  std::vector<CaseResult> other_models;     // where the result is not that of the model `nearest`
  std::string model;                        // of each of those
  // Only gate::decide_status sets these three. The first two are what `nearest` earns alone, if there are
  // `other_models`.
  std::optional<Status> nearest_status;
  std::string nearest_reason;
  bool depends_on_model = false;  // the models do not agree on a status

  // Of the whole and of each region, by their arguments.
  std::map<std::vector<std::string>, const Sample*> worst_inputs() const {
    std::map<std::vector<std::string>, const Sample*> samples;
    for (const Sample& sample : figures.worst) samples[sample.eval_args] = &sample;
    for (const RegionResult& region : regions) {
      for (const Sample& sample : region.figures.worst) samples[sample.eval_args] = &sample;
    }
    return samples;
  }
  // A case with one plain region lists none.
  std::vector<RegionResult> all_regions() const {
    return regions.empty() ? std::vector<RegionResult>{{budget, std::nullopt, figures}} : regions;
  }
  bool ran() const { return figures.inputs != 0; }
  bool is_red() const { return status == Status::fail || status == Status::error; }
  bool fails_the_gate() const { return is_red() && !(comparison && comparison->excused); }
};

// Whether `check` or `judge` made the case, and not the catalogue.
inline bool is_users_own(std::string_view id) { return id.starts_with("check/") || id.starts_with("judge/"); }

// Whether it is a case of the backends that Python serves.
inline bool is_of_a_framework(std::string_view id) {
  return !is_users_own(id) && id.find("/framework/") == id.find('/');
}

// Whether it is a tensor operation that only a user's own backend serves.
inline bool is_for_a_users_backend(std::string_view id) {
  return id.starts_with("reduction/user/") || id.starts_with("contraction/user/");
}

// A case that has no figures.
inline CaseResult without_figures(std::string id, NotRunCause cause, std::string why) {
  CaseResult result;
  result.id = std::move(id);
  result.cause = cause;
  result.observations.why_not_run = std::move(why);
  return result;
}

// A case that was judged in part, where `rest` says why the remainder could not be run.
inline CaseResult cut_short(CaseResult so_far, const CaseResult& rest) {
  so_far.cause = rest.cause;
  so_far.observations.why_not_run = rest.observations.why_not_run;
  so_far.observations.lacked_memory = rest.observations.lacked_memory;
  return so_far;
}

struct BackendDescription {
  budgets::Toolchain toolchain;
  std::string device;
  std::string emulated;  // the GPU as which the emulator ran the kernels; empty on real hardware
  std::string driver;
  std::string architecture;
  std::map<std::string, std::string> tools;  // that the compiler called on
  std::map<std::string, bool> arithmetic;    // what the probes found
  // The libraries that its kernels call each function in, and those files' digests.
  std::map<std::string, std::vector<std::string>> functions;
  std::map<std::string, std::string> files;
  std::map<std::string, std::string> opened_later;  // libraries that kernels opened, with their fingerprints
  std::optional<std::map<std::string, std::string>> environment;  // the variables that change arithmetic
};

// In place of the fingerprint of a library that had more than one.
constexpr const char* changed_during_the_run = "changed during the run";

// Of the command line, what the commands that repeat a case need.
struct RunOptions {
  std::string backend;
  std::vector<std::string> budgets;
  std::string baseline;
  double slack = 0;
  bool regressions_only = false;
  std::vector<std::string> command{};  // for a user's own cases, which `run` and `eval` do not know
  std::optional<std::uint64_t> search{};
  std::vector<std::string> search_from{};
  bool allow_ftz = false;
};

struct Shard {
  std::uint64_t index = 1;  // from 1
  std::uint64_t count = 1;
  std::uint64_t cases = 0;  // of the whole run
};

struct Report {
  std::string version;
  std::string reference;
  BackendDescription backend;
  std::string effort;
  std::uint64_t seed = 0;
  bool complete = false;
  std::vector<CaseResult> cases;
  RunOptions options{};
  std::map<std::string, std::string> fingerprints{};  // of whatever else decides the results
  std::optional<Shard> shard{};
  std::string date{};  // the day on which it ran, as 2026-12-29, in UTC; older reports lack it

  std::size_t count(Status status) const {
    std::size_t found = 0;
    for (const CaseResult& each : cases) found += each.status == status ? 1 : 0;
    return found;
  }
  bool anything_ran() const { return std::ranges::any_of(cases, &CaseResult::ran); }
  bool is_green() const {
    return complete && anything_ran() && std::ranges::none_of(cases, &CaseResult::fails_the_gate);
  }
};

}  // namespace ulpgate::reports
