// The ways in which `selftest --mutate` changes a sound kernel's outputs.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ulpgate::harness {

enum class Mutation : std::uint8_t {
  none,
  scaled,  // every ordinary output is a fifth too small
  negated,
  zero,
  one_binade,  // scaled, for one binade of the first argument, or else of the output
  past_limit,  // a few outputs are the nearest values that their limits forbid
};
constexpr std::array<std::string_view, 6> mutation_names{"none", "scaled",     "negated",
                                                         "zero", "one_binade", "past_limit"};

}  // namespace ulpgate::harness
