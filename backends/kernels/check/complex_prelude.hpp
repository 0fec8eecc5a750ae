// What a check of complex numbers adds to the prelude.
#pragma once

#include "backends/kernels/complex_types.hpp"

namespace ulpgate_check {

using ulpgate::kernels::c128;
using ulpgate::kernels::c64;

}  // namespace ulpgate_check
