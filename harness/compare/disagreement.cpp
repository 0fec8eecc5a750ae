#include "harness/compare/disagreement.hpp"

#include <cmath>

#include "references/values.hpp"

namespace ulpgate::harness {

void Disagreements::compare(const JudgedOutput& input, Bits got, Bits other) {
  const Signature& signature = subject_.signature;
  const Format format = format_of(signature.result);
  if (!input.truth) return;
  ++compared_;
  if (got == other || (format.is_nan(got) && format.is_nan(other))) return;
  ++count_;
  const auto keep = [&](Found& best, double score) {
    if (best.input == nullptr || score > best.score) best = {&input, got, other, score};
  };
  const bool one_nan = format.is_nan(got) || format.is_nan(other);
  keep(widest_, one_nan ? inf : static_cast<double>(steps_between(format, got, other)));
  const Exact x = exactly(decode(signature.arguments[0], input.point[0]));
  keep(plainest_, is_ordinary(x) ? -std::abs(x.exponent + 0.5) : -inf);
}

reports::Disagreement Disagreements::conclude() const {
  const Signature& signature = subject_.signature;
  reports::Disagreement result{subject_.other_path, compared_, count_, {}};
  for (const Found* found : {&widest_, &plainest_}) {
    if (found->input == nullptr || (found == &plainest_ && found->input == widest_.input)) continue;
    reports::Disagreement::Example& example = result.examples.emplace_back();
    for (int i = 0; i < signature.arity; ++i)
      example.args.push_back(argument_text(signature.arguments[i], found->input->point[i]));
    example.got = value_text(signature.result, found->got);
    example.other = value_text(signature.result, found->other);
    example.expected =
        value_text(signature.result, round_to(format_of(signature.result), *found->input->truth));
  }
  return result;
}

}  // namespace ulpgate::harness
