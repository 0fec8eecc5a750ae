// A diff's answer as JSON. It is written for scripts, and never read back.
#pragma once

#include "budgets/json.hpp"
#include "reports/answer/answer.hpp"

namespace ulpgate::reports {

Json answer_to_json(const DiffAnswer& answer);

}  // namespace ulpgate::reports
