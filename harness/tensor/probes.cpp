#include "harness/tensor/probes.hpp"

#include <fmt/format.h>

#include <bit>

#include "harness/tensor/bound.hpp"

namespace ulpgate::harness::tensor {
namespace {

constexpr int fewest_bits = 5;

// The largest number of bits, up to `most`, for which `keeps` is true. Each question runs the kernel, which
// is slow for a large tensor. So the expected number and the one after it are tried first, and bisection is
// needed only after a surprise.
MeasuredBits search_bits(int expected, int most, const std::function<bool(int)>& keeps) {
  if (most < fewest_bits) return {};
  int kept = fewest_bits - 1;
  int lost = most + 1;
  const auto narrow = [&](int bits) {
    if (kept < bits && bits < lost) (keeps(bits) ? kept : lost) = bits;
  };
  narrow(std::clamp(expected, fewest_bits, most));
  narrow(kept + 1);
  while (kept + 1 < lost) narrow((kept + lost) / 2);
  // What loses even the fewest is wrong in some other way.
  return kept < fewest_bits ? MeasuredBits{} : MeasuredBits{kept, lost <= most};
}

class Prober {
 public:
  Prober(Format format, Noise noise, Operands& operands, const TrialRunner& attempt)
      : format_(format),
        noise_(noise),
        operands_(operands),
        problem_(operands.problem()),
        attempt_(attempt),
        top_(std::min(format.emax() - 1, 14)) {}

  // How many bits lie between the largest number that the probes use and the smallest that the result shows.
  int visible_bits() const {
    const int divided =
        is_mean() ? static_cast<int>(std::bit_width(static_cast<Bits>(problem_.terms()))) + 2 : 0;
    const int smallest = std::max(format_.emin(), format_.emin() - format_.precision + 1 + divided);
    return std::min(60, top_ - smallest + 1);
  }
  int most_input_bits() const {
    return std::min(visible_bits(), format_.precision - (is_mean() ? bits_hidden_by_mean : 0));
  }

  // Whether inputs keep this many bits. Each output has a single term that matters, 1 + 2^(1 - bits) times a
  // power of two, so that no addition can round and only the input itself can lose its last bit. Where a term
  // is the product of two inputs, each takes its turn to hold that bit, since a kernel may round only one of
  // them.
  bool inputs_keep(int bits) const {
    const std::int64_t one = std::int64_t{1} << (bits - 1);
    const int top = is_mean() ? top_ : 0;
    const Trial trial{TrialKind::probed, fmt::format("one term of {} bits", bits), 1, bits, bits, false};
    for (int side = 0; side < (problem_.other ? 2 : 1); ++side) {
      operands_.fill_other(side == 0 ? 0 : 1 - bits, side == 0 ? 1 : one + 1);
      operands_.fill_lead(top + 1 - bits, problem_.fold.combine == Combine::product ? one : 0);
      const std::int64_t term =
          (side == 0 ? one + 1 : one) * (problem_.fold.combine == Combine::min ? -1 : 1);
      for (std::int64_t line = 0; line < operands_.lines(); ++line)
        operands_.put(line, noise_.below(problem_.terms(), line), term);
      if (!shows(trial, top + 1 - bits)) return false;
    }
    return true;
  }

  // Whether partial sums keep this many bits. The terms are L = 2^(bits - 1), 1 and -L, and the rest are 0.
  // Their sum is 1, but L + 1 needs `bits` bits, so a narrower accumulator loses the 1 if it adds those two
  // first.
  //
  // The kernel's order is not known. So the three terms go to two neighbouring places and a distant one, and
  // are rotated among those in three turns: whichever two places are added first, one turn has L and 1 there.
  // A GPU's thread often adds up every 2^k-th term in an accumulator of its own, before the threads' sums are
  // joined. To reach that accumulator, a fourth turn puts further ones at distances from L that are powers of
  // two.
  bool sums_keep(int bits) const {
    constexpr std::int64_t turns = 4;
    constexpr int most_ones = 12;
    const std::int64_t terms = problem_.terms();
    const std::int64_t large = std::int64_t{1} << (bits - 1);
    const Trial trial{
        TrialKind::probed, fmt::format("partial sums of {} bits", bits), most_ones + 2, 1, bits, true};
    for (std::int64_t first_turn = 0; first_turn < turns; first_turn += operands_.lines()) {
      operands_.fill_other(0, 1);
      operands_.fill_lead(top_ + 1 - bits, 0);
      for (std::int64_t line = 0; line < operands_.lines(); ++line) {
        const std::int64_t turn = (first_turn + line) % turns;
        const std::int64_t near = line < turns ? 0 : noise_.below(terms / 2, line / turns);
        const std::array places{near, near + 1, terms - 1};
        for (int i = 0, ones = 1; turn == 3 && ones < most_ones; ++ones) {
          i += terms >> most_ones == 0 ? 1 : 2;
          if (near + (std::int64_t{1} << i) < terms) operands_.put(line, near + (std::int64_t{1} << i), 1);
        }
        operands_.put(line, places[turn % 3], large);
        operands_.put(line, places[(turn + 1) % 3], 1);
        operands_.put(line, places[(turn + 2) % 3], -large);
      }
      if (!shows(trial, top_ + 1 - bits)) return false;
    }
    return true;
  }

