// Truth for conversions, and for the small expressions that stand for Eigen's forms of evaluation.
#pragma once

#include <span>

#include "references/functions.hpp"

namespace ulpgate::references {

// to_f16, to_e4m3_saturating, to_i32, ... An fp8 result is given as the f16 that equals it, and an integer as
// the f32 or, from f64, the f64 that does.
std::span<const Function> conversions();

std::span<const Function> expressions();

}  // namespace ulpgate::references
