// Four doubles that run scalar code together, branches and all.
//
// Neighbouring inputs nearly always take the same branch. So a comparison answers for the first lane and
// notes whether the others disagreed; the caller then evaluates those four inputs one at a time.
#pragma once

#include <immintrin.h>

// NOLINTBEGIN(portability-simd-intrinsics): other processors use plain doubles.
namespace ulpgate::screen {

class Lanes {
 public:
  static constexpr int count = 4;
  static inline thread_local bool diverged __attribute__((tls_model("initial-exec"))) = false;

  Lanes(double each) : values_(_mm256_set1_pd(each)) {}  // NOLINT(google-explicit-constructor)
  Lanes(__m256d values) : values_(values) {}             // NOLINT(google-explicit-constructor)
  static Lanes load(const double* from) { return _mm256_loadu_pd(from); }
  void store(double* to) const { _mm256_storeu_pd(to, values_); }
  __m256d values() const { return values_; }

  friend Lanes operator+(Lanes a, Lanes b) { return a.values_ + b.values_; }
  friend Lanes operator-(Lanes a, Lanes b) { return a.values_ - b.values_; }
  friend Lanes operator*(Lanes a, Lanes b) { return a.values_ * b.values_; }
  friend Lanes operator/(Lanes a, Lanes b) { return a.values_ / b.values_; }
  friend Lanes operator-(Lanes a) { return -a.values_; }

  friend bool operator<(Lanes a, Lanes b) { return vote(_mm256_cmp_pd(a.values_, b.values_, _CMP_LT_OQ)); }
  friend bool operator<=(Lanes a, Lanes b) { return vote(_mm256_cmp_pd(a.values_, b.values_, _CMP_LE_OQ)); }
  friend bool operator==(Lanes a, Lanes b) { return vote(_mm256_cmp_pd(a.values_, b.values_, _CMP_EQ_OQ)); }
  friend bool operator>(Lanes a, Lanes b) { return b < a; }
  friend bool operator>=(Lanes a, Lanes b) { return b <= a; }

 private:
  static bool vote(__m256d answers) {
    const int votes = _mm256_movemask_pd(answers);
    if (votes == 0) return false;
    if (votes != (1 << count) - 1) diverged = true;
    return (votes & 1) != 0;
  }

  __m256d values_;
};

namespace f64 {
inline Lanes abs(Lanes x) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), x.values()); }
inline Lanes copysign(Lanes x, Lanes sign) {
  return _mm256_or_pd(abs(x).values(), _mm256_and_pd(_mm256_set1_pd(-0.0), sign.values()));
}
inline Lanes fma(Lanes x, Lanes y, Lanes z) { return _mm256_fmadd_pd(x.values(), y.values(), z.values()); }
inline Lanes made_odd(Lanes x) {
  return _mm256_or_pd(x.values(), _mm256_castsi256_pd(_mm256_set1_epi64x(1)));
}
// The power of two at or below the size of a normal number.
inline Lanes leading_bit(Lanes x) { return _mm256_and_pd(x.values(), _mm256_set1_pd(__builtin_huge_val())); }
// Not for NaN.
inline Lanes fmin(Lanes x, Lanes y) { return _mm256_min_pd(x.values(), y.values()); }
inline Lanes fmax(Lanes x, Lanes y) { return _mm256_max_pd(x.values(), y.values()); }
inline Lanes sqrt(Lanes x) { return _mm256_sqrt_pd(x.values()); }
inline Lanes rint(Lanes x) { return _mm256_round_pd(x.values(), _MM_FROUND_TO_NEAREST_INT); }
inline Lanes floor(Lanes x) { return _mm256_round_pd(x.values(), _MM_FROUND_TO_NEG_INF); }
inline Lanes ceil(Lanes x) { return _mm256_round_pd(x.values(), _MM_FROUND_TO_POS_INF); }
inline Lanes trunc(Lanes x) { return _mm256_round_pd(x.values(), _MM_FROUND_TO_ZERO); }
}  // namespace f64

}  // namespace ulpgate::screen
// NOLINTEND(portability-simd-intrinsics)
