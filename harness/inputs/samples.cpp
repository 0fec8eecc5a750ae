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
    if (is_real(type)) {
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

std::vector<Point> every_exponent(const Case& subject, Random random) {
  const Signature& signature = subject.signature;
  std::vector<Point> points;
  for (int argument = 0; argument < signature.arity; ++argument) {
    if (!is_real(signature.arguments[argument])) continue;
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
