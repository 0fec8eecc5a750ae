// The screen's kernels for one case, and the audit that keeps them honest.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

#include "harness/backend/backend.hpp"
#include "harness/compare/certify.hpp"
#include "screens/formula/program.hpp"

namespace ulpgate::harness {

struct FailedAudit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Screen {
  Kernel prepare;
  Kernel screen_outputs;
  Kernel enclose;
  std::shared_ptr<const screen::Program> program{};  // where it is the screen for formulas

  // With the program, if there is one.
  std::vector<ulpgate_attribute> attributes(std::vector<ulpgate_attribute> others = {}) const;
};

// The name of the kernel that judges the case's function, whether or not a backend has it.
std::string own_screen_of(const Case& subject);
std::optional<Screen> find_screen(const Backend& backend, const Case& subject);

// Asks the screen, on the device, for its enclosure at each of the inputs. Throws FailedAudit unless that
// holds the truth, wherever the reference found one. The kernel's outputs play no part in this.
void audit(const Backend& backend, const Screen& screen, const Case& subject,
           std::span<const JudgedOutput> inputs);

// "(0x1p+0, inf)", for a message.
std::string point_text(const Signature& signature, const Point& point);

}  // namespace ulpgate::harness
