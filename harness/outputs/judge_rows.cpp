#include "harness/outputs/judge_rows.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "harness/compare/digests.hpp"
#include "harness/compare/result_builder.hpp"

namespace ulpgate::harness {
namespace {

std::vector<OutputRow> next_batch(Rows& rows, Format result) {
  constexpr std::size_t batch_size = 1 << 15;
  std::vector<OutputRow> batch;
  batch.reserve(batch_size);
  for (OutputRow row; batch.size() < batch_size && rows.read(row); batch.push_back(row)) {
    // Nobody poisoned this output, so no NaN in it means that it was not written.
    if (result.is_nan(row.got)) row.got = result.quiet_nan();
  }
  return batch;
}

// Whether the rows are all the inputs of a narrow type, each once.
class InputCoverage {
 public:
  explicit InputCoverage(const Signature& signature)
      : signature_(signature), times_(signature.input_width() <= 16 ? 1U << signature.input_width() : 0) {}

  void add(const Point& point) {
    if (!times_.empty()) ++times_[index_of(signature_, point)];
  }
  bool is_exhaustive() const {
    return !times_.empty() && std::ranges::count(times_, 1) == std::ssize(times_);
  }

 private:
  Signature signature_;
  std::vector<std::uint64_t> times_;
};

// Where in the file the failure is that the case's result lists first.
class WorstFailure {
 public:
  void add(const OutputRow& row, const Judgement& judgement) {
    if (judgement.verdict != Verdict::fail) return;
    const std::pair rank(judgement.error.mismatch == Mismatch::none ? -judgement.error.ulp : -inf, row.point);
    if (place_ && rank >= rank_) return;
    rank_ = rank;
    place_ = row.place;
  }
  std::optional<std::uint64_t> place() const { return place_; }

 private:
  std::pair<double, Point> rank_;
  std::optional<std::uint64_t> place_;
};

}  // namespace

reports::CaseResult judge_rows(const Case& subject, const budgets::Budget& budget, Rows& rows) {
  const auto start = std::chrono::steady_clock::now();
  const Format format = format_of(subject.signature.result);
  tbb::enumerable_thread_specific<ResultBuilder> shares([&] { return ResultBuilder(subject, budget); });
  Digests digests(subject.signature, nullptr);
  InputCoverage coverage(subject.signature);
  WorstFailure worst;

  const auto judge_batch = [&](const std::vector<OutputRow>& batch) {
    std::vector<Judgement> judgements(batch.size());
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, batch.size()), [&](const auto& range) {
      ResultBuilder& share = shares.local();
      for (std::size_t i = range.begin(); i != range.end(); ++i) {
        JudgedOutput judged{batch[i].point, 0, {}, {}, subject.truth_at(batch[i].point)};
        judge_output(subject, budget, batch[i].got, judged);
        share.add(judged);
        judgements[i] = judged.judgement;
      }
    });
    return judgements;
  };
  const auto record = [&](const std::vector<OutputRow>& batch, const std::vector<Judgement>& judgements) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Error& error = judgements[i].error;
      if (batch[i].may_be_header && (error.steps != 0 || error.mismatch != Mismatch::none))
        rows.refuse_as_ambiguous(batch[i]);
      digests.add({batch[i].point, batch[i].got, {}, judgements[i], {}});
      coverage.add(batch[i].point);
      worst.add(batch[i], judgements[i]);
    }
  };

  // While one batch is judged, one core records the last and reads the next.
  std::vector<OutputRow> last;
  std::vector<Judgement> last_judgements;
  for (std::vector<OutputRow> batch = next_batch(rows, format); !batch.empty() || !last.empty();) {
    std::vector<OutputRow> next;
    std::vector<Judgement> judgements;
    tbb::parallel_invoke([&] { judgements = judge_batch(batch); },
                         [&] {
                           record(last, last_judgements);
                           next = next_batch(rows, format);
                         });
    last = std::exchange(batch, std::move(next));
    last_judgements = std::move(judgements);
  }

  ResultBuilder builder(subject, budget);
  for (const ResultBuilder& share : shares) builder.merge(share);
  reports::CaseResult result = builder.conclude(coverage.is_exhaustive());
  digests.write_to(result);
  result.certified = result.figures.inputs;
  if (result.exhaustive) result.input_digest.clear();
  if (worst.place())
    result.observations.locations.push_back("the worst is " + rows.place_text(*worst.place()));
  result.warnings = rows.warnings(result.figures.max_ulp);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace ulpgate::harness
