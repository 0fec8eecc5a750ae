#include "my_math.hpp"

#include <ulpgate_gtest.hpp>

#include <limits>

TEST(MyRsqrt, IsWithinItsBound) {
  for (const float x : {0.1F, 1.5F, 6.0F, 7.0F, 1e-40F, 3e38F}) {
    EXPECT_TRUE(ulpgate::within_ulp(my_rsqrt(x), 0.501, "rsqrt", x));
  }
}

TEST(MyRsqrt, IsExactAtSpecialValues) {
  for (const float x : {0.0F, -0.0F, -1.0F, std::numeric_limits<float>::infinity()}) {
    EXPECT_TRUE(ulpgate::within_ulp(my_rsqrt(x), 0, "rsqrt", x));
  }
}

TEST(MyRsqrt, ServesInAFormula) {
  const float x = 3;
  EXPECT_TRUE(ulpgate::within_ulp(x * my_rsqrt(x * x + 1), 1.5, "x / sqrt(x*x + 1)", x));
}
