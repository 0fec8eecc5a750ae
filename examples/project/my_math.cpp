#include "my_math.hpp"

#include <cmath>

float my_rsqrt(float x) { return static_cast<float>(1 / std::sqrt(static_cast<double>(x))); }
