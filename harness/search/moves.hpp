// The places that a search tries.
#pragma once

#include <span>

#include "harness/compare/certify.hpp"
#include "harness/inputs/random.hpp"
#include "harness/search/best_by_binade.hpp"

namespace ulpgate::harness {

// The scale of a move is anything from `closest` representable values up to a binade that has been halved
// `halvings_of_reach` times, and each power of two between those is as likely.
struct Distances {
  Bits closest;
  int halvings_of_reach = 0;
};

// A place near one of the parents of the group whose turn it is.
Point near_a_parent(const Signature& signature, const Parents& parents, std::size_t turn, Distances distances,
                    Random& random);

// One of the fixed inputs, which cluster at the zeros, poles and ends of the range; or a place beside the
// edge of a binade, or anywhere in one of middling size.
Point anywhere(const Signature& signature, std::span<const JudgedOutput> fixed, Random& random);

}  // namespace ulpgate::harness
