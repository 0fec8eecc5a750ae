// The cases of conversions, and their inputs. The type in a case's id is the one converted from.
#include "harness/inputs/inputs.hpp"
#include "harness/inputs/random.hpp"
#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

// A number with from 3 to 53 leading bits, then a tie, and then perhaps one last bit either way. Rounding
// twice goes wrong only here.
std::uint64_t near_a_tie(int width, harness::Random& random) {
  constexpr std::array precisions{3, 4, 8, 11, 24, 53};
  const std::int64_t kept = random.coin() ? precisions.at(random.between(0, 5)) : random.between(1, 53);
  const std::uint64_t value = (random.bits() | Bits{1} << 63) >> (64 - width);
  if (kept >= width) return value;
  const std::int64_t dropped = width - kept;
  return (value >> dropped << dropped) + (Bits{1} << (dropped - 1)) + random.between(-1, 1);
}

std::vector<Point> conversion_inputs(const harness::Case& subject, harness::Effort effort,
                                     std::uint64_t seed) {
  const Type from = subject.signature.arguments[0];
  const int width = width_of(from);
  std::vector<Point> points;
  if (is_real(from)) {
    points = harness::usual_inputs(subject, effort, seed);
  } else {
    for (int bit = 0; bit < width; ++bit) {
      for (const Bits near : {(Bits{1} << bit) - 1, Bits{1} << bit, (Bits{1} << bit) + 1})
        points.insert(points.end(), {{near}, {-near}});
    }
  }
  harness::Random random(seed, subject.inputs_id, harness::Purpose::lines);
  for (int i = 0; i < (effort == harness::Effort::quick ? 1 << 12 : 1 << 17); ++i) {
    if (is_real(from)) {
      const Format format = format_of(from);
      const std::int64_t reach = random.coin() ? 26 : 150;
      const double size = scaled(static_cast<double>(near_a_tie(format.precision, random)),
                                 static_cast<int>(random.between(-reach, reach)) - format.precision);
      points.push_back({round_to(format, random.coin() ? size : -size)});
    } else {
      const Bits size = near_a_tie(static_cast<int>(random.between(2, width - 1)), random);
      points.push_back({random.coin() ? size : -size});
    }
  }
  for (Point& point : points) point[0] &= ~Bits{0} >> (64 - width);
  return points;
}

std::vector<Row> sampled(std::vector<Row> rows) {
  for (Row& row : rows) row.sampler = conversion_inputs;
  return rows;
}

}  // namespace

void add_conversions(std::vector<harness::Case>& cases) {
  const auto first = std::ssize(cases);
  using enum Type;
  add_cases(
      cases, "elementwise/libm",
      sampled({
          {"to_f16", {bf16, f32, f64, i32, i64, e4m3, e5m2, e4m3fnuz, e5m2fnuz, e2m3, e3m2, e2m1, e8m0}},
          {"to_bf16", {f16, f32, f64, i32, i64, e4m3, e5m2, e4m3fnuz, e5m2fnuz, e2m3, e3m2, e2m1, e8m0}},
          {"to_f32", {f16, bf16, f64, i32, i64, e4m3, e5m2, e4m3fnuz, e5m2fnuz, e2m3, e3m2, e2m1, e8m0}},
          {"to_f64", {f16, bf16, f32, i32, i64, e4m3, e5m2, e4m3fnuz, e5m2fnuz, e2m3, e3m2, e2m1, e8m0}},
          {"to_e4m3", all_widths},
          {"to_e4m3_saturating", all_widths},
          {"to_e5m2", all_widths},
          {"to_e5m2_saturating", all_widths},
          {"to_e4m3fnuz", all_widths},
          {"to_e4m3fnuz_saturating", all_widths},
          {"to_e5m2fnuz", all_widths},
          {"to_e5m2fnuz_saturating", all_widths},
          {"to_i8", all_widths},
          {"to_i16", all_widths},
          {"to_i32", all_widths},
          {"to_u32", all_widths},
          {"to_i64", all_widths},
      }));
  const std::vector elements =
      sampled({{"to_e2m3", all_widths}, {"to_e3m2", all_widths}, {"to_e2m1", all_widths}});
  add_cases(cases, "elementwise/libm", elements);
  add_cases(cases, "elementwise/libm", elements, Rounding::toward_zero);
  for (const Rounding mode : {Rounding::toward_zero, Rounding::upward}) {
    add_cases(cases, "elementwise/libm",
              sampled({{"to_e8m0", {bf16, f32, f64}}, {"to_e8m0_saturating", {bf16, f32, f64}}}), mode);
  }
  for (const Rounding mode :
       {Rounding::nearest, Rounding::toward_zero, Rounding::upward, Rounding::downward}) {
    add_cases(cases, "elementwise/intrinsic",
              sampled({{"to_f16", {f32}}, {"to_bf16", {f32}}, {"to_f32", {f64}}}), mode);
  }
  add_eigen_cases(cases, "elementwise/eigen",
                  sampled({
                      {"to_f16", {bf16, f32, f64}},
                      {"to_bf16", {f16, f32, f64}},
                      {"to_f32", {f16, bf16, f64, i32}},
                      {"to_f64", {f16, bf16, f32}},
                      {"to_i32", {f32}},
                  }));
  // A cast goes wrong beside its ties, which the samples hold, and has no slope to climb.
  for (auto each = cases.begin() + first; each != cases.end(); ++each) {
    each->search = harness::Searching::none;
    if (is_narrow(each->signature.result)) each->screening = harness::Screening::any;
  }
}

}  // namespace ulpgate::suites
