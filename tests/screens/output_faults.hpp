// Ways to spoil a kernel's outputs, limits to hold them to, and a kernel that gives them.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "budgets/file.hpp"
#include "harness/runner.hpp"

namespace ulpgate::harness {

// Makes a wrong output from the right one. `noise` is random bits, the same whenever an input comes again.
struct OutputFault {
  const char* name;
  Bits (*spoil)(Format format, Bits right, Bits noise);
};

constexpr Bits steps_away(Format format, Bits right, std::int64_t steps) {
  const auto last = static_cast<std::int64_t>(format.infinity());
  return format.is_nan(right) ? right : format.at_rank(std::clamp(format.rank(right) + steps, -last, last));
}

constexpr std::array output_faults{
    OutputFault{"none", [](Format, Bits right, Bits) { return right; }},
    OutputFault{"a few steps",
                [](Format format, Bits right, Bits noise) {
                  return steps_away(format, right, static_cast<std::int64_t>(noise % 9) - 4);
                }},
    OutputFault{"1% too large", [](Format format, Bits right,
                                   Bits) { return round_to(format, decode(format, right) * 1.01); }},
    OutputFault{"in f16",
                [](Format format, Bits right, Bits) {
                  const Format half = format_of(Type::f16);
                  return round_to(format, decode(half, round_to(half, decode(format, right))));
                }},
    OutputFault{"negated", [](Format format, Bits right, Bits) { return right ^ format.sign_bit(); }},
    OutputFault{"zero", [](Format, Bits, Bits) { return Bits{0}; }},
    OutputFault{"NaN", [](Format format, Bits, Bits) { return format.quiet_nan(); }},
    OutputFault{"infinity", [](Format format, Bits, Bits) { return format.infinity(); }},
    OutputFault{"unwritten",
                [](Format format, Bits, Bits) {
                  return guard_value(format.width() == 32    ? Type::f32
                                     : format.precision == 8 ? Type::bf16
                                                             : Type::f16);
                }},
    OutputFault{"a mixture",
                [](Format format, Bits right, Bits noise) {
                  const std::array choices{right,
                                           right,
                                           steps_away(format, right, 3),
                                           format.sign_bit(),
                                           format.max_finite(),
                                           format.sign_bit() | format.infinity(),
                                           format.quiet_nan() + 1,
                                           noise >> (64 - format.width())};
                  return choices.at(noise % choices.size());
                }},
};

constexpr std::array limits_for_faults{
    R"("max_ulp": 2.5)",
    R"("max_ulp": 0.3)",
    R"("max_steps": 2)",
    R"("max_abs": 1e-3)",
    R"("max_rel": 2e-7)",
    R"("max_rel": 1.5)",
    R"("max_ulp": 1.5, "max_abs": 1e-30, "max_rel": 0.01)",
    R"("max_ulp": 2, "allow_ftz": true)",
    R"("max_steps": 1, "steps_per_abs_x": 1)",
    R"("bit_exact": true)",
    R"("unbounded": true)",
    R"("max_ulp": 1}, {"cases": "*", "max_ulp": 3, "known_failure": "x")",
};

// Gives `outputs` from the input `first` on. A sweep also asks for some inputs around its stretch.
inline Kernel kernel_from_table(const Signature& signature, Bits first, const std::vector<Bits>& outputs) {
  return Kernel([&signature, first, &outputs](const KernelCall& call) {
    const auto argument = [&](std::size_t place, std::int64_t i) -> Bits {
      const void* data = call.inputs[place].data;
      if (signature.arity == 1) return static_cast<const std::uint32_t*>(data)[i];
      return static_cast<const std::uint16_t*>(data)[i];
    };
    for (std::int64_t i = 0; i < call.outputs[0].shape[0]; ++i) {
      const Bits place =
          index_of(signature, {argument(0, i), signature.arity == 1 ? 0 : argument(1, i)}) - first;
      const Bits output = place < outputs.size() ? outputs[place] : 0;
      if (signature.result == Type::f32) {
        static_cast<std::uint32_t*>(call.outputs[0].data)[i] = static_cast<std::uint32_t>(output);
      } else {
        static_cast<std::uint16_t*>(call.outputs[0].data)[i] = static_cast<std::uint16_t>(output);
      }
    }
  });
}

inline budgets::Budget budget_with(const std::string& limit) {
  return {budgets::parse_file(
      R"({"schema": "ulpgate.budgets/1", "budgets": [{"cases": "*", )" + limit + "}]}", "test")};
}

}  // namespace ulpgate::harness
