/* libulpgate: measures a function of yours, in your own process. docs/api.md is its manual. */
#ifndef ULPGATE_H
#define ULPGATE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "ulpgate_abi.h"
#include "ulpgate_assertion.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where a function's results are. It arrives as an array for the function to fill. A function that has an
 * array of its own describes that in `view` instead, and that is then copied before
 * the next call. If it also sets `owner`, the array is read where it lies, and must last until it is
 * released. */
typedef struct ulpgate_output {
  ulpgate_view view;
  void* owner;
} ulpgate_output;

typedef struct ulpgate_function {
  /* Computes one result for each element of the inputs, and returns when all are complete. There is one input
   * for each argument. All arrays have rank 1, a stride of 1 and one length, and are in the platform's
   * memory. The function may overwrite its inputs. A tensor operation gets its operands, each with a shape
   * and strides of its own, and a contiguous output. */
  ulpgate_status (*run)(void* context, const ulpgate_view* inputs, size_t input_count, ulpgate_output* output,
                        ulpgate_message* message);
  void* context;
  /* How many threads may be in `run` and `release` at once, or 0 for any number. With 1, both are called only
   * on the thread that called ulpgate_measure. */
  int32_t max_threads;
  /* Called once for each `owner` that `run` set, before ulpgate_measure returns. May be null. */
  void (*release)(void* context, void* owner);
} ulpgate_function;

/* These are the exit statuses of the ulpgate program. */
enum { ULPGATE_GREEN = 0, ULPGATE_RED = 1, ULPGATE_BAD_INPUT = 2, ULPGATE_NOTHING_RAN = 3 };

typedef struct ulpgate_result {
  int32_t outcome;
  char* report; /* JSON, as ulpgate.report/1; null if the function could not be tried */
  char* text;   /* for people: the figures and any failure, or else why there is no report */
} ulpgate_result;

/* `options` is a JSON object, such as {"truth": "exp", "type": "f32", "max_ulp": 1}. With no limit this is a
 * measurement, and ULPGATE_GREEN says only that there was no mismatch.
 *
 * Any thread may call it. It prints nothing and sets no signal handler. The function runs with the caller's
 * rounding mode and flushing, and the caller's floating-point environment is left as it was. */
ulpgate_result ulpgate_measure(const ulpgate_function* function, const char* options);

/* An array that changes hands. Whoever has it calls release(owner) once, when they no longer need it. */
typedef struct ulpgate_array {
  ulpgate_view view;
  void* owner;
  void (*release)(void* owner);
} ulpgate_array;

/* A function of an array library, which takes arrays and returns a new one. Its callbacks, and the release of
 * its results, are called only on the thread that called ulpgate. */
typedef struct ulpgate_array_function {
  /* The inputs are the function's, whatever it answers. It may write them, keep them past the end of the
   * measurement, and release them on any thread. `output->view` arrives with the type and the length that it
   * must have. With ULPGATE_OK the function sets all of `output`, whose elements may still be in the making
   * on any stream of the GPU. */
  ulpgate_status (*run)(void* context, const ulpgate_array* inputs, size_t input_count, ulpgate_array* output,
                        ulpgate_message* message);
  void* context;
  /* Asked after each call, and about 20 times a second between calls. May be null. */
  int (*should_stop)(void* context);
} ulpgate_array_function;

/* As ulpgate_measure. If it is stopped, the outcome is ULPGATE_NOTHING_RAN, and there is no report. */
ulpgate_result ulpgate_measure_arrays(const ulpgate_array_function* function, const char* options);

void ulpgate_free_result(ulpgate_result* result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
