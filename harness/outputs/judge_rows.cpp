#include "harness/outputs/judge_rows.hpp"

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "harness/compare/digests.hpp"
#include "harness/outputs/batch_judge.hpp"

namespace ulpgate::harness {
namespace {

constexpr std::size_t batch_size = 1 << 13;  // a batch then stays in a core's cache

struct Batch {
  std::vector<OutputRow> rows;
  std::vector<Judgement> judgements;
};

void read_batch(Rows& rows, Format result, std::vector<OutputRow>& batch) {
  batch.clear();
  for (OutputRow row; batch.size() < batch_size && rows.read(row); batch.push_back(row)) {
    // Nobody poisoned this output, so no NaN in it means that it was not written.
    if (result.is_nan(row.got)) row.got = result.quiet_nan();
  }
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
  Digests digests(subject.signature, nullptr);
  InputCoverage coverage(subject.signature);
  WorstFailure worst;
  const auto record = [&](const Batch& batch) {
    JudgedOutput judged;
    for (std::size_t i = 0; i < batch.rows.size(); ++i) {
      const OutputRow& row = batch.rows[i];
      const Error& error = batch.judgements[i].error;
      if (row.may_be_header && (error.steps != 0 || error.mismatch != Mismatch::none))
        rows.refuse_as_ambiguous(row);
      judged.point = row.point;
      judged.got = row.got;
      judged.judgement = batch.judgements[i];
      digests.add(judged);
      coverage.add(row.point);
      worst.add(row, judged.judgement);
    }
  };

  Batch current;
  Batch other;
  read_batch(rows, format, current.rows);
  // For a short file, loading the screen would take longer than it saves.
  BatchJudge judge(subject, budget,
                   current.rows.size() == batch_size ? RowScreen::of_the_host(subject) : nullptr);
  try {
    // While one batch is judged, one core records the last and reads the next in its place.
    for (; !current.rows.empty(); std::swap(current, other)) {
      tbb::parallel_invoke([&] { judge.add(current.rows, current.judgements); },
                           [&] {
                             record(other);
                             read_batch(rows, format, other.rows);
                           });
    }
  } catch (const FailedAudit& failure) {
    return reports::without_figures(subject.id, reports::NotRunCause::fault,
                                    fmt::format("the screen failed its audit: {}", failure.what()));
  }
  record(other);

  reports::CaseResult result = judge.conclude(coverage.is_exhaustive());
  digests.write_to(result);
  if (result.exhaustive) result.input_digest.clear();
  if (worst.place())
    result.observations.locations.push_back("the worst is " + rows.place_text(*worst.place()));
  result.warnings = rows.warnings(result.figures.max_ulp);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace ulpgate::harness
