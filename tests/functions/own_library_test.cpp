// `ulpgate build --library` calls functions with integer and several results by their C types.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

class UnusualSignatures : public Program {
 protected:
  // Builds mine.c as a library and runs it. The keys are the ends of the ids of the cases that it has.
  std::map<std::string, std::string> statuses_of_library(int exit_status) {
    last = shell(
        "cc -shared -fPIC -fno-builtin mine.c -lm -o libmine.so && "
        "ulpgate build --platform host --library libmine.so --out mine");
    EXPECT_EQ(last.status, 0) << last.err;
    const nlohmann::json report = report_of("'elementwise/libm/*' --backend ./mine", exit_status);
    std::map<std::string, std::string> statuses;
    for (const nlohmann::json& each : report["cases"]) {
      const std::string id = each["id"];
      if (each["status"] != "unsupported") statuses[id.substr(id.find("/libm/") + 6)] = each["status"];
    }
    return statuses;
  }
};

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
  EXPECT_EQ(statuses_of_library(1), (std::map<std::string, std::string>{{"ilogb/f32", "pass"},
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

// One library serves for both, since building it takes longer than running it.
TEST_F(UnusualSignatures, OfC23AreRightInF32AndHaveTheirUsualFaultsInF64) {
  write("mine.c", R"(#define _GNU_SOURCE
      #include <limits.h>
      #include <math.h>
      long llogbf(float x) { return x == 0 ? -LONG_MAX : x != x || isinf(x) ? LONG_MAX : ilogb(x); }
      float pownf(float x, long long n) { return pow(x, n); }
      float powrf(float x, float y) { return exp(y * log(x)); }
      float compoundnf(float x, long long n) { return x < -1 ? NAN : n == 0 ? 1 : exp(n * log1p(x)); }
      float rootnf(float x, long long n) {
        if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
        return copysign(pow(fabs(x), 1.0 / n), n % 2 ? x : 1);
      }
      float tanpif(float x) {
        double f = remainder(x, 1);
        if (f == 0) return fmod(x, 2) == 0 ? f : -f;
        return fabs(f) == 0.5 ? f * INFINITY : tan(M_PI * f);
      }
      float atan2pif(float y, float x) { return atan2(y, x) / M_PI; }
      float exp2m1f(float x) { return expm1(x * M_LN2); }

      long llogb(double x) { return ilogb(x); }
      double pown(double x, long long n) { return pow(x, (float)n); }
      double powr(double x, double y) { return pow(x, y); }
      double compoundn(double x, long long n) { return x < -1 ? NAN : pow(1 + x, n); }
      double rootn(double x, long long n) { return pow(x, 1.0 / n); }
      double tanpi(double x) { return tan(M_PI * x); }
      double atan2pi(double y, double x) { return atan(y / x) / M_PI; }
      double exp2m1(double x) { return exp2(x) - 1; })");
  std::map<std::string, std::string> expected;
  for (const std::string name :
       {"llogb", "pown", "powr", "compoundn", "rootn", "tanpi", "atan2pi", "exp2m1"}) {
    expected[name + "/f32"] = name == "llogb" ? "pass" : "measured";
    expected[name + "/f64"] = "fail";
  }
  EXPECT_EQ(statuses_of_library(1), expected);
}

}  // namespace
}  // namespace ulpgate::tests
