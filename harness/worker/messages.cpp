#include "harness/worker/messages.hpp"

#include <nlohmann/json.hpp>

#include "reports/json.hpp"

namespace ulpgate::harness {
namespace {

std::string line_of(const Json& json) { return reports::json_text(json, -1); }

std::optional<std::size_t> slot_in(const Json& json) {
  return json.contains("slot") ? std::optional(json["slot"].get<std::size_t>()) : std::nullopt;
}

}  // namespace

std::string to_line(const WorkerDescription& worker_description) {
  return line_of({{"backend", reports::to_json(worker_description.backend)},
                  {"kernels", worker_description.kernels},
                  {"modules", worker_description.modules},
                  {"memory", worker_description.memory}});
}

std::string to_line(const Unavailable& refusal) {
  return line_of({{"unavailable", refusal.what()}, {"absent", refusal.absent}});
}

std::string to_line(const Order& order) {
  const Request& request = order.request;
  Json json{
      {"id", order.case_id}, {"effort", request.effort}, {"seed", request.seed}, {"budget", Json::array()}};
  json["arguments"] = request.arguments;
  json["copies"] = request.copies;
  json["starts"] = request.starts;
  json["first_start"] = request.first_start;
  json["seeds"] = request.seeds;
  json["mutation"] = request.mutation;
  json["input_edition"] = request.input_edition;
  if (request.model) json["model"] = *request.model;
  json["cells"] = order.changed_cells;
  json["only_newly_over_limit"] = order.only_newly_over_limit;
  json["check"] = order.check;
  if (order.slot) json["slot"] = *order.slot;
  for (const budgets::Entry& entry : request.budget.entries)
    json["budget"].push_back(budgets::terms_to_json(entry));
  return line_of(json);
}

std::string to_line(const Reply& reply) {
  Json json = reports::to_json(reply.result);
  json["observations"] = reports::to_json(reply.result.observations);
  for (std::size_t i = 0; const reports::CaseResult& other : reply.result.other_models)
    json["other_models"][i++]["observations"] = reports::to_json(other.observations);
  json["opened_later"] = reply.opened_later;
  if (reply.slot) json["slot"] = *reply.slot;
  json["met_memory_shortage"] = reply.met_memory_shortage;
  return line_of(json);
}

WorkerDescription read_worker_description(const std::string& line) {
  const Json json = Json::parse(line);
  if (json.contains("unavailable"))
    throw Unavailable(json["unavailable"].get<std::string>(), json["absent"].get<bool>());
  return {reports::backend_from_json(json["backend"]), json["kernels"].get<std::vector<std::string>>(),
          json["modules"].get<std::vector<std::string>>(), json["memory"].get<std::int64_t>()};
}

Order read_order(const std::string& line) {
  const Json json = Json::parse(line);
  Order order;
  json["id"].get_to(order.case_id);
  json["effort"].get_to(order.request.effort);
  json["seed"].get_to(order.request.seed);
  json["arguments"].get_to(order.request.arguments);
  json["copies"].get_to(order.request.copies);
  json["starts"].get_to(order.request.starts);
  json["first_start"].get_to(order.request.first_start);
  json["seeds"].get_to(order.request.seeds);
  json["mutation"].get_to(order.request.mutation);
  json["input_edition"].get_to(order.request.input_edition);
  if (json.contains("model")) order.request.model = json["model"].get<emulator::Model>();
  json["cells"].get_to(order.changed_cells);
  json["only_newly_over_limit"].get_to(order.only_newly_over_limit);
  json["check"].get_to(order.check);
  order.slot = slot_in(json);
  for (const Json& entry : json["budget"])
    order.request.budget.entries.push_back(budgets::parse_entry(entry));
  return order;
}

Reply read_reply(const std::string& line) {
  const Json json = Json::parse(line);
  Reply reply{reports::case_from_json(json), json["opened_later"].get<std::map<std::string, std::string>>(),
              slot_in(json), json["met_memory_shortage"].get<bool>()};
  reply.result.observations = reports::observations_from_json(json["observations"]);
  for (std::size_t i = 0; reports::CaseResult & other : reply.result.other_models)
    other.observations = reports::observations_from_json(json["other_models"][i++]["observations"]);
  return reply;
}

}  // namespace ulpgate::harness
