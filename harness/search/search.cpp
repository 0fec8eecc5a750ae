#include "harness/search/search.hpp"

#include <tbb/parallel_for.h>

#include <tbb/parallel_invoke.h>
#include <algorithm>
#include <atomic>
#include <functional>
#include <utility>

#include "harness/backend/evaluate.hpp"
#include "harness/inputs/orders.hpp"
#include "harness/search/binade_top.hpp"
#include "harness/search/fit.hpp"
#include "harness/search/fused_scanner.hpp"
#include "harness/search/moves.hpp"
#include "harness/search/quarter_turns.hpp"
#include "harness/search/scanner.hpp"
#include "reports/combine.hpp"

namespace ulpgate::harness {
namespace {

// One round of a start: how many groups of finds it follows (see BestByBinade), and the number and the length
// of its windows, as multiples of those in the Plan.
struct Generation {
  std::size_t binades;
  double share_of_windows;
  double share_of_length;
  int halvings_of_reach = 0;  // see Distances
};

// The early rounds have many short windows, to find the places where errors are large. The late rounds have a
// few long ones, since it takes many inputs to show which of those places has the largest of the rare errors.
// The last rounds stay close to the places that have won, since a new place would have no time to be
// improved.
constexpr auto generations = std::to_array<Generation>({
    {256, 1, 0.25},
    {256, 0.25, 1},
    {128, 0.25, 1},
    {64, 0.25, 1},
    {48, 0.25, 1},
    {32, 0.25, 1},
    {24, 0.25, 1},
    {16, 0.125, 2},
    {12, 0.125, 2},
    {8, 0.0625, 8},
    {6, 0.0625, 8},
    {4, 0.0625, 8},
    {4, 0.03125, 16},
    {3, 0.03125, 16},
    {2, 0.03125, 16, 4},
    {2, 0.03125, 16, 8},
    {1, 0.03125, 16, 8},
});

// These are for a search with a fused scan. The first rounds are not aimed, since their errors still grow by
// leaps.
constexpr std::size_t first_aimed_round = 3;
// A binade can have several peaks, of which the highest is narrow. An aimed scan climbs fast enough to follow
// more groups, and smaller ones. With several arguments that does harm, since a peak then runs across the
// first argument's values.
constexpr int fine_splitting_bits = 8;
constexpr std::size_t fine_groups_factor = 8;

struct Plan {
  std::size_t windows;
  std::uint32_t length;  // 0 if every input goes to the reference
};

Plan plan_for(const Backend& backend, const Case& subject) {
  const bool brief = subject.search == Searching::brief;
  // A case with inputs of its own has a slow truth, or none that is smooth.
  if (subject.sampler != nullptr || has_order(subject.signature) ||
      !Scanner::serves(backend, subject.signature))
    return {brief ? 1U << 11 : 1U << 14, 0};
  if (subject.signature.result != Type::f64) return {brief ? 1U << 11 : 1U << 13, 1 << 12};
  // Long windows come to 1e11 inputs, which only a fast device gets through in a second or two.
  if (backend.device_facts().speed < 1e10) return {brief ? 1U << 11 : 1U << 13, 1 << 13};
  return brief ? Plan{1 << 11, 1 << 18} : Plan{1 << 14, 1 << 20};
}

// Whether the whole window was scanned, and the reference finds the error that the device did, to within the
// fit's bound. If not, the window is counted as refuted and not as scanned. Its find stands either way, since
// the reference judged it. Under directed rounding the polynomial is shifted by half an ulp (fit.cpp), so an
// ulp more is allowed.
bool reference_confirms(const Case& subject, const JudgedOutput& find, const Fit& fit,
                        const screen::Slice& slice) {
  const Error& error = find.judgement.error;
  if (slice.compared < fit.window.count || !find.truth) return false;
  if (error.mismatch != Mismatch::none || !is_finite(slice.worst_error())) return true;
  const double direction = subject.rounding == Rounding::nearest ? 0 : 1;
  return magnitude(slice.worst_error() - error.ulp) <= fit.bound + direction + error.ulp * 0x1p-19;
}

// The mean of the largest errors of the window's parts, as a share of the largest of all.
double typical_share_in(const screen::Slice& slice) {
  const double worst = slice.worst_error();
  if (worst == 0 || !is_finite(worst)) return 1;
  double sum = 0;
  int parts = 0;
  for (const std::uint64_t key : slice.worst_of_parts) {
    sum += screen::error_in(key) / worst;
    parts += key == 0 ? 0 : 1;  // a short window has fewer parts
  }
  return parts == 0 ? 1 : sum / parts;
}

void scan_by_three_kernels(Scanner& scanner, std::span<Turn> turns) {
  std::vector<screen::Slice> slices;
  for (const Turn& turn : turns) {
    if (turn.fit) slices.push_back({turn.fit->window});
  }
  scanner.scan(slices);
  for (auto slice = slices.begin(); Turn & turn : turns) {
    if (!turn.fit) continue;
    turn.slice = *slice++;
    turn.worst = turn.fit->point_at(turn.slice.worst_index() % turn.fit->window.count);
  }
}

struct Find {
  JudgedOutput judged;
  double typical_share = 1;  // see BestByBinade::add
};

class Searcher {
 public:
  Searcher(const Backend& backend, const Kernel& kernel, const Case& subject, const Request& request,
           const ResultBuilder& builder)
      : backend_(backend),
        kernel_(kernel),
        subject_(subject),
        request_(request),
        builder_(builder),
        plan_(plan_for(backend, subject)),
        // A mutation changes the kernel, but not its fused scan.
        fused_scan_(request.mutation == Mutation::none ? fused_scan_of(backend, subject.kernel) : nullptr),
        follows_finely_(fused_scan_ != nullptr && subject.signature.arity == 1) {}

