// `ulpgate build --library` calls functions with integer and several results by their C types.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using UnusualSignatures = Program;

TEST_F(UnusualSignatures, AreCalledAsCDeclaresThemAndEachResultIsJudged) {
  // The f32 functions pass the call on to glibc's f64 ones. Three of them spoil one result.
  write("mine.c", R"(#define _GNU_SOURCE
      #include <limits.h>
      #include <math.h>
      int ilogbf(float x) { return x == 0 ? -INT_MAX : x != x ? INT_MAX : ilogb(x); }
      long lrintf(float x) { return lrint(x); }
      long long llroundf(float x) { return llrint(x); }
      float scalblnf(float x, long n) { return scalbln(x, n); }
      float modff(float x, float* whole) { double wide; x = modf(x, &wide); *whole = wide; return x; }
      float frexpf(float x, int* exponent) { int e; x = frexp(x, &e); if (x != 0) *exponent = e; return x; }
      float remquof(float x, float y, int* low) { x = remquo(x, y, low); *low += 8 * (*low % 2); return x; }
      void sincosf(float x, float* s, float* c) { *s = sin(x); *c = 1; })");
  last = shell(
      "cc -shared -fPIC -fno-builtin mine.c -lm -o libmine.so && "
      "ulpgate build --platform host --library libmine.so --out mine");
  ASSERT_EQ(last.status, 0) << last.err;
  const nlohmann::json report = report_of("'elementwise/libm/*' --backend ./mine", 1);
  std::map<std::string, std::string> statuses;
  for (const nlohmann::json& each : report["cases"]) {
    const std::string id = each["id"];
    if (each["status"] != "unsupported") statuses[id.substr(id.find("/libm/") + 6)] = each["status"];
  }
  EXPECT_EQ(statuses, (std::map<std::string, std::string>{{"ilogb/f32", "pass"},
                                                          {"lrint/f32", "pass"},
                                                          {"llround/f32", "fail"},
                                                          {"scalbln/f32", "pass"},
                                                          {"modf/f32/fraction", "pass"},
                                                          {"modf/f32/integral", "pass"},
                                                          {"frexp/f32/fraction", "pass"},
                                                          {"frexp/f32/exponent", "fail"},
                                                          {"remquo/f32/remainder", "pass"},
                                                          {"remquo/f32/quotient", "pass"},
                                                          {"sincos/f32/sin", "measured"},
                                                          {"sincos/f32/cos", "fail"}}));
}

}  // namespace
}  // namespace ulpgate::tests
