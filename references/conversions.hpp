// Truth for conversions, and for the small expressions that stand for Eigen's forms of evaluation.
#pragma once

#include <span>

#include "references/functions.hpp"

namespace ulpgate::references {

// to_f16, to_e4m3_saturating, to_i32, ... An fp8 result is given as the f16 that equals it, and an integer as
// the f32 or, from f64, the f64 that does.
std::span<const Function> conversions();

// The type that a conversion's name gives, such as "e4m3" or "u32". Empty for any other function.
std::string_view converted_type(const Function& function);
// The same, if it is a narrow one.
std::optional<Type> narrow_type_of(const Function& function);
// Whether a result of this type can be judged. The truth of a conversion to f16 or wider is its argument,
// which only its own type rounds as it should. One to a narrow type may also give any type that holds its
// values.
bool may_give(const Function& function, Type result);

std::span<const Function> expressions();

}  // namespace ulpgate::references
