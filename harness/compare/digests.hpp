// What is kept of a case's fixed inputs and their outputs, so that two runs can be compared.
#pragma once

#include <array>
#include <map>
#include <span>

#include "harness/compare/cell_table.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// What a backend gave for one input. Where it gave several results, the worst.
struct KeptOutput {
  Judgement judgement;
  std::array<Bits, 2> parts{};
  std::size_t part_count = 0;
  Bits digest = 0;
};
using OutputsByInput = std::map<Point, KeptOutput>;

class Digests {
 public:
  // Unless `kept_outputs` is null, every output is also stored there.
  Digests(const Signature& signature, OutputsByInput* kept_outputs)
      : signature_(signature), cells_(signature), kept_outputs_(kept_outputs) {}

  void add(const JudgedOutput& judged, std::uint64_t times = 1) { add(judged, {&judged.got, 1}, times); }
  // For a complex result, of which the worse part was judged.
  void add(const JudgedOutput& judged, std::span<const Bits> parts, std::uint64_t times = 1);

  void write_to(reports::CaseResult& result) const;
  // For a sweep, where the inputs that were added are those of the quick effort.
  reports::QuickSample as_quick_sample() const;

 private:
  Signature signature_;
  Bits outputs_ = 0;
  Bits inputs_ = 0;
  CellTable cells_;
  OutputsByInput* kept_outputs_;
};

// The digests that a quick run would have, from its inputs and outputs. It needs no truth.
reports::QuickSample quick_sample_of(const Signature& signature, std::span<const Point> points,
                                     std::span<const Bits> outputs);

}  // namespace ulpgate::harness