  reports::CaseResult run(std::span<const JudgedOutput> fixed, std::span<const JudgedOutput> misrounded) {
    fixed_ = fixed;
    BestByBinade first(subject_, request_.budget, follows_finely_ ? fine_splitting_bits : 0);
    for (const JudgedOutput& judged : misrounded) first.add(judged);
    std::vector<Point> seeds;
    for (const std::vector<std::string>& seed : request_.seeds)
      seeds.push_back(parse_point(subject_.signature, seed));
    record_finds(judge_alone(seeds), first);
    if (request_.starts == 0) return conclude(0);
    record_finds(judge_alone(hard_angles(subject_)), first);
    // Every shard judges these inputs, and only the first counts them.
    if (request_.first_start != 0) certified_ = 0;

    // Each start is concluded alone, as it would be in a shard of its own.
    const ResultBuilder seeded = *builder_;
    reports::CaseResult result;
    for (std::uint64_t i = 0; i < request_.starts; ++i) {
      builder_.emplace(seeded);
      run_start(request_.first_start + i, first);
      if (i == 0) {
        result = conclude(1);
      } else {
        add_later_starts(result, conclude(1));
      }
    }
    return result;
  }

 private:
  // A round has a number of turns, each of which tries one place. This chooses the place. Every turn has a
  // random stream of its own, so that what it tries does not depend on which thread runs it.
  using Placer = std::function<Turn(std::size_t turn, Random&)>;

  reports::CaseResult conclude(std::uint64_t starts) {
    reports::CaseResult result = builder_->conclude();
    result.search = {starts, scanned_.exchange(0), std::exchange(certified_, 0), refuted_.exchange(0)};
    return result;
  }

  bool has_windows() const { return plan_.length != 0; }

  std::uint32_t length_in(const Generation& generation) const {
    return static_cast<std::uint32_t>(plan_.length * generation.share_of_length);
  }

  Point spread_place(Random& random) const {
    const Point point = anywhere(subject_.signature, fixed_, random);
    return subject_.signature.arity > 1 && random.coin() ? under_any_power(subject_, point, random) : point;
  }

