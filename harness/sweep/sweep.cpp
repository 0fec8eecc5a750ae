#include "harness/sweep/sweep.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <atomic>
#include <map>
#include <mutex>

#include "harness/backend/evaluate.hpp"
#include "harness/compare/cell_table.hpp"
#include "harness/compare/digests.hpp"
#include "harness/compare/other_places.hpp"
#include "harness/compare/result_builder.hpp"
#include "harness/inputs/inputs.hpp"
#include "harness/inputs/ranges.hpp"

namespace ulpgate::harness {
namespace {

// The first index of a cell, and a region in it.
using Cell = std::pair<std::uint32_t, budgets::Region>;

// What the screen says of one of its records: by which measure that input is the worst, and how large its
// error is.
struct Claim {
  screen::Record record;
  screen::RecordKey key;
};

bool is_close(double claimed, double certified) {
  // An enclosure is 2^-8 ulp wide at most, and a key holds 22 bits.
  return magnitude(claimed - certified) <= 0x1p-7 + claimed * 0x1p-20;
}

// A screen knows the truth to about 2^-18 ulp, which for a large value is more than any absolute limit.
// Wherever a function stays very close to a number of the format, as SiLU(x) does to a large x, the screen
// could then not tell whether the limit is met, and would defer every input. So under an absolute limit it
// also accepts an error of up to this many ulps. Such an output is correctly rounded, and no kernel could do
// better. The reference still holds the worst output of each cell to the limit itself.
constexpr double screen_resolution_ulp = 0x1p-16;

bool is_below_screen_resolution(const JudgedOutput& judged) {
  const Error& error = judged.judgement.error;
  return error.mismatch == Mismatch::none && error.ulp <= screen_resolution_ulp;
}

Task task_for_screen(const Case& subject, const Rule& rule) {
  Task task = subject.task(rule);
  Limit& limit = task.rule.promise;
  if (limit.max_abs > 0) limit.max_ulp = std::max(limit.max_ulp, screen_resolution_ulp);
  return task;
}

// A formula's screen may not know on which side of a power of two the truth lies. It then counts the error in
// the smaller ulp, and so claims twice the error of a truth that is just over.
bool may_be_doubled(const Screen& screen, const JudgedOutput& witness) {
  return screen.program && witness.truth && is_ordinary(*witness.truth) &&
         magnitude(witness.truth->head) < 1 + 0x1p-32;
}

// Whether the reference bears out a claim. `witness` is the record's output as the reference judged it. For
// the absolute and relative records, it is checked only that the error has a size.
bool confirms(const Screen& screen, const JudgedOutput& witness, const Claim& claim) {
  const Judgement& judgement = witness.judgement;
  if (judgement.verdict == Verdict::undecided || judgement.verdict == Verdict::left_out) return false;
  switch (claim.record) {
    case screen::worst_failure:
      return judgement.verdict == Verdict::fail;
    case screen::worst_known:
      return judgement.verdict == Verdict::known;
    case screen::most_steps:
      return judgement.error.steps == screen::figure_in(claim.key);
    case screen::largest_ulp: {
      const double claimed = screen::size_in(screen::figure_in(claim.key));
      return is_close(claimed, judgement.error.ulp) ||
             (may_be_doubled(screen, witness) && is_close(claimed, 2 * judgement.error.ulp));
    }
    default:
      return judgement.error.mismatch == Mismatch::none;
  }
}

struct Candidates {
  std::vector<Point> points;
  std::vector<Bits> outputs;
  std::vector<Claim> claims;
};

Candidates records_of(const Signature& signature, const std::map<Cell, screen::ScreenTally>& tallies) {
  Candidates candidates;
  for (const auto& [cell, tally] : tallies) {
    for (std::size_t kind = 0; kind < screen::record_kinds; ++kind) {
      const screen::RecordKey key = tally.keys[kind];
      if (key == 0) continue;
      candidates.points.push_back(point_at(signature, screen::index_in(key, cell.first)));
      candidates.outputs.push_back(tally.outputs[kind]);
      candidates.claims.push_back({static_cast<screen::Record>(kind), key});
    }
  }
  return candidates;
}

Candidates deferred_inputs(const Signature& signature, std::span<const screen::Deferred> deferred) {
  Candidates candidates;
  for (const screen::Deferred& input : deferred) {
    candidates.points.push_back(point_at(signature, input.index));
    candidates.outputs.push_back(input.got);
  }
  return candidates;
}

// Throws FailedAudit if the reference contradicts the screen at a record: if it does not confirm the claim,
// or if it fails an output of a cell and region in which the screen counted no failure.
void check_claims(const Screen& screen, const Signature& signature,
                  const std::vector<JudgedOutput>& witnesses, const std::vector<Claim>& claims,
                  const std::map<Cell, screen::ScreenTally>& tallies) {
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const JudgedOutput& witness = witnesses[i];
    // The reference cannot bound every formula that the screen can. That is no fault of the screen's.
    if (screen.program && !witness.truth && witness.judgement.verdict == Verdict::undecided) continue;
    const auto cell = static_cast<std::uint32_t>(index_of(signature, witness.point) >>
                                                 screen::cell_bits << screen::cell_bits);
    const auto tally = tallies.find({cell, witness.region});
    const bool missed_failure =
        tally == tallies.end() || (witness.judgement.verdict == Verdict::fail &&
                                   tally->second.counts.failed == 0 && !is_below_screen_resolution(witness));
    if (missed_failure || !confirms(screen, witness, claims[i])) {
      throw FailedAudit(fmt::format("the reference does not confirm its verdict at {}",
                                    point_text(signature, witness.point)));
    }
  }
}

// The audit runs the screen's `enclose` kernel, which is not the code that counts. A screen could pass it and
// still accept wrong outputs, if a compiler had broken its fast path. So where the reference finds a failure,
// or a known failure, in a region for which none has been counted, that output is added to the result.
void add_what_the_screen_missed(std::span<const JudgedOutput> certified, ResultBuilder& builder,
                                CellTable& cells) {
  std::vector<const JudgedOutput*> missed;
  for (const JudgedOutput& judged : certified) {
    const Verdict verdict = judged.judgement.verdict;
    if ((verdict == Verdict::fail || verdict == Verdict::known) &&
        !builder.has_counted(judged.region, verdict))
      missed.push_back(&judged);
  }
  for (const JudgedOutput* judged : missed) {
    builder.add_missed(*judged);
    cells.add(*judged, 0);
  }
}

}  // namespace

