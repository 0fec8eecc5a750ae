// The messages between ulpgate and its worker, one line each. The worker first sends a WorkerDescription, and
// then answers each Order with a result. A worker with two backends answers with the changes between them, as
// the result's comparison.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/runner.hpp"

namespace ulpgate::harness {

struct WorkerDescription {
  reports::BackendDescription backend;
  std::vector<std::string> kernels;
  std::vector<std::string> modules;  // their files
  std::int64_t memory = 0;           // the device's, in bytes, if it is known
};

struct Order {
  std::string case_id;
  Request request;
  std::vector<std::size_t> changed_cells{};  // for a worker with two backends, where the case was swept
  // For such a worker too: count only the fixed inputs that kept the budget before, and no longer do.
  bool only_newly_over_limit = false;
  std::map<std::string, std::string> check{};  // the fields of a user's case, which the worker does not have
  // An order with a slot runs beside those of the other slots. One without has the worker to itself.
  std::optional<std::size_t> slot{};
};

struct Reply {
  reports::CaseResult result;
  std::map<std::string, std::string> opened_later;  // as in a report, since the worker started
  std::optional<std::size_t> slot;                  // the order's
  bool met_memory_shortage = false;  // the device refused memory to some case while this one ran
};

std::string to_line(const WorkerDescription& worker_description);
std::string to_line(const Unavailable& refusal);
std::string to_line(const Order& order);
std::string to_line(const Reply& reply);

// Throws the Unavailable that was sent in its place.
WorkerDescription read_worker_description(const std::string& line);
Order read_order(const std::string& line);
Reply read_reply(const std::string& line);

}  // namespace ulpgate::harness
