// Budgets are chosen by the libraries of a backend. But a module says that it has glibc even where the user's
// flags, or LD_PRELOAD, have put another library's function in the place of glibc's.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace ulpgate::gate {

// The backend's toolchain, less glibc if the function of this case is not glibc's.
budgets::Toolchain toolchain_for_case(const std::string& case_id, const reports::BackendDescription& backend);

}  // namespace ulpgate::gate
