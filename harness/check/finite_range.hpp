// Many real kernels are wrong only at infinite or NaN arguments, which their users may never pass.
#pragma once

#include "numbers/signature.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// If the result shows failures there and none elsewhere, its reason goes on to name --range=finite.
void offer_finite_range(const Signature& signature, reports::CaseResult& result);

}  // namespace ulpgate::harness
