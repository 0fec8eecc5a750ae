#include "harness/inputs/samples.hpp"

#include <algorithm>

#include "harness/inputs/landmarks.hpp"

namespace ulpgate::harness {
namespace {

// Below the least exponent the value is subnormal.
Bits with_exponent(Format format, std::int64_t exponent, Bits significand, Random& random) {
  const auto field =
      static_cast<Bits>(std::clamp<std::int64_t>(exponent + format.emax(), 0, 2L * format.emax()));
  return (random.coin() ? format.sign_bit() : 0) | (field * format.min_normal()) |
         (significand % format.min_normal());
}

Bits sample_real(Format format, Domain domain, Spread spread, std::int64_t shared_exponent, Random& random) {
  switch (spread) {
    case Spread::encodings:
      return random.bits() >> (64 - format.width());
    case Spread::domain:
      return round_to(format, domain.low + (domain.high - domain.low) * random.fraction());
    case Spread::moderate: {
      const std::int64_t exponent = random.between(-12, 12);
      return with_exponent(format, exponent, random.bits(), random);
    }
    case Spread::related:
      break;
  }
  const std::int64_t reach = random.coin() ? 1 : format.precision + 2;
  const std::int64_t exponent = shared_exponent + random.between(-reach, reach);
  const std::int64_t zeros = random.between(0, format.precision - 1);
  return with_exponent(format, exponent, random.bits() << zeros, random);
}

}  // namespace

Point sample(const Case& subject, Spread spread, Random& random) {
  const Signature& signature = subject.signature;
  const Format result = format_of(signature.result);
  const std::int64_t shared_exponent = random.coin() ? 0 : random.between(result.emin(), result.emax());
  Point point{};
  for (int i = 0; i < signature.arity; ++i) {
    const Type type = signature.arguments[i];
    if (!is_integer(type)) {
      point[i] = sample_real(format_of(type), subject.domain, spread, shared_exponent, random);
    } else {
      const std::int64_t reach = (spread == Spread::encodings ? 2 : 1) * result.emax() + result.precision;
      point[i] = static_cast<std::uint32_t>(random.between(-reach, reach));
    }
  }
  return point;
}

Point sample_near(const Case& subject, const std::vector<Point>& landmarks, Random& random) {
  const Point& landmark = landmarks[random.between(0, std::ssize(landmarks) - 1)];
  const std::int64_t reach = std::int64_t{1}
                             << random.between(1, format_of(subject.signature.result).precision + 1);
  return stepped(subject.signature, landmark, random.between(-reach, reach));
}

Point sample_nearly_equal(const Case& subject, Random& random) {
  const Signature& signature = subject.signature;
  Point point = sample(subject, static_cast<Spread>(random.between(0, spread_count - 1)), random);
  const Format format = format_of(signature.arguments[0]);
  const auto size = static_cast<std::int64_t>(std::min(format.unsigned_part(point[0]), format.max_finite()));
  const std::int64_t reach = std::int64_t{1}
                             << (random.coin() ? 1 : random.between(2, std::max(format.precision / 2, 2)));
  const bool one_sign = random.coin();
  for (int i = 1; i < signature.arity; ++i) {
    if (signature.arguments[i] != signature.arguments[0]) continue;
    const std::int64_t near = std::clamp<std::int64_t>(size + random.between(-reach, reach), 0,
                                                       static_cast<std::int64_t>(format.max_finite()));
    const bool negative = one_sign ? format.is_negative(point[0]) : random.coin();
    point[i] = static_cast<Bits>(near) | (negative ? format.sign_bit() : 0);
  }
  return point;
}

Point sample_multiple(const Case& subject, Random& random) {
  const Format format = format_of(subject.signature.arguments[0]);
  // The two factors share the format's digits, so that their product is exact.
  const auto odd_number = [&](std::int64_t bits) {
    const auto size = static_cast<double>((random.bits() >> (64 - bits)) | 1);
    return random.coin() ? size : -size;
  };
  const std::int64_t bits_of_y = random.between(1, format.precision - 1);
  const int lowest = format.emin() - format.precision + 1;
  const int highest = format.emax() - format.precision;
  const std::int64_t place = random.between(lowest, random.coin() ? format.emin() : highest);
  const double y = scaled(odd_number(bits_of_y), static_cast<int>(place));
  const double multiple = y * odd_number(format.precision - bits_of_y);
  const std::int64_t doublings =
      random.between(-1, random.coin() ? 1 : std::max<std::int64_t>(highest - place, 1));
  return {round_to(format, scaled(multiple, static_cast<int>(doublings))), round_to(format, y)};
}

std::vector<Point> multiples_of_subnormals(Format format) {
  const int lowest = format.emin() - format.precision + 1;
  const double all_ones = power_of_two(format.precision - 2) - 1;
  std::vector<Point> points;
  for (int place = lowest; place + format.precision <= format.emax();
       place += std::max(format.precision / 4, 1)) {
    for (const Bits y : {1, 3})
      points.push_back({round_to(format, scaled(all_ones * static_cast<double>(y), place)), y});
  }
  return points;
}

std::vector<Point> every_exponent(const Case& subject, Random random) {
  const Signature& signature = subject.signature;
  std::vector<Point> points;
  for (int argument = 0; argument < signature.arity; ++argument) {
    if (is_integer(signature.arguments[argument])) continue;
    const Format format = format_of(signature.arguments[argument]);
    for (Bits binade = 0; binade < Bits{2} << format.exponent_bits; ++binade) {
      for (const Bits significand : {Bits{0}, format.min_normal() - 1, random.bits() % format.min_normal()}) {
        Point point = sample(subject, Spread::moderate, random);
        point[argument] = binade * format.min_normal() + significand;
        points.push_back(point);
      }
    }
  }
  return points;
}

}  // namespace ulpgate::harness
