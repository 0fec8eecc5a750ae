// Checks a type's packet traits: that they describe the packet, and that each flag they set is tested or
// exempt.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "harness/packet/element.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness::packet {

// A flag is covered by the cases PREFIX/type, all of them.
struct TestedFlag {
  std::string_view flag;
  std::vector<std::string_view> prefixes;
};

// A flag that may be set although no case tests it.
struct UntestedFlag {
  std::string_view flag;
  std::string_view why;
};

std::shared_ptr<const Procedure> coverage(const Element& element, std::vector<TestedFlag> tested_flags,
                                          std::vector<UntestedFlag> gaps);

}  // namespace ulpgate::harness::packet
