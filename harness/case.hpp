// What the harness needs to know of a case, and of how hard to try it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "budgets/entry.hpp"
#include "references/functions.hpp"

namespace ulpgate::harness {

enum class Effort : std::uint8_t { quick, full };
constexpr std::array<std::string_view, 2> effort_names{"quick", "full"};

using references::Domain;

// Which screens may sweep a case: the function's own, or else also the one for formulas.
enum class Screening : std::uint8_t { none, own, any };

// A stored report can be compared only on the inputs that it had. So a release that changes the fixed inputs
// raises this number, and makes the change only for a case whose `input_edition` is at least the new one.
// Edition 2 added arguments that are nearly equal, or multiples of each other.
constexpr int latest_input_edition = 2;

struct Case;
class Procedure;

// Replaces the usual inputs, for a function that is hard in places of its own or whose truth is slow.
using Sampler = std::vector<Point> (*)(const Case&, Effort, std::uint64_t seed);

// How hard full effort looks for the worst inputs, where it cannot try them all.
enum class Searching : std::uint8_t { none, brief, thorough };

struct Stopped : std::runtime_error {
  Stopped() : std::runtime_error("it was stopped") {}
};

struct Case {
  std::string id;
  const references::Function* function = nullptr;  // a case with a procedure of its own may have none
  Signature signature{};
  Rounding rounding = Rounding::nearest;
  Domain domain{};
  Sampler sampler = nullptr;
  std::shared_ptr<const Procedure> procedure{};  // none for a plain pointwise case
  // Cases that put the same inputs through different paths share the id that keys those inputs, or a kernel.
  std::string inputs_id = id;
  std::string kernel = id;
  // The library has a path for whole packets, and this case keeps every input on it.
  bool whole_packets = false;
  std::string
      other_path{};     // a kernel that takes another path, and whose outputs are compared with this case's
  bool tensor = false;  // a reduction, contraction or convolution
  std::string_view
      if_absent{};  // why a backend may lack the kernel, where there is more to say than that it does
  std::vector<budgets::Range> ranges{};  // of a user's case: one for an argument at most
  Searching search = Searching::thorough;
  bool (*off_limits)(const Signature&, const Point&) = nullptr;  // to a search
  Screening screening = Screening::own;
  int input_edition = latest_input_edition;
  // Of a tensor operation, which always has a limit: its arithmetic, unless a budget declares another.
  std::optional<budgets::Entry> own_limit{};
  // A case that runs in a caller's process has no worker to kill. So the slow work asks this at each input.
  std::stop_token stop{};

  void throw_if_stopped() const {
    if (stop.stop_requested()) throw Stopped();
  }

  // Other inputs are not to be tried, and are never judged.
  bool admits(const Point& point) const {
    return std::ranges::all_of(ranges, [&](const budgets::Range& range) {
      const double value = decode(signature.arguments[range.argument], point[range.argument]);
      return range.low <= value && value <= range.high;
    });
  }
  bool may_try(const Point& point) const {
    return admits(point) && (off_limits == nullptr || !off_limits(signature, point));
  }

  Task task(Rule rule) const {
    // Where nothing is promised, a known failure with a ceiling is about results that have no correct digit.
    if (!rule.promise.is_bounded() && rule.ceiling.is_bounded()) {
      rule.promise.max_ulp = power_of_two(format_of(signature.result).precision - 1);
    }
    // Under `bit_exact` this would admit any number at all. It is for packets' bit rules and for fills.
    for (Limit* limit : {&rule.promise, &rule.ceiling})
      limit->allowed_mismatches &= ~(1U << static_cast<int>(Mismatch::bits));
    return {signature, rounding, function->conventions, rule};
  }
  std::optional<Exact> truth_at(const Point& point) const {
    throw_if_stopped();
    return references::truth_at(*function, signature, point, rounding);
  }
};

}  // namespace ulpgate::harness
