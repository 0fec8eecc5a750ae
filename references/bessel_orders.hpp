// Bessel's functions of the first and second kind, of any integer order.
#pragma once

#include "references/big.hpp"

namespace ulpgate::references {

// NaN if n is no int, which only a formula can ask for. The work grows with |n|, so past 1,024 they are
// undecided.
Truth jn(double n, double x);
Truth yn(double n, double x);

}  // namespace ulpgate::references
