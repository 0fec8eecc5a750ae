#include "harness/backend/probes.hpp"

#include <cmath>

#include "harness/backend/evaluate.hpp"
#include "reports/models.hpp"
#include "screens/digest.hpp"

namespace ulpgate::harness {
namespace {

Bits bits_of_float(float value) { return bit_cast<std::uint32_t>(value); }

// Whether the kernel ever differs from `strict`, which is rounded once from f64. For one operation on f32
// that is the correctly rounded result. The arguments lie in [1, 2), times their scale.
template <class Strict>
bool departs(const Backend& backend, const std::string& name, const std::vector<double>& scales,
             const Strict& strict) {
  constexpr std::size_t count = 4096;  // enough for a host's vectorised loop, which may differ from its tail
  const Signature signature{Type::f32, static_cast<int>(scales.size()), {Type::f32, Type::f32, Type::f32}};
  std::vector<Point> points(count);
  std::vector<Bits> expected(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::array<double, 3> x{};
    for (std::size_t k = 0; k < scales.size(); ++k) {
      const double fraction = static_cast<double>(scramble(3 * i + k + 1) >> 41) * 0x1p-23;
      x.at(k) = static_cast<float>((1 + fraction) * scales[k]);
      points[i].at(k) = bits_of_float(static_cast<float>(x.at(k)));
    }
    expected[i] = bits_of_float(static_cast<float>(strict(x[0], x[1], x[2])));
  }
  const Kernel* kernel = backend.find("probe/" + name);
  if (kernel == nullptr) throw Refusal("there is none for " + name, ULPGATE_FAULT);
  return evaluate(backend, *kernel, signature, points).values != expected;
}

std::map<std::string, bool> run_probes(const Backend& backend) {
  if (backend.find("probe/mul") == nullptr) return {};
  const auto product = [](double x, double y, double /*z*/) { return x * y; };
  const auto two_roundings = [](double x, double y, double z) { return static_cast<float>(x * y) + z; };
  try {
    return {{"flush_to_zero", departs(backend, "mul", {0x1p-100, 0x1p-30}, product) ||
                                  departs(backend, "mul", {0x1p-130, 0x1p30}, product)},
            {"fused_multiply_add", departs(backend, "mul_add", {1, 1, -1}, two_roundings)},
            {"approximate_division",
             departs(backend, "div", {1, 1}, [](double x, double y, double /*z*/) { return x / y; })},
            {"approximate_sqrt", departs(backend, "sqrt", {1},
                                         [](double x, double /*y*/, double /*z*/) { return std::sqrt(x); })}};
  } catch (const Refusal& refusal) {
    throw Unavailable(std::string("a probe of its arithmetic failed: ") + refusal.what(), false);
  }
}

}  // namespace

std::map<std::string, bool> probe_arithmetic(const Backend& backend) {
  const emulator::Control* emulator = backend.emulator();
  if (emulator == nullptr) return run_probes(backend);
  const auto refuse_a_fault = [&] {
    if (const char* fault = emulator->take_fault())
      throw Unavailable(std::string("a probe of its arithmetic failed in the emulator: ") + fault, false);
  };
  // Under `nearest` alone, an approximate square root would seem to be exact.
  std::map<std::string, bool> found;
  for (const emulator::Model model : reports::all_models) {
    emulator->set_model(model);
    try {
      for (const auto& [name, departs] : run_probes(backend)) found[name] = found[name] || departs;
    } catch (const Unavailable&) {
      refuse_a_fault();
      throw;
    }
    refuse_a_fault();
  }
  return found;
}

}  // namespace ulpgate::harness
