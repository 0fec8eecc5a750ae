/* A caller in plain C, built with -ffast-math, so that it starts with subnormals flushed. */
#include <stdio.h>
#include <ulpgate_assertion.h>

static void ask(const char* function, uint64_t x, uint64_t got, double max_ulp) {
  const ulpgate_value argument = {"f64", x};
  const ulpgate_value result = {"f64", got};
  printf("%d", ulpgate_within_ulp(result, max_ulp, function, &argument, 1, NULL));
}

int main(void) {
  static volatile double smallest = 0x1p-1074;
  ask("sin", 1000, 1000, 0.5);
  ask("sin", 1000, 0, 1);
  ask("sqrt", 1, 0x1e60000000000000, 0);
  ask("sqrt", 1, 0, 1);
  ask("sqrt", 0, 0, -0x1p-1074);
  puts(smallest * 3 == 0 ? " flushing" : " not flushing");
  return 0;
}
