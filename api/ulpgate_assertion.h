/* Whether one value is within so many ulp of the truth. docs/install.md is its manual.
 *
 * Values cross this interface as their encodings, so no flag of the caller's can change them on the way. */
#ifndef ULPGATE_ASSERTION_H
#define ULPGATE_ASSERTION_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ulpgate_value {
  const char* type; /* such as "f32", "bf16" or "e4m3"; as an argument also "i32" and "i64" */
  uint64_t bits;    /* the encoding, with zeros above it */
} ulpgate_value;

typedef struct ulpgate_finding {
  int judged; /* 0 for a bad question, or where the truth is undecided or has no value */
  double ulp; /* the error; infinite for a mismatch, and where nothing was judged */
  char text[1024];
} ulpgate_finding;

/* Answers 1 only if `got` was judged, is no mismatch, and is at most `max_ulp` from `function` at
 * `arguments`. Otherwise it answers 0. `function` is a name or a formula, as for `ulpgate truth`. `finding`
 * may be null.
 *
 * Any thread may call it. It leaves the caller's floating-point environment as it was, and ignores it. */
int ulpgate_within_ulp(ulpgate_value got, double max_ulp, const char* function,
                       const ulpgate_value* arguments, size_t argument_count, ulpgate_finding* finding);

#ifdef __cplusplus
}
#endif

#endif
