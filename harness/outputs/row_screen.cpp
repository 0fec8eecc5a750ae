#include "harness/outputs/row_screen.hpp"

#include <algorithm>

#include "screens/protocol.hpp"

namespace ulpgate::harness {
namespace {

// A shortcut for the usual row: the output and the truth are normal f32 numbers, and the limit is met even by
// the largest error that the enclosure allows. It can accept an output, and never fail one.
[[gnu::flatten]] bool accept_quickly(const Task& task, const Point& point, Bits got, screen::Ends ends,
                                     Judgement& judgement) {
  constexpr Format format = format_of(Type::f32);
  constexpr int fraction_bits = 52;
  const Exact truth = exactly(ends.one);
  const bool in_one_binade = (bit_cast<Bits>(ends.one) ^ bit_cast<Bits>(ends.other)) >> fraction_bits == 0;
  if (task.signature.result != Type::f32 || task.signature.arguments[0] != Type::f32 || !in_one_binade ||
      !is_ordinary(truth) || truth.exponent < format.emin() || truth.exponent >= format.emax())
    return false;
  // An odd end rounds as the whole gap that it stands for does.
  const auto expected = static_cast<float>(ends.one);
  const Call call{decode(format, point[0]), decode(format, got), expected};
  if (expected != static_cast<float>(ends.other) || !is_finite(call.got) || call.got == 0 ||
      call.got < task.conventions.lowest || call.got > task.conventions.highest)
    return false;

  // The truth may lie up to a step of f64 past an odd end. The margin covers the roundings here.
  constexpr double margin = 1 + 0x1p-48;
  const double step = power_of_two(truth.exponent - fraction_bits);
  const int unit = ulp_exponent(format, truth);
  Error error;
  error.steps = steps_between(format, got, bit_cast<std::uint32_t>(expected));
  error.absolute =
      (std::max(magnitude(call.got - ends.one), magnitude(call.got - ends.other)) + step) * margin;
  error.ulp = error.absolute * power_of_two(-unit);
  error.relative = error.absolute / std::min(magnitude(ends.one), magnitude(ends.other)) * margin;
  error.nearby_ulp = error.ulp * power_of_two(-ulpgate::detail::depth_beside_zero(task.conventions.zeros,
                                                                                  format, call.x, truth));
  judgement = verdict_on(task.rule, error, call, bit_cast<std::uint32_t>(expected));
  return judgement.verdict == Verdict::within || judgement.verdict == Verdict::unbounded;
}

}  // namespace

std::unique_ptr<RowScreen> RowScreen::of_the_host(const Case& subject) {
  if (subject.screening == Screening::none || subject.rounding != Rounding::nearest ||
      subject.signature.input_width() != 32)
    return nullptr;
  std::unique_ptr<Backend> backend;
  try {
    backend = std::make_unique<Backend>(platforms().back(), CallersKernels{});
  } catch (const Unavailable&) {
    return nullptr;
  }
  Case with_any_screen = subject;
  with_any_screen.screening = Screening::any;
  std::optional<Screen> screen = find_screen(*backend, with_any_screen);
  return screen ? std::make_unique<RowScreen>(subject, std::move(backend), *std::move(screen)) : nullptr;
}

RowScreen::RowScreen(const Case& subject, std::unique_ptr<Backend> backend, Screen screen)
    : subject_(subject), backend_(std::move(backend)), screen_(std::move(screen)) {}

void RowScreen::enclose(std::span<std::uint32_t> indices, std::span<screen::Ends> ends) const {
  // A screen that writes nothing decides nothing.
  std::ranges::fill(ends, screen::Ends{-inf, inf});
  screen_.enclose({{vector_view(indices.data(), ULPGATE_U32, indices.size())}},
                  {{vector_view(ends.data(), ULPGATE_F64, 2 * ends.size())}}, screen_.attributes());
}

Judgement RowScreen::judge_enclosed(const Task& task, const Point& point, Bits got, screen::Ends ends) const {
  const double inner = std::min(magnitude(ends.one), magnitude(ends.other));
  const double outer = std::max(magnitude(ends.one), magnitude(ends.other));
  // Down there an enclosure does not tell how small the truth is, and so bounds no relative error.
  if (outer != 0 && inner <= screen::tiny) return {};
  if (screen_.program) {
    // A formula has rules of its own for zeros, infinities and NaN. And its reference may not know on which
    // side of a short number it lies, so the ends are moved apart until they do not know either.
    const bool is_plain =
        inner != 0 && outer < screen::huge && is_negative(ends.one) == is_negative(ends.other);
    if (!is_plain || format_of(task.signature.result).is_zero(got)) return {};
    const double sign = is_negative(ends.one) ? -1 : 1;
    ends = {sign * inner * (1 - 0x1p-50), sign * outer * (1 + 0x1p-50)};
  }
  // Two ends that are one odd double stand for a whole gap, but `bracket_of` would make a point of them.
  const bool is_point = ends.one == ends.other;
  if (is_point && (bit_cast<Bits>(ends.one) & 1) != 0) return {};

  // An exact truth goes the long way, which gives the very error, so that rows that tie need no reference.
  Judgement judgement;
  if (!is_point && accept_quickly(task, point, got, ends, judgement)) return judgement;

  // Whether flushing explains an error may depend on the truth at another input, which is left undecided.
  judgement = judge(task, point, got, [&](const Point& asked) {
    return asked == point ? screen::bracket_of(ends) : Bracket{};
  });
  if (is_point) return judgement;
  // These are the errors from the end that is more ulps away. The other end's relative error can be larger,
  // as can the size of an error that is out of range.
  Error& error = judgement.error;
  if (error.mismatch == Mismatch::range) return {};
  if (error.relative != 0) error.relative *= outer / inner * (1 + 0x1p-48);
  return judgement;
}

void RowScreen::audit_at(std::span<const JudgedOutput> certified) const {
  audit(*backend_, screen_, subject_, certified);
}

}  // namespace ulpgate::harness
