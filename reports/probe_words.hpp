// What a backend's arithmetic probes found, in words: for one report, and for a change between two.
#pragma once

#include <array>

namespace ulpgate::reports {

struct ProbeWords {
  const char* key;
  const char* name;
  const char* if_found;
  const char* if_not;
  const char* if_gained;
  const char* if_lost;
};
constexpr std::array<ProbeWords, 4> probe_words{{
    {"flush_to_zero", "subnormals", "flushed to zero", "kept", "subnormals are now flushed to zero",
     "subnormals are no longer flushed to zero"},
    {"fused_multiply_add", "multiply-add", "fused", "not fused", "a*b+c is now fused",
     "a*b+c is no longer fused"},
    {"approximate_division", "division", "approximate", "exact", "division is now approximate",
     "division is now exact"},
    {"approximate_sqrt", "sqrt", "approximate", "exact", "sqrt is now approximate", "sqrt is now exact"},
}};

}  // namespace ulpgate::reports
