// Rows from one .npy file for each argument and one for the result; and such files, to write.
#pragma once

#include <istream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/outputs/conversion_result.hpp"
#include "harness/outputs/rows.hpp"

namespace ulpgate::harness {

struct NpyFile {
  std::istream& stream;  // must outlast the rows
  std::string name;      // for messages
};

// Rows come in C order, however each array is stored. Throws BadInput.
std::unique_ptr<Rows> npy_rows(const Signature& signature, const std::vector<NpyFile>& files,
                               const ConversionResult& conversion = {});

// A type that NumPy lacks is written as unsigned integers.
std::string npy_bytes(Type type, std::span<const Bits> values);

}  // namespace ulpgate::harness
