// Runs a case's kernel and then alters what it wrote. It goes through the platform's copies, so it serves any
// backend.
#pragma once

#include <atomic>
#include <optional>
#include <span>

#include "harness/backend/backend.hpp"
#include "harness/mutation/host_array.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness {

class Mutator {
 public:
  Mutator(const Backend& backend, const Kernel& sound, const Case& subject, const Request& request)
      : backend_(backend), sound_(sound), subject_(subject), request_(request) {}

  // At first only ordinary numbers are changed: any gate would notice a NaN, and the question is whether it
  // notices a number that is wrong. After this, zeros and masks are too, for a kernel that gives nothing
  // else.
  void spoil_any_output() { only_ordinary_ = false; }

  // It must not outlive this.
  Kernel kernel();
  // How many outputs it has changed.
  std::uint64_t spoiled() const { return spoiled_; }

 private:
  // A pointwise call's arguments, where each output has its own.
  class Arguments;

  void spoil(HostArray& output, const HostArray& before, const std::optional<Arguments>& arguments);
  bool is_in_the_binade(double value);

  const Backend& backend_;
  const Kernel& sound_;
  const Case& subject_;
  const Request& request_;
  std::atomic<std::uint64_t> spoiled_ = 0;
  bool only_ordinary_ = true;
  std::optional<int> binade_of_outputs_;
};

}  // namespace ulpgate::harness
