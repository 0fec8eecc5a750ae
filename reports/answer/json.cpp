#include "reports/answer/json.hpp"

#include <nlohmann/json.hpp>

namespace ulpgate::reports {

Json answer_to_json(const DiffAnswer& answer) {
  Json json{{"bounds_hold", answer.bounds_hold}, {"headline", answer.headline}, {"notes", Json::object()}};
  for (const AnswerNote& note : answer.notes) json["notes"][note.topic] = note.text;
  for (const char* list : {"broken", "unproven", "within_budget", "only_subnormals"})
    json[list] = Json::array();
  for (const DiffRow& row : answer.rows) {
    if (row.severity != Severity::none) json[std::string(name_of(row.severity))].push_back(row.change->id);
    if (row.only_subnormals) json["only_subnormals"].push_back(row.change->id);
  }
  return json;
}

}  // namespace ulpgate::reports