  void run_start(std::uint64_t start, BestByBinade binades) {
    for (std::size_t round = 0; round < generations.size(); ++round) {
      const Generation& generation = generations[round];
      const bool opening = round == 0;
      // With everything correctly rounded, there is no slope to climb.
      if (binades.empty() && !(opening && has_windows())) return;
      const Parents parents =
          binades.select(generation.binades *
                         (follows_finely_ && generation.halvings_of_reach == 0 ? fine_groups_factor : 1));
      const std::uint32_t length = length_in(generation);
      const Distances distances{Bits{length} * 4, generation.halvings_of_reach};
      const Placer place = [&](std::size_t turn, Random& random) {
        if (!has_windows()) return Turn{near_a_parent(subject_.signature, parents, turn, distances, random)};
        const Point point =
            opening && (turn % 4 != 0 || parents.empty())
                ? spread_place(random)
                : near_a_parent(subject_.signature, parents, opening ? turn / 4 : turn, distances, random);
        // Only half, since some functions are at their worst elsewhere, as at the end of a polynomial's
        // range. And none in the last rounds, which it could take far from the places that have won.
        const bool to_a_tip = generation.halvings_of_reach == 0 && random.coin();
        // A scan that is aimed cannot see an error that is much larger, so some of each group's never are.
        const bool is_aimed = round >= first_aimed_round && turn / parents.size() % 4 != 3;
        return Turn{to_a_tip ? under_nearest_power(subject_, point, random) : point,
                    is_aimed ? parents[turn % parents.size()].largest_ulp : 0};
      };
      const auto turns =
          static_cast<std::size_t>(static_cast<double>(plan_.windows) * generation.share_of_windows);
      record_finds(try_places(place, turns, length, (start * generations.size() + round) * plan_.windows),
                   binades);
    }
  }

  // Returns a find for each turn: the worst input of the window around its place or, where no window fits,
  // the place itself.
  std::vector<Find> try_places(const Placer& place, std::size_t turns, std::uint32_t length,
                               std::uint64_t first_item) {
    std::vector<Turn> tried = scan_places(place, turns, length, first_item);
    if (fused_scan_ != nullptr && !fetch_outputs(tried)) {
      fused_scan_ = nullptr;
      tried = scan_places(place, turns, length, first_item);
    }
    std::vector<std::optional<Find>> scanned(turns);
    tbb::parallel_for(std::size_t{0}, turns, [&](std::size_t turn) {
      if (tried[turn].fit)
        scanned[turn] = certify_worst(*tried[turn].fit, tried[turn].slice, tried[turn].worst);
    });

    std::vector<Point> alone;
    for (std::size_t turn = 0; turn < turns; ++turn) {
      if (!scanned[turn]) alone.push_back(tried[turn].place);
    }
    std::vector<Find> finds = judge_alone(alone);
    for (const std::optional<Find>& find : scanned) {
      if (find) finds.push_back(*find);
    }
    return finds;
  }

  std::vector<Turn> scan_places(const Placer& place, std::size_t turns, std::uint32_t length,
                                std::uint64_t first_item) {
    if (has_windows() && fused_scan_ == nullptr && !scanner_)
      scanner_.emplace(backend_, kernel_, subject_.signature, length_in(generations.back()));
    const Random streams(request_.seed, subject_.inputs_id, Purpose::search);
    std::vector<Turn> tried(turns);
    const auto some = [&](std::size_t first, std::size_t count) {
      return std::span(tried).subspan(first, std::min(count, turns - first));
    };
    const auto place_and_fit = [&](std::size_t number) {
      Random random = streams.for_item(first_item + number);
      Turn& turn = tried[number] = place(number, random);
      if (has_windows()) turn.fit = fit_window(subject_, turn.place, length, random);
    };
    if (scanner_) {
      const std::size_t per_call = scanner_->windows_per_call(length);
      const auto fit_and_scan = [&](std::size_t first) {
        for (std::size_t number = first; number < std::min(first + per_call, turns); ++number)
          place_and_fit(number);
        scan_by_three_kernels(*scanner_, some(first, per_call));
      };
      tbb::parallel_for(std::size_t{0}, turns, per_call, fit_and_scan, tbb::simple_partitioner());
      return tried;
    }
    // One thread waits for the device to scan a part of the round, while the others fit the next.
    const std::size_t part = (turns + 3) / 4;
    for (std::size_t first = 0; first < turns + part; first += part) {
      tbb::parallel_invoke([&] { tbb::parallel_for(first, std::min(first + part, turns), place_and_fit); },
                           [&] {
                             if (fused_scan_ != nullptr && first != 0)
                               scan_fused(backend_, *fused_scan_, some(first - part, part));
                           });
    }
    return tried;
  }

