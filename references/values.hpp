// Values of the tested types as text, both ways.
#pragma once

#include <string>
#include <vector>

#include "numbers/exact.hpp"
#include "numbers/signature.hpp"

namespace ulpgate {

// Decimal or hexadecimal (rounded once), inf or nan, with or without a sign; or bits:0x... for an encoding.
// Throws BadInput.
Bits parse_value(Type type, const std::string& text);
Point parse_point(const Signature& signature, const std::vector<std::string>& texts);

// A hex float, inf or nan; an integer in decimal.
std::string value_text(Type type, Bits bits);
std::string hex_text(double value);
// "0x1.8p+0 (1.5)", for a real type.
std::string with_decimal(Type type, Bits bits);

// What `parse_value` reads back to the same bits, payload and all.
std::string argument_text(Type type, Bits bits);

// Thirty digits, or a bound where the value is far outside every format.
std::string decimal_text(const Exact& exact);

}  // namespace ulpgate
