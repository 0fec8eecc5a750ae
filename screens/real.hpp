// `Real`, the number type that screens compute in, and the f64 functions over it.
//
// On a GPU these are the vendor's f64 functions. On the host they are SLEEF's, so that the screen shares no
// code with the C library under test.
#pragma once

#include "platform.hpp"

#if ULPGATE_PLATFORM_GPU
#include "screens/real/gpu.hpp"
#else
#include "screens/real/host.hpp"
#endif
