#include "suites/packet/flags.hpp"

namespace ulpgate::suites::packet {

std::vector<harness::packet::TestedFlag> tested_flags() {
  return {
      {"HasAdd", {"packet/eigen/padd"}},
      {"HasSub", {"packet/eigen/psub"}},
      {"HasMul", {"packet/eigen/pmul"}},
      {"HasDiv", {"packet/eigen/pdiv"}},
      {"HasNegate", {"packet/eigen/pnegate"}},
      {"HasConj", {"packet/eigen/pconj"}},
      {"HasAbs", {"packet/eigen/pabs"}},
      {"HasAbs2", {"packet/eigen/pmul"}},
      {"HasAbsDiff", {"packet/eigen/pabsdiff"}},
      {"HasSign", {"packet/eigen/psign"}},
      {"HasMin", {"packet/eigen/pmin"}},
      {"HasMax", {"packet/eigen/pmax"}},
      {"HasSetLinear", {"packet/eigen/plset"}},
      {"HasCmp", {"packet/eigen/pcmp_eq", "packet/eigen/pcmp_lt", "packet/eigen/pcmp_le"}},
      {"HasRound", {"packet/eigen/pround"}},
      {"HasFloor", {"packet/eigen/pfloor"}},
      {"HasCeil", {"packet/eigen/pceil"}},
      {"HasRint", {"packet/eigen/print"}},
      {"HasReciprocal", {"packet/eigen/preciprocal"}},
      {"HasSqrt", {"packet/eigen/psqrt"}},
      {"HasRsqrt", {"packet/eigen/prsqrt"}},
      {"HasCbrt", {"packet/eigen/pcbrt"}},
      {"HasExp", {"packet/eigen/pexp"}},
      {"HasExpm1", {"packet/eigen/pexpm1"}},
      {"HasLog", {"packet/eigen/plog"}},
      {"HasLog1p", {"packet/eigen/plog1p"}},
      {"HasLog10", {"packet/eigen/plog10"}},
      {"HasPow", {"packet/eigen/ppow"}},
      {"HasSin", {"packet/eigen/psin"}},
      {"HasCos", {"packet/eigen/pcos"}},
      {"HasTan", {"packet/eigen/ptan"}},
      {"HasASin", {"packet/eigen/pasin"}},
      {"HasACos", {"packet/eigen/pacos"}},
      {"HasATan", {"packet/eigen/patan"}},
      {"HasSinh", {"packet/eigen/psinh"}},
      {"HasCosh", {"packet/eigen/pcosh"}},
      {"HasTanh", {"packet/eigen/ptanh"}},
      {"HasASinh", {"packet/eigen/pasinh"}},
      {"HasACosh", {"packet/eigen/pacosh"}},
      {"HasATanh", {"packet/eigen/patanh"}},
      // The tensor expressions of these take the packet path.
      {"HasErf", {"special/eigen/erf"}},
      {"HasErfc", {"special/eigen/erfc"}},
      {"HasLGamma", {"special/eigen/lgamma"}},
      {"HasDiGamma", {"special/eigen/digamma"}},
      {"HasNdtri", {"special/eigen/ndtri"}},
      {"HasBessel", {"special/eigen/bessel_i0e", "special/eigen/bessel_i1e"}},
      {"HasZeta", {"special/eigen/zeta"}},
      {"HasPolygamma", {"special/eigen/polygamma"}},
      {"HasIGamma", {"special/eigen/igamma"}},
      {"HasIGammac", {"special/eigen/igammac"}},
      {"HasBetaInc", {"special/eigen/betainc"}},
      {"HasIGammaDerA", {"special/eigen/igamma_der_a"}},
      {"HasGammaSampleDerAlpha", {"special/eigen/gamma_sample_der_alpha"}},
  };
}

// A flag is reported as untested only where it has no case that runs.
std::vector<harness::packet::UntestedFlag> untested_flags() {
  return {
      {"HasShift", "set by default, but shifts are for integer packets"},
      {"HasBlend", "pblend is not tested, and Eigen has dropped it for pselect"},
      {"HasHalfPacket", "only the widest packet of a type is tested"},
  };
}

}  // namespace ulpgate::suites::packet
