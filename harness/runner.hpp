// Takes a case from its inputs to its result.
#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/backend/evaluate.hpp"
#include "harness/compare/certify.hpp"
#include "harness/compare/digests.hpp"
#include "harness/procedure.hpp"
#include "harness/sweep/sweep.hpp"

namespace ulpgate::harness {

// Every output goes to the reference.
reports::CaseResult judge_directly(const Backend& backend, const Kernel& kernel, const Case& subject,
                                   const budgets::Budget& budget, std::span<const Point> points);

reports::CaseResult result_of_refusal(const std::string& id, const Refusal& refusal);

class Runner {
 public:
  explicit Runner(const Backend& backend) : backend_(backend), sweeper_(backend) {}

  // A kernel's fault or a failed audit comes back as the result's `cause`. The gate decides the status.
  reports::CaseResult run(const Case& subject, const Request& request);
  // Runs the case for its answer to each input. A sweep keeps none, nor does a case that has no cells.
  OutputsByInput outputs_by_input(const Case& subject, const Request& request);

  // Until the next call of this, every run repeats one case and one request, as under the emulator's models.
  // Those runs share the work that does not depend on the kernel's outputs.
  void begin_repeats() { repeats_ = Repeats{}; }

  // For procedures to build on.
  // A value in which a procedure may leave work for the next repeat. Null if there are no repeats.
  std::any* kept_for_repeats() { return repeats_ ? &repeats_->of_a_procedure : nullptr; }
  Digests digests_for(const Case& subject) const { return {subject.signature, kept_outputs_}; }
  const Backend& backend() const { return backend_; }
  reports::CaseResult run_pointwise(const Case& subject, const Kernel& kernel, const Request& request);
  // None if the case has no `other_path`, or the backend lacks that kernel.
  std::optional<Outputs> outputs_of_other_path(const Case& subject,
                                               std::span<const JudgedOutput> inputs) const;
  // The case's fixed inputs with their truth. The last answer is kept, since a case's variants ask in a row.
  const std::vector<JudgedOutput>& inputs_with_truth(const Case& subject, Effort effort, std::uint64_t seed);

 private:
  // All that the fixed inputs and their truth depend on. Users name their own cases, so an id says nothing of
  // that.
  struct TruthsKey {
    const references::Function* function;
    Signature signature;
    Rounding rounding;
    Domain domain;
    Sampler sampler;
    std::vector<budgets::Range> ranges;
    std::string random_stream;
    int input_edition;
    Effort effort;
    std::uint64_t seed;

    bool operator==(const TruthsKey&) const = default;
  };

  struct Repeats {
    // The fixed inputs' outputs in the first run, and their result, which the same outputs would have again.
    std::optional<std::pair<Outputs, reports::CaseResult>> first;
    std::any of_a_procedure;
  };

  reports::CaseResult run_kernel(const Case& subject, const Kernel& kernel, const Request& request);
  reports::CaseResult run_mutated(const Case& subject, const Kernel& kernel, const Request& request);

  const Backend& backend_;
  Sweeper sweeper_;
  OutputsByInput* kept_outputs_ = nullptr;
  std::optional<TruthsKey> kept_for_;
  std::vector<JudgedOutput> kept_;
  std::optional<Repeats> repeats_;
};

}  // namespace ulpgate::harness
