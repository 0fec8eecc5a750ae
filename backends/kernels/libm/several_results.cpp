// The math library's functions with two results.
#include "backends/kernels/integer_results.hpp"
#include "backends/kernels/libm/rows.hpp"
#include "backends/kernels/two_results.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

#define ULPGATE_FREXP(T, function)                                                        \
  ULPGATE_ONE_RESULT(frexp, T, fraction, (T x), int, first = function(x, &second), first) \
  ULPGATE_ONE_RESULT(frexp, T, exponent, (T x), int, first = function(x, &second), carried<T>(second))
#define ULPGATE_MODF(T, function)                                                      \
  ULPGATE_ONE_RESULT(modf, T, fraction, (T x), T, first = function(x, &second), first) \
  ULPGATE_ONE_RESULT(modf, T, integral, (T x), T, first = function(x, &second), second)
#define ULPGATE_REMQUO(T, function)                                                                 \
  ULPGATE_ONE_RESULT(remquo, T, remainder, (T x, T y), int, first = function(x, y, &second), first) \
  ULPGATE_ONE_RESULT(remquo, T, quotient, (T x, T y), int, first = function(x, y, &second),         \
                     carried_quotient<T>(second))

namespace ulpgate::kernels {
namespace {

ULPGATE_FREXP(f32, ::frexpf)
ULPGATE_FREXP(f64, ::frexp)
ULPGATE_MODF(f32, ::modff)
ULPGATE_MODF(f64, ::modf)
ULPGATE_REMQUO(f32, ::remquof)
ULPGATE_REMQUO(f64, ::remquo)

#if ULPGATE_PLATFORM_GPU
ULPGATE_SINE_AND_COSINE(sincos, f32, ::sincosf)
ULPGATE_SINE_AND_COSINE(sincos, f64, ::sincos)
ULPGATE_SINE_AND_COSINE(sincospi, f32, ::sincospif)
ULPGATE_SINE_AND_COSINE(sincospi, f64, ::sincospi)
#else
// Where one result is unused, GCC calls sin or cos in place of sincos. It cannot see through these pointers.
void (*const volatile library_sincosf)(f32, f32*, f32*) = ::sincosf;
void (*const volatile library_sincos)(f64, f64*, f64*) = ::sincos;
ULPGATE_SINE_AND_COSINE(sincos, f32, library_sincosf)
ULPGATE_SINE_AND_COSINE(sincos, f64, library_sincos)
#endif

}  // namespace
}  // namespace ulpgate::kernels
