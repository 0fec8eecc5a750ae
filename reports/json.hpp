// Reports as JSON.
#pragma once

#include <string>

#include "budgets/json.hpp"
#include "reports/diff.hpp"

namespace ulpgate::reports {

Json to_json(const Sample& sample);
Json to_json(const CaseResult& result);
Json to_json(const BackendDescription& backend);
Json to_json(const Comparison& comparison);
Json to_json(const Observations& observations);
Observations observations_from_json(const Json& json);
CaseResult case_from_json(const Json& json);
BackendDescription backend_from_json(const Json& json);
// All of a report but its cases.
Json heading_to_json(const Report& report);
Report heading_from_json(const Json& json);

// Bytes that are not UTF-8, as a file's name may have, become U+FFFD. An indent of -1 gives one line.
std::string json_text(const Json& json, int indent);
std::string json_text(const Report& report);
std::string json_text(const Diff& diff);

// Unknown fields are ignored. Throws BadInput with the cause.
Document document_from_text(const std::string& text);

}  // namespace ulpgate::reports
