/* Measures a function through libulpgate. docs/api.md explains it. */
#include <math.h>
#include <stdio.h>
#include <ulpgate.h>

static ulpgate_status my_rsqrt(void* context, const ulpgate_view* inputs, size_t input_count,
                               ulpgate_output* output, ulpgate_message* message) {
  const float* x = inputs[0].data;
  float* y = output->view.data;
  (void)context, (void)input_count, (void)message;
  for (int64_t i = 0; i < inputs[0].shape[0]; ++i) y[i] = 1 / sqrtf(x[i]);
  return ULPGATE_OK;
}

int main(void) {
  const ulpgate_function function = {.run = my_rsqrt};
  ulpgate_result result = ulpgate_measure(
      &function, "{\"truth\": \"rsqrt\", \"type\": \"f32\", \"range\": \"1:4\", \"max_ulp\": 1.5}");
  fputs(result.text, stdout);
  ulpgate_free_result(&result);
  return result.outcome;
}
