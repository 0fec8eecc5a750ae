#include "suites/selftest/faults.hpp"

#include <algorithm>

#include "text/matching.hpp"

namespace ulpgate::suites {
namespace {

// Each diagnosis says what follows from the fault, and has a star for what depends on the sample.
std::vector<Fault> all_faults() {
  const std::string isnan = "elementwise/eigen/isnan/f32";
  const std::string mul = "elementwise/libm/mul/f32";
  const std::string erf = "special/libm/erf/f32";
  const std::string sum = "reduction/eigen/sum/f32/col/inner";
  const std::string max = "reduction/eigen/max_nan/f32/col/inner";
  const std::string square = "contraction/eigen/contract/f32/col/23x23";
  const std::string filter = "convolution/eigen/convolve/f32/col/74x9x11x7_k4";
  const std::string images = "convolution/dnn/forward/f32/gemm/";
  // The vendors promise different things for erf.
  constexpr double erf_steps = 2;
  return {
      {"swapped_lanes", "packet/eigen/preverse/f32", {"fail (bits): * in lanes 1 2"}},
      {"partial_mask",
       "packet/eigen/pcmp_lt/f32",
       {"fail (bits): * as bits:0xffff0000 for bits:0xffffffff in *"}},
      {"lost_payload", "packet/eigen/pload/f32", {"fail (bits): * as *nan for bits:* in *"}},
      {"address_rounded", "packet/eigen/ploadu/f32", {"fail (bits): * in lanes 0 1 2 3"}},
      {"short_store", "packet/eigen/pstore/f32", {"fail (unwritten): * in lane 3"}},
      {"long_store", "packet/eigen/pstoreu_partial/f32", {"fail (overrun): *"}},
      {"gaps_filled", "packet/eigen/pscatter/f32", {"fail (overrun): *"}},
      {"one_lane_loses_sign", "packet/eigen/pfloor/f32", {"fail (zero_sign): 1 of * at (-0x0p+0)"}},
      {"untested_flags", "packet/eigen/coverage/f32", {"fail: HasTan is set, *; HasNovelty is set, *"}},
      {"wrong_size", "packet/eigen/coverage/f64", {"fail: size is 4 *, for a packet of 16 bytes"}},

      {"first_input", isnan, {"fail (1 step): 1 of 4294967296 at (0x0p+0)"}, Trait::swept},
      {"last_input", isnan, {"fail (1 step): 1 of 4294967296 at (bits:0xffffffff)"}, Trait::swept},
      {"chunk_edge", isnan, {"fail (1 step): 1 of 4294967296 at (0x1.fffffep+77)"}, Trait::swept},
      {"wrong_screen",
       isnan,
       {"error: the screen failed its audit: at (inf) it gives 0x1p+0 *"},
       Trait::wrong_screen},
      {"nan_for_a_number", mul, {"fail (nan): 1 of * at (0x1.4p+1, 0x1.8p+1)"}},
      {"sign_of_zero", mul, {"fail (zero_sign): 1 of * at (-0x0p+0, 0x1p+0)"}},
      {"flushed_subnormals", mul, {"fail (8388607 steps): *"}},
      {"saturation", mul, {"fail (infinity, 1 step): *"}},
      {"f64_in_f32", "elementwise/libm/mul/f64", {"fail (over 2^29 steps): *"}},
      {"never_written", mul, {"fail (unwritten): all *"}},
      {"last_unwritten", mul, {"fail (unwritten): 1 of * at (bits:0xffffffff, bits:0xffffffff)"}},
      {"overrun", mul, {"fail (overrun): 1 element* outside *"}},
      {"launch_failure", mul, {"error: the backend answered: *[Ii]nvalid*"}, Trait::fatal},
      {"crash", mul, {"error: the worker crashed: Abort*"}, Trait::fatal},
      // On the host, under CUDA, under compute-sanitizer, under HIP, whose runtime aborts, and emulated.
      {"device_fault",
       mul,
       {"error: the worker crashed: Segmentation fault", "error: the backend answered: *[Ii]llegal*",
        "error: the backend answered: unspecified launch failure", "error: the worker crashed: Abort*",
        "error: the emulator stopped: a stray address*"},
       Trait::fatal},

      {"one_step_too_many", erf, {"fail (3 steps): 1 of * at (0x1p+0)"}, Trait::none, erf_steps},
      {"short_series", erf, {"fail (* steps): * at (*0x1*p+[12])"}, Trait::none, erf_steps},
      {"above_one", erf, {"fail (range): 1 of * at (0x1p+24)"}, Trait::none, erf_steps},
      {"nan_at_infinity", erf, {"fail (nan): 2 of * at (inf)"}, Trait::none, erf_steps},

      {"dropped_term", sum, {"fail (bits*): *, exact check"}},
      {"dropped_tail", sum, {"fail (bits*): *, exact check"}},
      {"doubled_term", sum, {"fail (bits*): *, exact check"}},
      {"bf16_sums", sum, {"fail (*): *; accumulates in 8 bits"}},
      {"reads_past_the_end", sum, {"fail (nan): * at (0), exact check"}},
      {"past_the_end", sum, {"fail (overrun): *"}},
      {"lost_nan", max, {"fail (nan): *, exact check"}},
      {"max_from_zero", max, {"fail (bits, infinity): *, exact check"}},
      {"shuffled", "reduction/cub/sum/f32/warp", {"fail: the same call gave other bits, *"}},

      {"transposed_operand", square, {"fail (bits*): *, exact check"}},
      {"swapped_axes", square, {"fail (bits*): * at (1, 0), exact check"}},
      {"last_row", square, {"fail (unwritten): * at (22, 0), exact check"}},
      {"last_tile", square, {"fail (unwritten): * at (16, 16), exact check"}},
      {"tf32", square, {"fail (*): *; inputs rounded to 11 bits (TF32)"}},
      {"bf16_blocks", "contraction/eigen/contract/f32/row/long", {"fail (*): *; accumulates in 8 bits"}},

      {"flipped_filter", filter, {"fail (bits*): *, exact check"}},
      {"truncating", filter, {"fail (over its bound): *, bounded check"}},
      {"padding_at_one_end", images + "nchw/padded", {"fail (bits*): * at (0, 0, 0, 0), exact check"}},
      {"dilation_ignored", images + "nhwc/dilated", {"fail (bits*): *, exact check"}},
  };
}

}  // namespace

std::vector<Fault> select_faults(const std::vector<std::string>& globs) {
  std::vector<Fault> faults = all_faults();
  std::vector<std::string> names(faults.size());
  std::ranges::transform(faults, names.begin(), &Fault::id);
  require_matches("kind of fault", globs, names);
  std::erase_if(faults, [&](const Fault& each) { return !globs.empty() && !matches_any(globs, each.id()); });
  return faults;
}

}  // namespace ulpgate::suites