// Inputs of one piece that the screen left undecided, and that no list holds.
struct Sweeper::Unscreened {
  Piece piece;
  std::uint64_t count;
};

struct Sweeper::Findings {
  std::vector<Unscreened> unscreened;
  std::map<Cell, screen::ScreenTally> tallies;
  std::vector<screen::Deferred> deferred;
  std::uint64_t undecided = 0;
};

Sweeper::Findings Sweeper::screen_all(const Case& subject, const Kernel& kernel, const Screen& screen,
                                      const budgets::Budget& budget, Stretch stretch) {
  while (streams_.size() < stream_count(backend_)) streams_.emplace_back(backend_, backend_.span_length());

  const std::vector<Piece> pieces = cut_into_pieces(subject.signature, budget, stretch, subject.ranges);
  Findings findings;
  std::vector<screen::Deferred> sparse;
  std::vector<Unscreened> dense;
  std::mutex guard;
  std::atomic<std::size_t> next = 0;
  const std::unique_lock turn = backend_.take_turn_on_device();
  tbb::parallel_for(std::size_t{0}, streams_.size(), [&](std::size_t stream) {
    for (std::size_t i = next++; i < pieces.size() && !tbb::is_current_task_group_canceling(); i = next++) {
      const Piece& piece = pieces[i];
      std::vector<screen::Deferred> deferred;
      const screen::ScreenTally tally = streams_[stream].sweep(
          kernel, screen, task_for_screen(subject, budget.rule_for(piece.region)), piece, deferred);
      const std::scoped_lock lock(guard);
      merge(findings.tallies[{piece.first >> screen::cell_bits << screen::cell_bits, piece.region}], tally);
      findings.undecided += tally.counts.undecided;
      if (screen.program && tally.counts.undecided <= piece.count / (Stretch{}.end / most_deferred)) {
        sparse.insert(sparse.end(), deferred.begin(), deferred.end());
      } else if (screen.program) {
        dense.push_back({piece, tally.counts.undecided});
      }
      if (findings.undecided <= most_deferred)
        findings.deferred.insert(findings.deferred.end(), deferred.begin(), deferred.end());
    }
  });
  // If the list does not hold every undecided input, then which ones it holds depends on the timing of the
  // threads, and a result must not. So the list is dropped. A formula's sweep keeps those of the pieces that
  // had no more than their share of `most_deferred`, and reports the other pieces as unscreened.
  if (findings.deferred.size() != findings.undecided) {
    findings.deferred = std::move(sparse);
    findings.unscreened = std::move(dense);
  }
  return findings;
}