  // Whether partial products keep this many bits. Two factors of about half as many have a product that needs
  // them all.
  bool products_keep(int bits) const {
    const std::int64_t one = std::int64_t{1} << (bits / 2);
    operands_.fill_lead(-(bits / 2), one);
    for (std::int64_t line = 0; line < operands_.lines(); ++line) {
      operands_.put(line, 0, one + 1);
      operands_.put(line, 1 + noise_.below(problem_.terms() - 1, line), one + (bits % 2 == 0 ? 2 : 1));
    }
    return shows({TrialKind::probed, fmt::format("a product of {} bits", bits), 2, bits / 2 + 1, bits, false},
                 1 - bits);
  }

 private:
  bool is_mean() const { return problem_.fold.combine == Combine::mean; }

  // Runs the trial, and says whether the bit worth 2^last_bit survived: whether every error is under half of
  // it. A mean divides that bit by the number of terms.
  bool shows(const Trial& trial, int last_bit) const {
    const double divisor = is_mean() ? static_cast<double>(problem_.terms()) : 1;
    return attempt_(trial) < power_of_two(last_bit - 1) / divisor;
  }

  Format format_;
  Noise noise_;
  Operands& operands_;
  const Problem& problem_;
  const TrialRunner& attempt_;
  int top_;  // the exponent of the largest number: f16 needs its whole range
};

std::string format_with(int bits) {
  return bits == 11 ? " (TF32)" : bits == 8 ? " (bf16)" : bits == 24 ? " (f32)" : "";
}

}  // namespace

void MeasuredBits::lower_to(const MeasuredBits& other) {
  // A small shape, or a mean of many terms, lets a probe see less far. That lowers no finding of a loss.
  const auto order = [](const MeasuredBits& measured) {
    return std::tuple(measured.bits == 0, !measured.is_exact, measured.bits);
  };
  if (order(other) < order(*this)) *this = other;
}

void Probed::lower_to(const Probed& other) {
  inputs.lower_to(other.inputs);
  accumulator.lower_to(other.accumulator);
  through_transform.lower_to(other.through_transform);
}

std::vector<std::string> Probed::in_words(Type type) const {
  std::vector<std::string> words;
  if (inputs.is_exact)
    words.push_back(fmt::format("inputs rounded to {} bits{}", inputs.bits,
                                type >= Type::f32 ? format_with(inputs.bits) : ""));
  if (accumulator.bits != 0)
    words.push_back(
        fmt::format("accumulates in {}{} bits", accumulator.is_exact ? "" : "at least ", accumulator.bits));
  if (through_transform.bits != 0)
    words.push_back(fmt::format("{} bits come through the transform", through_transform.bits));
  return words;
}

Probed probe(Format format, const budgets::Arithmetic& declared, Noise noise, Operands& operands,
             const TrialRunner& attempt) {
  const Problem& problem = operands.problem();
  Probed found;
  if (problem.terms() == 0 || problem.output.size() == 0) return found;
  const Prober prober(format, noise, operands, attempt);
  const int expected = declared.is_declared() ? declared.accumulator_bits : format.precision;
  const MeasuredBits inputs =
      search_bits(std::min(expected, declared.input_bits == 0 ? format.precision : declared.input_bits),
                  prober.most_input_bits(), [&](int bits) { return prober.inputs_keep(bits); });
  if (declared.transform != budgets::Transform::none) return {{}, {}, inputs};

  if (problem.sums() && problem.terms() >= 3)
    found.accumulator =
        search_bits(expected, prober.visible_bits(), [&](int bits) { return prober.sums_keep(bits); });
  if (problem.fold.combine == Combine::product && problem.terms() >= 2)
    found.accumulator =
        search_bits(expected, format.precision, [&](int bits) { return prober.products_keep(bits); });
  // A narrow accumulator rounds even a single term, which looks just like a rounded input. So the loss is put
  // down to the inputs only if the accumulator was seen to keep more bits, or if the operation only compares.
  const bool can_tell = problem.compares() || found.accumulator.bits > inputs.bits;
  found.inputs = {inputs.bits, inputs.is_exact && can_tell};
  return found;
}

}  // namespace ulpgate::harness::tensor
