/* The C interface between ulpgate and anything that runs on a device. docs/backends.md is its manual.
 *
 * A module is a shared library that exports one symbol, ulpgate_module_entry. It only evaluates: it holds no
 * tolerance, no reference and no verdict.
 *
 * Within an ABI version, enumerators are only added, and no structure changes. */
#ifndef ULPGATE_ABI_H
#define ULPGATE_ABI_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ULPGATE_ABI_VERSION = 1, ULPGATE_MAX_RANK = 8, ULPGATE_MESSAGE_SIZE = 512 };

typedef int32_t ulpgate_status;
enum { ULPGATE_OK = 0, ULPGATE_UNSUPPORTED = 1, ULPGATE_OUT_OF_MEMORY = 2, ULPGATE_FAULT = 3 };

typedef int32_t ulpgate_type;
enum {
  ULPGATE_F16 = 0,
  ULPGATE_BF16 = 1,
  ULPGATE_F32 = 2,
  ULPGATE_F64 = 3,
  ULPGATE_I32 = 4,
  ULPGATE_I8 = 5,
  ULPGATE_I16 = 6,
  ULPGATE_I64 = 7,
  ULPGATE_U8 = 8,
  ULPGATE_U16 = 9,
  ULPGATE_U32 = 10,
  ULPGATE_U64 = 11,
  ULPGATE_BOOL = 12,
  ULPGATE_C64 = 13,
  ULPGATE_C128 = 14,
  ULPGATE_E4M3 = 15,
  ULPGATE_E5M2 = 16,
  ULPGATE_E4M3FNUZ = 17,
  ULPGATE_E5M2FNUZ = 18,
  /* An element of these three takes a byte, and lies in its low bits. */
  ULPGATE_E2M3 = 19,
  ULPGATE_E3M2 = 20,
  ULPGATE_E2M1 = 21,
  ULPGATE_E8M0 = 22
};

/* Whoever answers with a status other than ULPGATE_OK says why here, in one NUL-terminated line. */
typedef struct ulpgate_message {
  char text[ULPGATE_MESSAGE_SIZE];
} ulpgate_message;

/* Device memory. A pointwise array has rank 1, packets are [n, lanes], and a tensor's layout is its strides.
 * `data` is aligned to one element and need be no more. */
typedef struct ulpgate_view {
  void* data;
  ulpgate_type type;
  int32_t rank;
  int64_t shape[ULPGATE_MAX_RANK];
  int64_t strides[ULPGATE_MAX_RANK]; /* in elements */
} ulpgate_view;

/* A named array in host memory: axes, padding, an algorithm, a scalar. Text is ULPGATE_U8. */
typedef struct ulpgate_attribute {
  const char* name;
  ulpgate_type type;
  int64_t count;
  const void* values;
} ulpgate_attribute;

typedef struct ulpgate_call {
  const ulpgate_view* inputs;
  size_t input_count;
  const ulpgate_view* outputs;
  size_t output_count;
  const ulpgate_attribute* attributes;
  size_t attribute_count;
} ulpgate_call;

/* `run` returns when its outputs are complete. Several threads may be in a module's kernels at once, on
 * separate buffers; but only one in all its reductions, contractions and convolutions. */
typedef struct ulpgate_kernel {
  const char* name; /* the id of the case that it evaluates */
  ulpgate_status (*run)(const ulpgate_call* call, ulpgate_message* message);
} ulpgate_kernel;

/* Keys: "compiler", "flags", "architecture", "device", "driver", and "library.NAME" for a version.
 * A platform module may give the device's "memory" in bytes, its "lanes" (threads that run in step), its
 * "speed" (f64 results of exp a second, roughly), and an NVIDIA GPU's "capability" (90 for sm_90). */
typedef struct ulpgate_fact {
  const char* key;
  const char* value;
} ulpgate_fact;

typedef struct ulpgate_device {
  int32_t streams;     /* how many threads keep the device busy; 0 for one a core */
  int64_t span_length; /* how many elements a call should hold */
  ulpgate_status (*allocate)(size_t bytes, void** data, ulpgate_message* message);
  void (*release)(void* data);
  ulpgate_status (*upload)(void* device, const void* host, size_t bytes, ulpgate_message* message);
  ulpgate_status (*download)(void* host, const void* device, size_t bytes, ulpgate_message* message);
} ulpgate_device;

typedef struct ulpgate_module {
  uint32_t abi_version; /* first in every version */
  const char* platform; /* "host", "cuda" or "hip" */
  /* Called once, before any field below is read. May be null. Answers ULPGATE_UNSUPPORTED where the machine
   * has no such device, and ULPGATE_FAULT where it has one that this module cannot use. */
  ulpgate_status (*open)(ulpgate_message* message);
  const ulpgate_fact* facts;
  size_t fact_count;
  const ulpgate_kernel* kernels;
  size_t kernel_count;
  const ulpgate_device* device; /* null except in the platform module */
} ulpgate_module;

__attribute__((visibility("default"))) const ulpgate_module* ulpgate_module_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
