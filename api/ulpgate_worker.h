/* How Python becomes a worker of the ulpgate program. It is not installed, and may change in any release. */
#ifndef ULPGATE_WORKER_H
#define ULPGATE_WORKER_H

#include "ulpgate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Answers the program's orders until it has no more. `backends` is a JSON list. Each item has a "platform",
 * "facts" and the ids of its "cases"; or else it says why it is "unavailable". `functions` has one for each
 * of those cases, in order. The result has no report, and is ULPGATE_GREEN unless the worker itself failed.
 */
ulpgate_result ulpgate_serve(const ulpgate_array_function* functions, const char* backends);

#ifdef __cplusplus
}
#endif

#endif
