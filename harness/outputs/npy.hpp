// Rows from one .npy file for each argument and one for the result, or from one that has them all as columns;
// and such files, to write.
#pragma once

#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/outputs/conversion_result.hpp"
#include "harness/outputs/rows.hpp"

namespace ulpgate::harness {

// Throws BadInput, naming the file.
std::ifstream open_for_reading(const std::string& path);
// The same, but the path may also name an array in an .npz archive.
std::unique_ptr<std::istream> open_array(const std::string& path);

struct NpyFile {
  std::istream& stream;  // must outlast the rows
  std::string name;      // for messages
};

// Rows come in C order, however each array is stored. Throws BadInput.
std::unique_ptr<Rows> npy_rows(const Signature& signature, const std::vector<NpyFile>& files,
                               const ConversionResult& conversion = {}, PartCounts parts = {});

struct NpyArray {
  std::vector<std::uint64_t> shape;
  std::vector<Bits> elements;  // in C order
};

// Throws BadInput, naming the file; also if it has more than `most_elements`.
NpyArray read_npy_array(const std::string& path, Type type, std::uint64_t most_elements);

// A type that NumPy lacks is written as unsigned integers. With no shape, the array is flat.
std::string npy_bytes(Type type, std::span<const Bits> values, const std::vector<std::uint64_t>& shape = {});
// A flat array, from each number's real and imaginary part in turn.
std::string complex_npy_bytes(Type part, std::span<const Bits> parts);

}  // namespace ulpgate::harness