reports::CaseResult Sweeper::sweep(const Case& subject, const Kernel& kernel, const Screen& screen,
                                   const budgets::Budget& budget, std::optional<std::uint64_t> seed,
                                   Stretch stretch) {
  Findings findings;
  std::vector<JudgedOutput> audited;
  Digests sample(subject.signature, nullptr);
  WorstOutputs sampled;
  const auto judge_and_audit_sample = [&] {
    if (!seed) return;
    const std::vector<Point> points = fixed_inputs(subject, Effort::quick, *seed).points;
    sampled = evaluate_case(backend_, kernel, subject, budget, points);
    audited = certify(subject, budget, points, sampled.values);
    for (const JudgedOutput& each : audited) sample.add(each);
    audit(backend_, screen, subject, audited);
  };
  tbb::parallel_invoke([&] { findings = screen_all(subject, kernel, screen, budget, stretch); },
                       judge_and_audit_sample);

  ResultBuilder builder(subject, budget);
  CellTable cells(subject.signature);
  Bits digest = 0;
  const auto add_up_counts = [&] {
    for (const auto& [cell, tally] : findings.tallies) {
      Counts counts = tally.counts;
      if (!findings.deferred.empty() || screen.program) counts.undecided = 0;
      counts.inputs += counts.undecided;
      const Point first = point_at(subject.signature, cell.first);
      builder.add_counts(cell.second, first, counts);
      cells.add_screened(first, counts, tally.mismatch_keys);
      cells.add_digest(first, tally.digest);
      builder.add_broken_guards(tally.broken_guards);
      digest += tally.digest;
    }
  };
  std::vector<JudgedOutput> witnesses;
  const auto certify_records = [&] {
    const Candidates records = records_of(subject.signature, findings.tallies);
    witnesses = certify(subject, budget, records.points, records.outputs);
    audited.insert(audited.end(), witnesses.begin(), witnesses.end());
    audit(backend_, screen, subject, witnesses);
    check_claims(screen, subject.signature, witnesses, records.claims, findings.tallies);
  };
  tbb::parallel_invoke(add_up_counts, certify_records);
  for (const JudgedOutput& witness : witnesses) {
    if (witness.judgement.verdict == Verdict::undecided) builder.add_unconfirmed(witness);
    builder.add_certified_record(witness);
    cells.add(witness, 0);
  }

  constexpr std::size_t batch = 1 << 18;  // bounds the memory
  for (std::span<const screen::Deferred> rest(findings.deferred); !rest.empty();) {
    const Candidates some = deferred_inputs(subject.signature, rest.first(std::min(batch, rest.size())));
    const std::vector<JudgedOutput> decided = certify(subject, budget, some.points, some.outputs);
    audit(backend_, screen, subject, decided);
    for (const JudgedOutput& judged : decided) {
      builder.add(judged);
      cells.add(judged, 1);
    }
    rest = rest.subspan(decided.size());
  }

  for (const auto& [piece, count] : findings.unscreened) {
    builder.add_unscreened(piece.region, point_at(subject.signature, piece.first),
                           point_at(subject.signature, piece.first + piece.count - 1), count);
  }
  if (seed) add_what_the_screen_missed(audited, builder, cells);
  builder.add_broken_guards(sampled.broken_guards);
  // The screen saw each input at only one place.
  for (const std::size_t index : sampled.from_elsewhere) {
    builder.add_certified_record(audited[index]);
    cells.add(audited[index], 0);
  }

  reports::CaseResult result = builder.conclude(findings.unscreened.empty());
  std::uint64_t tried = result.figures.inputs;
  for (const auto& [reason, count] : result.left_out) tried += reason == "indeterminate" ? count : 0;
  result.exhaustive = static_cast<double>(tried) == count_of_inputs(subject);
  result.certified = audited.size() + findings.deferred.size();
  result.digest = fmt::format("{:016x}", digest);
  result.cells = cells.conclude();
  if (seed) result.cells->quick = sample.as_quick_sample();
  sampled.warn_in(result);
  return result;
}

}  // namespace ulpgate::harness