  // Calls the kernel at the inputs that its fused scan has named. False if the two do not compute alike.
  bool fetch_outputs(std::vector<Turn>& tried) {
    std::vector<Point> points;
    for (const Turn& turn : tried) {
      if (turn.fit) points.push_back(turn.worst);
    }
    if (points.empty()) return true;
    const Outputs outputs = evaluate_points(points);
    auto output = outputs.values.begin();
    return std::ranges::all_of(tried, [&](Turn& turn) {
      if (!turn.fit) return true;
      turn.slice.output = *output++;
      return turn.slice.compared == turn.fit->window.count && output_bears_out_scan(turn);
    });
  }

  Outputs evaluate_points(std::span<const Point> points) {
    Outputs outputs =
        evaluate(backend_, kernel_, subject_.signature, points, {.whole_packets = subject_.whole_packets});
    builder_->add_broken_guards(outputs.broken_guards);
    return outputs;
  }

  Find certify_worst(const Fit& fit, const screen::Slice& slice, const Point& worst) {
    JudgedOutput find;
    find.point = worst;
    find.truth = subject_.truth_at(find.point);
    judge_output(subject_, request_.budget, slice.output, find);
    if (!reference_confirms(subject_, find, fit, slice)) {
      ++refuted_;
      return {find};
    }
    scanned_ += fit.window.count;
    return {find, typical_share_in(slice)};
  }

  std::vector<Find> judge_alone(std::vector<Point> points) {
    std::erase_if(points, [&](const Point& point) { return !subject_.may_try(point); });
    if (points.empty()) return {};
    const Outputs outputs = evaluate_points(points);
    std::vector<Find> finds;
    for (const JudgedOutput& judged : certify(subject_, request_.budget, points, outputs.values))
      finds.push_back({judged});
    return finds;
  }

  void record_finds(const std::vector<Find>& finds, BestByBinade& binades) {
    for (const auto& [find, typical_share] : finds) {
      if (find.judgement.verdict == Verdict::undecided || find.judgement.verdict == Verdict::left_out)
        continue;
      ++certified_;
      binades.add(find, typical_share);
      const bool counted = std::ranges::binary_search(fixed_, find.point, {}, &JudgedOutput::point);
      if (!counted) builder_->add_find(find);
    }
  }

  const Backend& backend_;
  const Kernel& kernel_;
  const Case& subject_;
  const Request& request_;
  std::optional<ResultBuilder> builder_;  // of the start in hand
  Plan plan_;
  const Kernel* fused_scan_;
  bool follows_finely_;
  std::optional<Scanner> scanner_;  // made when it is first needed
  std::span<const JudgedOutput> fixed_;
  std::uint64_t certified_ = 0;
  std::atomic<std::uint64_t> scanned_ = 0;
  std::atomic<std::uint64_t> refuted_ = 0;
};

}  // namespace

bool is_searched(const Case& subject, const Request& request) {
  return request.effort == Effort::full && (request.starts != 0 || !request.seeds.empty()) &&
         subject.search != Searching::none && subject.signature.input_width() > 16 &&
         is_real(subject.signature.arguments[0]);
}

reports::CaseResult search(const Backend& backend, const Kernel& kernel, const Case& subject,
                           const Request& request, std::span<const JudgedOutput> fixed,
                           std::span<const JudgedOutput> misrounded, const ResultBuilder& builder) {
  return Searcher(backend, kernel, subject, request, builder).run(fixed, misrounded);
}

}  // namespace ulpgate::harness
