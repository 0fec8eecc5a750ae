// What is kept of a case's fixed inputs and their outputs, so that two runs can be compared.
#pragma once

#include <array>
#include <map>
#include <span>

#include "harness/compare/cell_table.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// What a backend gave for one input. Where it gave several results, the worst.
struct Answer {
  Judgement judgement;
  std::array<Bits, 2> parts{};
  std::size_t part_count = 0;
  Bits digest = 0;
};
using Transcript = std::map<Point, Answer>;

class Digests {
 public:
  // Every answer goes into the transcript, if there is one.
  Digests(const Signature& signature, Transcript* transcript)
      : signature_(signature), cells_(signature), transcript_(transcript) {}

  void add(const Judged& judged, std::uint64_t times = 1) { add(judged, {&judged.got, 1}, times); }
  // For a complex result, of which the worse part was judged.
  void add(const Judged& judged, std::span<const Bits> parts, std::uint64_t times = 1);

  void write_to(reports::Case& result) const;
  // For a sweep, where the inputs that were added are those of the quick effort.
  reports::QuickSample as_quick_sample() const;

 private:
  Signature signature_;
  Bits outputs_ = 0;
  Bits inputs_ = 0;
  CellTable cells_;
  Transcript* transcript_;
};

// The digests that a quick run would have, from its inputs and outputs. It needs no truth.
reports::QuickSample quick_sample_of(const Signature& signature, std::span<const Point> points,
                                     std::span<const Bits> outputs);

}  // namespace ulpgate::harness
