#include "harness/outputs/batch_judge.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace ulpgate::harness {
namespace {

// One row in so many goes to the reference whatever the screen says of it, so that the screen is audited
// wherever the file has rows. It is a prime, so that it keeps step with no pattern in the file.
constexpr std::size_t audited_one_in = 4093;

}  // namespace

BatchJudge::BatchJudge(const Case& subject, const budgets::Budget& budget, std::unique_ptr<RowScreen> screen)
    : subject_(subject),
      budget_(budget),
      screen_(std::move(screen)),
      shares_([&] { return ResultBuilder(subject, budget); }),
      records_(subject, budget),
      records_by_cell_(subject.signature) {}

void BatchJudge::add(std::span<const OutputRow> rows, std::vector<Judgement>& judgements) {
  judgements.resize(rows.size());
  Places open(screen_ ? 0 : rows.size());
  std::iota(open.begin(), open.end(), 0);
  if (!screen_) return certify_rows(open, rows, judgements);

  // Where a file comes to a new range, every row could be its record. So the reference first takes a few from
  // all over the batch, whose errors then settle most of the others.
  open = screen_rows(rows, judgements);
  for (const std::size_t stride : {512, 64, 8}) {
    Places chosen;
    Places others;
    for (std::size_t k = 0; k < open.size(); ++k) (k % stride == 0 ? chosen : others).push_back(open[k]);
    certify_rows(chosen, rows, judgements);
    ResultBuilder& share = shares_.local();
    std::erase_if(others, [&](std::uint32_t i) {
      const Point& point = rows[i].point;
      return judgements[i].verdict != Verdict::undecided &&
             try_to_settle(
                 {point, rows[i].got, budget_.region_of(subject_.signature, point), judgements[i], {}},
                 share);
    });
    open = std::move(others);
  }
  certify_rows(open, rows, judgements);
}

BatchJudge::Places BatchJudge::screen_rows(std::span<const OutputRow> rows, std::span<Judgement> judgements) {
  constexpr std::size_t chunk = 512;
  const Signature& signature = subject_.signature;
  std::vector<Places> open_by_chunk((rows.size() + chunk - 1) / chunk);
  tbb::parallel_for(std::size_t{0}, rows.size(), chunk, [&](std::size_t first) {
    subject_.throw_if_stopped();
    const std::size_t count = std::min(chunk, rows.size() - first);
    std::array<std::uint32_t, chunk> indices{};
    std::array<screen::Ends, chunk> ends{};
    for (std::size_t k = 0; k < count; ++k)
      indices[k] = static_cast<std::uint32_t>(index_of(signature, rows[first + k].point));
    screen_->enclose(std::span(indices).first(count), std::span(ends).first(count));

    ResultBuilder& share = shares_.local();
    JudgedOutput bounded;
    Task task = subject_.task(budget_.rule_for(bounded.region));
    for (std::size_t i = first; i < first + count; ++i) {
      const OutputRow& row = rows[i];
      if (!subject_.admits(row.point)) {
        judgements[i] = {Verdict::left_out, {}, row.got};
        continue;
      }
      const budgets::Region region = budget_.region_of(signature, row.point);
      if (region != bounded.region) task = subject_.task(budget_.rule_for(region));
      bounded.point = row.point;
      bounded.got = row.got;
      bounded.region = region;
      bounded.judgement = judgements[i] =
          i % audited_one_in == 0 ? Judgement{}
                                  : screen_->judge_enclosed(task, row.point, row.got, ends[i - first]);
      if (bounded.judgement.verdict == Verdict::undecided || !try_to_settle(bounded, share))
        open_by_chunk[first / chunk].push_back(static_cast<std::uint32_t>(i));
    }
  });
  Places open;
  for (const Places& some : open_by_chunk) open.insert(open.end(), some.begin(), some.end());
  return open;
}

bool BatchJudge::try_to_settle(const JudgedOutput& bounded, ResultBuilder& share) const {
  if (records_.could_set_a_record(bounded) || records_by_cell_.would_rise(bounded)) return false;
  share.add_without_record(bounded);
  return true;
}

void BatchJudge::certify_rows(const Places& places, std::span<const OutputRow> rows,
                              std::span<Judgement> judgements) {
  std::vector<JudgedOutput> certified(screen_ ? places.size() : 0);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, places.size()), [&](const auto& range) {
    ResultBuilder& share = shares_.local();
    for (std::size_t k = range.begin(); k != range.end(); ++k) {
      const OutputRow& row = rows[places[k]];
      JudgedOutput judged{row.point, 0, {}, {}, subject_.truth_at(row.point)};
      judge_output(subject_, budget_, row.got, judged);
      share.add(judged);
      judgements[places[k]] = judged.judgement;
      if (screen_) certified[k] = judged;
    }
  });
  if (!screen_) return;
  screen_->audit_at(certified);
  for (const JudgedOutput& judged : certified) {
    records_.add_certified_record(judged);
    records_by_cell_.add(judged, 0);
    certified_ += judged.judgement.verdict == Verdict::left_out ? 0 : 1;
  }
}

reports::CaseResult BatchJudge::conclude(bool exhaustive) const {
  ResultBuilder builder(subject_, budget_);
  for (const ResultBuilder& share : shares_) builder.merge(share);
  reports::CaseResult result = builder.conclude(exhaustive);
  result.certified = screen_ ? certified_ : result.figures.inputs;
  return result;
}

}  // namespace ulpgate::harness
