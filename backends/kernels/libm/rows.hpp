// Rows for functions that C has in both widths, as `name` and `namef`.
#pragma once

#include <cmath>

#include "backends/kernels/pointwise.hpp"

#define ULPGATE_C_UNARY_AS(operation, name)   \
  ULPGATE_UNARY(operation, f32, ::name##f(x)) \
  ULPGATE_UNARY(operation, f64, ::name(x))
#define ULPGATE_C_UNARY(name) ULPGATE_C_UNARY_AS(name, name)
#define ULPGATE_C_BINARY(name)               \
  ULPGATE_BINARY(name, f32, ::name##f(x, y)) \
  ULPGATE_BINARY(name, f64, ::name(x, y))
#define ULPGATE_C_WITH_INTEGER(name)                      \
  ULPGATE_ROW(name, f32, (f32 x, i32 y), ::name##f(x, y)) \
  ULPGATE_ROW(name, f64, (f64 x, i32 y), ::name(x, y))

#define ULPGATE_OPERATORS(T)      \
  ULPGATE_BINARY(add, T, x + y)   \
  ULPGATE_BINARY(sub, T, x - y)   \
  ULPGATE_BINARY(mul, T, (x * y)) \
  ULPGATE_BINARY(div, T, x / y)

#ifdef __GLIBC__
#define ULPGATE_GLIBC_SINCE(minor) __GLIBC_PREREQ(2, minor)
#else
#define ULPGATE_GLIBC_SINCE(minor) 0
#endif
