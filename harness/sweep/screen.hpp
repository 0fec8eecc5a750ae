// The screen's kernels for one case, and the audit that keeps them honest.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>

#include "harness/backend/backend.hpp"
#include "harness/compare/certify.hpp"

namespace ulpgate::harness {

struct FailedAudit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Screen {
  Kernel prepare;
  Kernel judge;
  Kernel enclose;
};

std::optional<Screen> find_screen(const Backend& backend, const Case& subject);

// Throws FailedAudit unless the screen encloses the truth at each input for which the reference found it.
void audit(const Backend& backend, const Screen& screen, const Case& subject, std::span<const Judged> inputs);

// "(0x1p+0, inf)", for a message.
std::string point_text(const Signature& signature, const Point& point);

}  // namespace ulpgate::harness
