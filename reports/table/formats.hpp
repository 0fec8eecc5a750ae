// The formats of `ulpgate table`. In each, text from a report stays text.
#pragma once

#include <string>

#include "reports/table/table.hpp"

namespace ulpgate::reports::table {

std::string markdown_table(const BudgetTable& table);
std::string html_table(const BudgetTable& table);
std::string csv_table(const BudgetTable& table);
std::string latex_table(const BudgetTable& table);

}  // namespace ulpgate::reports::table
