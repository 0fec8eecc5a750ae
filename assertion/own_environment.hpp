// The references take the default floating-point environment and MPFR's default range for granted.
#pragma once

#include <mpfr.h>

#include <cfenv>

namespace ulpgate::assertion {

// While it lives, the thread has those. A caller may flush to zero, round upward, trap, or use MPFR itself.
class OwnEnvironment {
 public:
  OwnEnvironment() {
    std::fegetenv(&environment_);
    std::fesetenv(FE_DFL_ENV);
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
  }
  OwnEnvironment(const OwnEnvironment&) = delete;
  OwnEnvironment& operator=(const OwnEnvironment&) = delete;
  ~OwnEnvironment() {
    mpfr_flags_restore(flags_, MPFR_FLAGS_ALL);
    mpfr_set_emin(emin_);
    mpfr_set_emax(emax_);
    std::fesetenv(&environment_);
  }

 private:
  std::fenv_t environment_{};
  mpfr_exp_t emin_ = mpfr_get_emin();
  mpfr_exp_t emax_ = mpfr_get_emax();
  mpfr_flags_t flags_ = mpfr_flags_save();
};

}  // namespace ulpgate::assertion
