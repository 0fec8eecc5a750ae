// Rows from a text file whose columns are the arguments and then the result. docs/judge.md gives the rules.
#pragma once

#include <istream>
#include <memory>
#include <string>

#include "harness/outputs/conversion_result.hpp"
#include "harness/outputs/rows.hpp"

namespace ulpgate::harness {

// The stream must outlast the rows. `name` is for messages.
std::unique_ptr<Rows> csv_rows(const Signature& signature, std::istream& stream, const std::string& name,
                               const ConversionResult& conversion = {}, PartCounts parts = {});

}  // namespace ulpgate::harness
