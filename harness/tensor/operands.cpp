#include "harness/tensor/operands.hpp"

namespace ulpgate::harness::tensor {
namespace {

std::int64_t* with_room_for(std::vector<std::int64_t>& counts, std::int64_t size) {
  if (std::ssize(counts) <= size) {
    counts = std::vector<std::int64_t>();  // first, so that both are never held
    counts.resize(size + 1);
  }
  return counts.data();
}

std::int64_t offset_at(const Loops& loops, std::int64_t step) {
  std::int64_t offset = 0;
  walk(loops, step, step + 1, [&](std::int64_t, std::int64_t first, std::int64_t) { offset = first; });
  return offset;
}

}  // namespace

Operands::Operands(const Problem& problem, OperandStorage& storage)
    : problem_(problem), lines_(problem.lines()) {
  lead.counts = with_room_for(storage.lead, problem.lead.size());
  if (!problem.other) return;
  other.counts = with_room_for(storage.other, problem.other->copy_size);
  if (problem.other->copy_size != problem.other->array.size())
    std::fill_n(other.counts, problem.other->copy_size, 0);
}

void Operands::fill_lead(int exponent, std::int64_t count) {
  lead = {lead.counts, exponent};
  in_pieces(problem_.lead.size(), piece, [&](std::int64_t begin, std::int64_t end) {
    std::fill(lead.counts + begin, lead.counts + end, count);
  });
}

void Operands::put(std::int64_t line, std::int64_t term, std::int64_t count) {
  lead.counts[offset_at(lines_, line) + offset_at(problem_.fold.terms, term)] = count;
  lead.changed = true;
}

void Operands::fill_other(int exponent, std::int64_t count) {
  if (filled_with_ == count && other.exponent == exponent) return;
  set_other(exponent, [count](std::int64_t) { return count; });
  filled_with_ = count;
}

}  // namespace ulpgate::harness::tensor
