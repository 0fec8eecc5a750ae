// A problem's inputs on the host, as counts on a grid.
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <cstdint>
#include <vector>

#include "harness/tensor/problem.hpp"

namespace ulpgate::harness::tensor {

using references::ScaledIntegers;

// Calls work(begin, end), on all cores, for pieces that do not depend on how many there are.
template <class Work>
void in_pieces(std::int64_t count, std::int64_t piece, const Work& work) {
  if (count <= piece) {
    if (count != 0) work(std::int64_t{0}, count);
    return;
  }
  tbb::parallel_for(std::int64_t{0}, count, piece,
                    [&](std::int64_t begin) { work(begin, std::min(count, begin + piece)); });
}

// Kept from problem to problem, since fresh pages cost more than filling them does.
struct OperandStorage {
  std::vector<std::int64_t> lead;
  std::vector<std::int64_t> other;
};

class Operands {
 public:
  struct OperandData {
    std::int64_t* counts = nullptr;
    int exponent = 0;
    bool changed = true;  // since the device got it
  };

  Operands(const Problem& problem, OperandStorage& storage);

  const Problem& problem() const { return problem_; }
  std::int64_t lines() const { return count_of(lines_); }

  // count_at(line, term).
  template <class CountAt>
  void set_lead(int exponent, const CountAt& count_at) {
    lead = {lead.counts, exponent};
    const Loops places = problem_.lead_places();
    in_pieces(problem_.lead.size(), piece, [&](std::int64_t begin, std::int64_t end) {
      walk(places, begin, end,
           [counts = lead.counts, count_at](std::int64_t i, std::int64_t line, std::int64_t term) {
             counts[i] = count_at(line, term);
           });
    });
  }
  void fill_lead(int exponent, std::int64_t count);
  void put(std::int64_t line, std::int64_t term, std::int64_t count);

  // count_at(offset). These do nothing where there is one input.
  template <class CountAt>
  void set_other(int exponent, const CountAt& count_at) {
    if (!problem_.other) return;
    other = {other.counts, exponent};
    filled_with_ = 0;
    std::int64_t* counts = other.counts + problem_.other->start_in_copy;
    in_pieces(problem_.other->array.size(), piece, [&](std::int64_t begin, std::int64_t end) {
      walk(problem_.other->into_copy, begin, end,
           [counts, count_at](std::int64_t i, std::int64_t offset, std::int64_t) {
             counts[offset] = count_at(i);
           });
    });
  }
  void fill_other(int exponent, std::int64_t count);

  OperandData lead;
  OperandData other;

 private:
  static constexpr std::int64_t piece = 1 << 13;

  const Problem& problem_;
  Loops lines_;
  std::int64_t filled_with_ = 0;
};

}  // namespace ulpgate::harness::tensor
