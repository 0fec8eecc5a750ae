#include "harness/compare/digests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "screens/changes.hpp"
#include "screens/digest.hpp"

namespace ulpgate::harness {

[[gnu::flatten]] void Digests::add(const JudgedOutput& judged, std::span<const Bits> parts,
                                   std::uint64_t times) {
  Bits digest = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const Bits weight = times * (1 + 2 * part);  // tells the parts apart
    digest += weight * digest_term(signature_, judged.point, parts[part]);
    inputs_ += weight * input_key(judged.point);
  }
  outputs_ += digest;
  cells_.add_digest(judged.point, digest);
  cells_.add(judged, times);
  if (kept_outputs_ == nullptr) return;

  KeptOutput& answer = (*kept_outputs_)[judged.point];
  answer.digest += digest;
  if (answer.part_count != 0 && direction_of(answer.judgement.error, judged.judgement.error,
                                             Rounding::nearest) != ChangeDirection::worse) {
    return;
  }
  answer.judgement = judged.judgement;
  answer.part_count = parts.size();
  std::ranges::copy(parts, answer.parts.begin());
}

void Digests::write_to(reports::CaseResult& result) const {
  result.digest = fmt::format("{:016x}", outputs_);
  result.input_digest = fmt::format("{:016x}", inputs_);
  result.cells = cells_.conclude();
}

reports::QuickSample Digests::as_quick_sample() const {
  return {fmt::format("{:016x}", outputs_), fmt::format("{:016x}", inputs_), cells_.steps()};
}

reports::QuickSample quick_sample_of(const Signature& signature, std::span<const Point> points,
                                     std::span<const Bits> outputs) {
  Bits digest = 0;
  Bits input_digest = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    digest += digest_term(signature, points[i], outputs[i]);
    input_digest += input_key(points[i]);
  }
  return {fmt::format("{:016x}", digest), fmt::format("{:016x}", input_digest)};
}

}  // namespace ulpgate::harness
