// A call's arrays as .npy files: those that a user brings to `judge`, and those that a failure saves.
#pragma once

#include <filesystem>

#include "harness/operations/operation.hpp"

namespace ulpgate::harness::operations {

// Each throws BadInput, naming the file.

// One file for each operand, and then one for the output. The leading axes of a rowwise operation's x become
// one.
std::pair<Operands, Array> read_call(const Problem& problem, std::span<const std::string> paths);

// Writes the operands under their names, and the output as got.npy, in a folder of ulpgate's cache that is
// named after their contents.
std::filesystem::path save_call(const Problem& problem, const Operands& operands,
                                std::span<const double> output);
Operands read_saved_operands(const Problem& problem, const std::filesystem::path& folder);

}  // namespace ulpgate::harness::operations
