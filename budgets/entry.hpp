// One entry of a budget file. docs/budgets.md gives the format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <array>
#include <cstdint>
#include <string_view>
#include "numbers/limit.hpp"
#include "numbers/signature.hpp"

namespace ulpgate::budgets {

// A closed interval for one argument, or for its magnitude.
struct Range {
  int argument = 0;
  bool of_magnitude = false;
  double low = 0;
  double high = 0;

  std::string key() const;
  // A NaN is only in the range from NaN to NaN.
  bool contains(double value) const;
  bool operator==(const Range&) const = default;
};

// Versions `from` and later, `before` another. Either may be empty.
struct Versions {
  std::string from;
  std::string before;
};

// Of outputs that were made elsewhere.
constexpr const char* platform_of_files = "file";

// What an entry can ask about a backend.
struct Toolchain {
  std::string platform;
  std::string compiler;
  std::map<std::string, std::string> libraries;
  std::string flags{};
};

enum class Transform : std::uint8_t { none, fft, winograd };
constexpr std::array<std::string_view, 3> transform_names{"none", "fft", "winograd"};

// How a sum of many terms is declared to be computed. Its bound is derived from this; see docs/bounds.md.
struct Arithmetic {
  int accumulator_bits = 0;
  int input_bits = 0;  // 0 for all that the type has
  bool truncating = false;
  Transform transform = Transform::none;
  bool repeatable = false;
  int intermediate_bits = 0;  // of an operation's steps that are not sums; 0 for the accumulator's

  bool is_declared() const { return accumulator_bits != 0; }
  int bits_of_intermediates() const {
    return intermediate_bits != 0 && intermediate_bits < accumulator_bits ? intermediate_bits
                                                                          : accumulator_bits;
  }
};

// Where a limit comes from.
enum class Basis : std::uint8_t {
  promised,  // by a vendor, a standard or an error analysis
  user,
  observed,  // in runs of one version of a library
  floor,
  none,  // the entry only allows flushing, and does not say that its inputs need no limit
};
constexpr std::array<std::string_view, 5> basis_names{"promised", "user", "observed", "floor", "none"};

// Half of a format's digits are right.
constexpr double floor_in_ulps(Format format) { return 1 << ((format.precision + 1) / 2); }

// Who wrote an entry, and where.
enum class Author : std::uint8_t { shipped, budget_file, flags_or_check };

struct Entry {
  std::vector<std::string> cases;
  std::vector<std::string> platforms;
  std::string compiler;
  std::string flags;
  std::map<std::string, Versions> libraries;
  std::vector<Range> ranges;

  // In place of a limit: the suite and library, as "elementwise/libm", whose function the cases only call.
  std::string forwards_to;
  Limit limit;
  Basis basis = Basis::promised;
  Arithmetic arithmetic;
  std::string known_failure;        // its reason; the limit is then its ceiling
  std::optional<double> max_share;  // of the fixed inputs in its range, that a known failure may excuse
  std::string source;
  std::string origin;  // the file and the place in it, for messages
  Author author = Author::shipped;

  bool is_known_failure() const { return !known_failure.empty(); }
  // Whether a vendor or the user has said what holds here, if only that nothing does.
  bool is_a_promise() const { return basis <= Basis::user; }
  bool stands_in_for_a_promise() const { return basis == Basis::observed || basis == Basis::floor; }
  bool is_bounded() const { return limit.is_bounded() || arithmetic.is_declared(); }
  bool applies_to(const Toolchain& toolchain) const;
  bool contains(const Signature& signature, const Point& point) const;
};

// The digits and points of a version as a library gives it, in the form that `Versions` takes.
std::string plain_version(const std::string& version);

// "2 steps", "1.5 ulp or 1e-07 abs", "no bound".
std::string describe(const Limit& limit);
// The same with a tensor's arithmetic, and what is no promise: "24-bit sums", "4 ulp, observed".
std::string describe_terms(const Entry& entry);
// "|x| in [8, inf]"; empty for no ranges.
std::string describe(const std::vector<Range>& ranges);

}  // namespace ulpgate::budgets
