#include "budgets/overlay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace ulpgate::budgets {
namespace {

// For each entry, whether it contains some input.
using Membership = std::vector<bool>;

// The values of one argument at which an entry's range may begin or end.
std::set<double> edges_of(Type type, int argument, const std::vector<Entry>& entries) {
  // The ranges of integers and of a tensor's count of terms are taken as ranges of doubles.
  const Format format = format_of(is_real(type) ? type : Type::f64);
  const std::int64_t last = format.rank(format.infinity());
  std::set<double> edges{0};
  for (const Entry& entry : entries) {
    for (const Range& range : entry.ranges) {
      if (range.argument != argument || is_nan(range.low)) continue;
      for (const double end : {range.low, range.high}) {
        for (const int steps : {-1, 0, 1}) {
          const std::int64_t rank = std::clamp(format.rank(round_to(format, end)) + steps, -last, last);
          edges.insert({decode(format, format.at_rank(rank)), decode(format, format.at_rank(-rank))});
        }
      }
    }
  }
  return edges;
}

Membership membership_at(double value, int argument, const std::vector<Entry>& entries) {
  Membership membership;
  for (const Entry& entry : entries) {
    membership.push_back(std::ranges::all_of(entry.ranges, [&](const Range& range) {
      return range.argument != argument || range.contains(value);
    }));
  }
  return membership;
}

// Every set of entries that some input is in. Empty if there are too many to go through in a moment.
std::set<Membership> memberships(const Signature& signature, const std::vector<Entry>& entries) {
  constexpr std::size_t most_work = std::size_t{1} << 26;
  std::set<Membership> sets{Membership(entries.size(), true)};
  for (int argument = 0; argument < signature.arity; ++argument) {
    const std::set<double> edges = edges_of(signature.arguments.at(argument), argument, entries);
    if (edges.size() * entries.size() > most_work) return {};
    std::set<Membership> own{membership_at(not_a_number, argument, entries)};
    for (const double value : edges) own.insert(membership_at(value, argument, entries));
    if (sets.size() * own.size() * entries.size() > most_work) return {};
    std::set<Membership> crossed;
    for (const Membership& earlier : sets) {
      for (Membership both : own) {
        for (std::size_t i = 0; i < both.size(); ++i) both[i] = both[i] && earlier[i];
        crossed.insert(std::move(both));
      }
    }
    sets = std::move(crossed);
  }
  return sets;
}

bool has_weaker_arithmetic(const Arithmetic& own, const Arithmetic& than) {
  const auto input_bits = [](const Arithmetic& each) { return each.input_bits == 0 ? 53 : each.input_bits; };
  return own.accumulator_bits < than.accumulator_bits || input_bits(own) < input_bits(than) ||
         own.bits_of_intermediates() < than.bits_of_intermediates() || (own.truncating && !than.truncating) ||
         (than.repeatable && !own.repeatable) ||
         (own.transform != Transform::none && own.transform != than.transform);
}

}  // namespace

bool is_looser(const Entry& entry, const Entry& than) {
  const Limit& own = entry.limit;
  const Limit& other = than.limit;
  if ((own.allow_ftz && !other.allow_ftz) || (own.allowed_mismatches & ~other.allowed_mismatches) != 0)
    return true;
  if (!than.is_bounded() || !entry.is_bounded()) return than.is_bounded();
  if (than.arithmetic.is_declared() || entry.arithmetic.is_declared()) {
    return !than.arithmetic.is_declared() || own.is_bounded() ||
           has_weaker_arithmetic(entry.arithmetic, than.arithmetic);
  }
  // An output that is n steps off is up to n + 1/2 ulp off. One that is half an ulp off may be misrounded.
  const double steps = std::max(other.max_steps, other.bit_exact ? 0 : Limit::unset);
  const double ulps = std::max(other.max_ulp, other.max_nearby_ulp);
  const auto is_over = [&](double size) { return size > ulps && (steps < 0 || size >= steps + 0.5); };
  return (own.max_ulp >= 0 && is_over(own.max_ulp)) ||
         (own.max_steps > steps && is_over(own.max_steps + 0.5)) ||
         own.steps_per_abs_x > other.steps_per_abs_x || own.max_nearby_ulp > other.max_nearby_ulp ||
         own.max_abs > other.max_abs || own.max_rel > other.max_rel;
}

void Overlay::add_inputs(const std::string& case_id, const std::vector<const Entry*>& containing) {
  const Entry* limit = nullptr;
  const Entry* known = nullptr;
  const Entry* without_files = nullptr;
  for (const Entry* entry : containing) {
    known = entry->is_known_failure() ? entry : nullptr;
    if (entry->is_known_failure()) continue;
    limit = entry;
    if (entry->author != Author::budget_file) without_files = entry;
  }
  for (const Entry* entry : containing) {
    if (entry->author == Author::shipped) continue;
    Effect& effect = effects_[entry->origin];
    effect.wins = effect.wins || entry == limit || entry == known;
    effect.hidden_by = (entry->is_known_failure() && known != nullptr ? known : limit)->origin;
  }
  if (without_files == nullptr || without_files == limit || without_files->basis == Basis::none ||
      !is_looser(*limit, *without_files))
    return;
  std::vector<std::string>& cases =
      effects_[limit->origin]
          .loosened[fmt::format("{} ({})", describe_terms(*without_files), without_files->source)];
  if (cases.empty() || cases.back() != case_id) cases.push_back(case_id);
}

void Overlay::add(const std::string& case_id, const Signature& signature, const std::vector<Entry>& entries) {
  const auto is_users = [](const Entry& entry) { return entry.author != Author::shipped; };
  if (std::ranges::none_of(entries, is_users)) return;
  const std::set<Membership> sets = memberships(signature, entries);
  for (const Entry& entry : entries) {
    if (is_users(entry)) effects_[entry.origin].wins |= sets.empty() || entry.basis == Basis::none;
  }
  for (const Membership& membership : sets) {
    std::vector<const Entry*> containing;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (membership[i]) containing.push_back(&entries[i]);
    }
    add_inputs(case_id, containing);
  }
}

std::vector<std::string> Overlay::notes() const {
  std::vector<std::string> notes;
  for (const auto& [origin, effect] : effects_) {
    if (!effect.wins) {
      notes.push_back(fmt::format(
          "{} never wins: {}", origin,
          effect.hidden_by.empty() ? "its range holds no input" : effect.hidden_by + " takes its place"));
    }
    for (const auto& [limit, cases] : effect.loosened)
      notes.push_back(fmt::format("{} loosens {} for {}", origin, limit, fmt::join(cases, ", ")));
  }
  return notes;
}

}  // namespace ulpgate::budgets
