// Adds up what was judged, region by region, into a case's figures. The gate decides the status from those.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "harness/compare/bands.hpp"
#include "harness/compare/certify.hpp"
#include "harness/compare/tally.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

class ResultBuilder {
 public:
  ResultBuilder(const Case& subject, const budgets::Budget& budget)
      : subject_(subject), budget_(budget), bands_(subject.signature), unpromised_(subject.signature) {}

  // An output that only the reference judged.
  void add(const JudgedOutput& judged, std::uint64_t times = 1);
  // A sweep adds the screen's counts, and then its witnesses: the screen's worst outputs, as the reference
  // judged them. A witness has been counted already, so it adds only its error. The result's largest errors
  // are thus always the reference's.
  void add_counts(budgets::Region region, const Point& first_of_cell, const Counts& counts);
  void add_certified_record(const JudgedOutput& judged);
  // Inputs from `first` to `last` that the screen could not decide, and that are too many for the reference.
  void add_unscreened(budgets::Region region, const Point& first, const Point& last, std::uint64_t count);
  // An output that the screen counted as sound, and that is not.
  void add_missed(const JudgedOutput& judged);
  // An output that the screen counted, and on which the reference has no verdict.
  void add_unconfirmed(const JudgedOutput& judged);
  // Whether any output of this region has had that verdict, which is `fail` or `known`.
  bool has_counted(budgets::Region region, Verdict verdict) const;
  // A search picks its inputs for their errors, so they would skew every count and band. One counts only
  // where it bears on the status.
  void add_find(const JudgedOutput& judged);
  // Whether an output with this verdict, and with errors no larger than these, could be listed or raise a
  // largest error. If not, `add_without_record` leaves the same result as `add` would.
  bool could_set_a_record(const JudgedOutput& judged) const;
  void add_without_record(const JudgedOutput& judged);
  void add_broken_guards(std::uint64_t count) { broken_guards_ += count; }
  void merge(const ResultBuilder& other);

  reports::CaseResult conclude(bool exhaustive = false) const;

 private:
  struct RegionOutputs {
    Tally tally;
    std::vector<JudgedOutput> worst;  // by ulp
    std::vector<JudgedOutput> failed;
    std::vector<JudgedOutput> excused;
    // Beside a zero of the function, these are far from the worst by ulp.
    std::optional<JudgedOutput> worst_absolute;
    std::optional<JudgedOutput> worst_relative;

    void consider(const JudgedOutput& judged);
    bool could_keep(const JudgedOutput& judged, const Limit& limit) const;
    void merge(const RegionOutputs& other);
  };

  void count(Tally& tally, const JudgedOutput& judged, std::uint64_t times) const;
  bool is_unpromised(const JudgedOutput& judged) const;
  void add_if_unpromised(const JudgedOutput& judged, std::uint64_t times);
  std::vector<reports::Sample> samples_of(const RegionOutputs& outputs, const Limit& limit) const;
  double x_of(const Point& point) const { return decode(subject_.signature.arguments[0], point[0]); }

  const Case& subject_;
  const budgets::Budget& budget_;
  std::map<budgets::Region, RegionOutputs> regions_;
  Bands bands_;
  Bands unpromised_;
  std::set<Point> counted_finds_;
  bool was_searched_ = false;
  std::uint64_t broken_guards_ = 0;
  std::uint64_t indeterminate_ = 0;
};

}  // namespace ulpgate::harness
