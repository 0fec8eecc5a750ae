// The case of a tensor operation, for a kernel that ulpgate calls.
#pragma once

#include "harness/operations/specification.hpp"

namespace ulpgate::harness::operations {

// Throws BadInput if the specification names a saved input that cannot be read.
Case case_of_operation(const std::string& id, const Specification& specification);

}  // namespace ulpgate::harness::operations
