// The state of a thread that changes the results of arithmetic: its floating-point environment, and MPFR's
// range of exponents. A caller may flush to zero, round upward, trap, or use MPFR itself, while the
// references take the defaults for granted.
#pragma once

#include <mpfr.h>

#include <cfenv>

namespace ulpgate::api {

// Puts that state back as it was, when it goes out of scope.
class SavedEnvironment {
 public:
  SavedEnvironment() { std::fegetenv(&environment_); }
  SavedEnvironment(const SavedEnvironment&) = delete;
  SavedEnvironment& operator=(const SavedEnvironment&) = delete;
  ~SavedEnvironment() {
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

inline void use_default_environment() {
  std::fesetenv(FE_DFL_ENV);
  mpfr_set_emin(MPFR_EMIN_DEFAULT);
  mpfr_set_emax(MPFR_EMAX_DEFAULT);
}

}  // namespace ulpgate::api
