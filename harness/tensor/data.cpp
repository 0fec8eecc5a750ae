#include "harness/tensor/data.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "harness/tensor/bound.hpp"

namespace ulpgate::harness::tensor {
namespace {

int bits_in(std::int64_t count) { return static_cast<int>(std::bit_width(static_cast<Bits>(count))); }

std::int64_t with_sign(std::int64_t size, Bits negative) {
  return (size ^ -static_cast<std::int64_t>(negative & 1)) + static_cast<std::int64_t>(negative & 1);
}

// From 1 to 2^bits in size.
std::int64_t small_integer(Bits random, int bits, bool is_signed) {
  return with_sign(static_cast<std::int64_t>((random >> 1) & ((Bits{1} << bits) - 1)) + 1,
                   is_signed ? random : 0);
}

std::int64_t cut_to(int precision, std::int64_t size) {
  return size & -(std::int64_t{1} << std::max(0, bits_in(size) - precision));
}

// Every factor but a few is 1 or -1, and -1 in the first pass, so that the loss of any shows in the sign.
Trial write_factors(std::size_t pass, Noise noise, Operands& operands) {
  constexpr std::array<std::int64_t, 6> halves{6, 6, 4, 4, 1, 1};
  const std::int64_t terms = operands.problem().terms();
  operands.set_lead(-1, [=](std::int64_t line, std::int64_t term) {
    return with_sign(2, pass == 0 ? 1 : noise.at(line, term));
  });
  for (std::int64_t line = 0; pass != 0 && terms != 0 && line < operands.lines(); ++line) {
    for (std::size_t i = 0; i < halves.size(); ++i)
      operands.put(line, noise.split(i).below(terms, line), halves[i]);
  }
  return {TrialKind::exact, "small factors", std::ssize(halves), 2, 4, false};
}

// In alternate passes all are negative, so that an extreme that starts from 0 shows.
Trial write_extreme(std::size_t pass, std::int64_t term, Noise noise, Operands& operands) {
  const std::int64_t terms = operands.problem().terms();
  const std::int64_t toward = operands.problem().fold.combine == Combine::max ? 1 : -1;
  const std::int64_t middle = pass % 2 == 0 ? -48 : 48;
  operands.set_lead(0, [=](std::int64_t line, std::int64_t at) {
    return middle + small_integer(noise.at(line, at), 4, true);
  });
  // Every line gets the two ends. Between them, each takes another place.
  const bool at_an_end = term == 0 || term == terms - 1;
  for (std::int64_t line = 0; line < operands.lines(); ++line) {
    operands.put(line, at_an_end ? term : 1 + (term - 1 + line) % (terms - 2),
                 middle + toward * (17 + noise.split(0).below(15, line)));
  }
  return {TrialKind::exact,
          fmt::format("the extreme at term {} of {}{}", term, terms, at_an_end ? "" : " in the first line"),
          1,
          7,
          7,
          false};
}

// A few factors within a quarter of 1, so that no partial product leaves any format's range.
Trial write_real_factors(bool is_signed, int precision, Noise noise, Operands& operands) {
  const std::int64_t terms = operands.problem().terms();
  const std::int64_t inexact = std::min<std::int64_t>(terms, 20);
  const std::int64_t one = std::int64_t{1} << precision;
  operands.set_lead(-precision, [=](std::int64_t line, std::int64_t term) {
    return with_sign(one, is_signed ? noise.at(line, term) : 0);
  });
  for (std::int64_t line = 0; line < operands.lines(); ++line) {
    for (std::int64_t i = 0; i < inexact; ++i) {
      const std::int64_t term = terms == inexact ? i : noise.split(0).below(terms, line, i);
      operands.put(line, term, cut_to(precision, one - one / 4 + noise.split(1).below(one / 2, line, i)));
    }
  }
  return {TrialKind::bounded,
          is_signed ? "signed factors" : "positive factors",
          inexact,
          precision,
          Trial::unlimited,
          false};
}

}  // namespace

Integers places_to_visit(std::int64_t length, std::int64_t count) {
  if (length == 0) return {};
  const std::int64_t others = length - 1;
  auto step = static_cast<std::int64_t>(0.618 * static_cast<double>(others));
  while (others > 1 && std::gcd(step, others) != 1) ++step;
  Integers places{others};
  for (std::int64_t i = 0; i < std::min(count - 1, others); ++i) places.push_back(i * step % others);
  return places;
}

ExactData::ExactData(const Problem& problem, Format format, int widest, int accumulator_bits,
                     std::int64_t affordable_passes)
    : problem_(problem),
      format_(format),
      widest_(widest),
      sum_bits_(std::max(1, std::min(accumulator_bits, format.precision) -
                                (problem.fold.combine == Combine::mean ? bits_hidden_by_mean : 0))) {
  const std::int64_t terms = problem.terms();
  if (problem.compares()) period_ = terms;
  // Odd, so that the terms of a pass fall in every lane.
  if (problem.sums()) period_ = (((terms - 1) >> sum_bits_) + 1) | 1;
  starts_ = places_to_visit(period_, affordable_passes);
  if (period_ == 1) starts_.assign(problem.sums() ? 2 : std::min<std::int64_t>(affordable_passes, 32), 0);
  if (!problem.sums() || terms == 0) return;
  // The first pass must hold the last term.
  const std::int64_t of_last = (terms - 1) % period_;
  const auto found = std::ranges::find(starts_, of_last);
  if (found == starts_.end()) starts_.front() = of_last;
}

std::size_t ExactData::passes() const { return starts_.size(); }

double ExactData::covered() const {
  if (std::ssize(starts_) >= period_) return 1;
  std::int64_t positions = 0;
  for (const std::int64_t start : starts_) positions += (problem_.terms() - start + period_ - 1) / period_;
  return static_cast<double>(positions) / static_cast<double>(problem_.terms());
}

Trial ExactData::write(std::size_t pass, Noise noise, Operands& operands) const {
  if (problem_.sums()) return write_terms(pass, noise, operands);
  return problem_.compares() ? write_extreme(pass, starts_[pass], noise, operands)
                             : write_factors(pass, noise, operands);
}

// Positive terms show any number of dropped ones; signed terms show those that are misplaced.
Trial ExactData::write_terms(std::size_t pass, Noise noise, Operands& operands) const {
  const bool is_signed = pass % 2 == 1;
  const std::int64_t terms = problem_.terms();
  const std::int64_t live = (terms + period_ - 1) / period_;
  const int spare_bits = sum_bits_ - bits_in(std::max<std::int64_t>(live - 1, 0));

  const int other_bits = problem_.other ? std::min(widest_, spare_bits / 2) : 0;
  const int lead_bits = std::min(widest_, spare_bits - other_bits);
  // As large as f16 allows, or the mean of many terms would underflow.
  const int exponent =
      problem_.fold.combine == Combine::mean ? std::min(format_.emax() - 1 - sum_bits_, 14) : 0;

  operands.set_other(0, [=, own = noise.split(0)](std::int64_t i) {
    return small_integer(own.at(i), other_bits, is_signed);
  });
  operands.set_lead(
      exponent,
      [=, period = period_, start = starts_[pass]](std::int64_t line, std::int64_t term) -> std::int64_t {
        const bool is_live =
            period == 1 || static_cast<std::uint32_t>(term) % static_cast<std::uint32_t>(period) == start;
        return is_live ? small_integer(noise.at(line, term), lead_bits, is_signed) : 0;
      });
  std::string data = is_signed ? "small integers" : "small positive integers";
  if (period_ != 1) data += fmt::format(" at terms {} + {}k", starts_[pass], period_);
  return {TrialKind::exact, data, live, std::max(lead_bits, 1), sum_bits_, is_signed};
}

Trial write_opposites(bool mirrored, int bits, Noise noise, Operands& operands) {
  const std::int64_t terms = operands.problem().terms();
  const std::int64_t half = (terms + 1) / 2;
  const int widest = std::min(2, bits - bits_in(terms));
  operands.fill_other(0, 1);
  operands.set_lead(std::min(0, 14 - widest - bits_in(terms)), [=](std::int64_t line, std::int64_t term) {
    const std::int64_t opposite_term = term < half ? term : mirrored ? terms - 1 - term : term - half;
    return with_sign(small_integer(noise.at(line, opposite_term), widest, false), term < half ? 0 : 1);
  });
  return {TrialKind::exact, "small integers, then their negatives", terms, 2, bits, true};
}

Trial write_nan(std::int64_t term, Noise noise, Operands& operands) {
  const Problem& problem = operands.problem();
  operands.set_lead(
      0, [=, compares = problem.compares(), sums = problem.sums()](std::int64_t line, std::int64_t at) {
        return compares ? small_integer(noise.at(line, at), 4, true) : sums ? 0 : 1;
      });
  for (std::int64_t line = term % std::min<std::int64_t>(2, operands.lines()); line < operands.lines();
       line += 2)
    operands.put(line, term, ScaledIntegers::nan);
  return {TrialKind::exact, fmt::format("a NaN at term {} of {}", term, problem.terms()), 1, 4, 4, false};
}

Trial write_infinite_sums(Noise noise, Operands& operands) {
  operands.fill_lead(0, 0);
  for (std::int64_t line = 0; line < operands.lines(); ++line)
    operands.put(line, noise.below(operands.problem().terms(), line),
                 line % 2 == 0 ? ScaledIntegers::infinity : -ScaledIntegers::infinity);
  Trial trial{TrialKind::exact, "one infinite term", 1, 1, 1, false};
  trial.has_infinite_sums = true;
  return trial;
}

Trial write_infinities(Operands& operands) {
  operands.fill_lead(0, operands.problem().fold.combine == Combine::max ? -ScaledIntegers::infinity
                                                                        : ScaledIntegers::infinity);
  return {TrialKind::exact, "infinities", 1, 1, 1, false};
}

Trial write_reals(Signs signs, Format format, Noise noise, Operands& operands) {
  const Problem& problem = operands.problem();
  const int precision = format.precision;
  if (problem.fold.combine == Combine::product)
    return write_real_factors(signs != Signs::positive, precision, noise, operands);

  // Three binades, where the reference's integers and f16's range have the room.
  const std::int64_t terms = problem.terms();
  const int top = problem.sums() ? std::min(0, format.emax() - 1 - bits_in(terms)) : 0;
  const int width = std::min({precision + 2, (126 - bits_in(terms)) / (problem.other ? 2 : 1),
                              top - (format.emin() - precision + 1)});
  const auto size_from = [=](Bits random) {
    return cut_to(precision,
                  static_cast<std::int64_t>(random >> (64 - width)) | (std::int64_t{1} << (width - 3)));
  };
  const auto plain = [=](Bits random) {
    return with_sign(size_from(random), signs == Signs::positive ? 0 : random);
  };
  // The low half of the bits is noise; the high half is the caller's.
  const auto near = [=](std::int64_t size, Bits random) {
    return cut_to(precision, size ^ static_cast<std::int64_t>(random >> (64 - width / 2)));
  };

  const Noise own = noise.split(0);
  if (signs == Signs::cancelling) {
    operands.set_other(-width,
                       [=](std::int64_t i) { return near(std::int64_t{1} << (width - 1), own.at(i)); });
    operands.set_lead(top - width, [=](std::int64_t line, std::int64_t term) {
      const std::int64_t mirrored = terms - 1 - term;
      return with_sign(near(size_from(noise.at(line, std::min(term, mirrored))), own.at(line, term)),
                       term > mirrored ? 1 : 0);
    });
  } else {
    operands.set_other(-width, [=](std::int64_t i) { return plain(own.at(i)); });
    operands.set_lead(top - width,
                      [=](std::int64_t line, std::int64_t term) { return plain(noise.at(line, term)); });
  }
  constexpr std::array names{"positive data", "zero-mean data", "cancelling data"};
  return {TrialKind::bounded,
          names.at(static_cast<std::size_t>(signs)),
          terms,
          precision,
          problem.compares() ? precision : Trial::unlimited,
          signs != Signs::positive && problem.sums()};
}

}  // namespace ulpgate::harness::tensor
