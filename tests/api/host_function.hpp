// Calls libulpgate as a user would, through its C interface.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "api/ulpgate.h"

namespace ulpgate::tests {

struct Measurement {
  int outcome;
  nlohmann::json report;
  std::string text;

  const nlohmann::json& result() const { return report.at("cases").at(0); }
};

// Its context is the function itself. An `owner` is an array that was made with new[].
struct HostFunction {
  std::function<ulpgate_status(const ulpgate_view*, ulpgate_output&)> run;
  int max_threads = 0;
  std::function<void()> on_release = [] {};

  Measurement measure(const std::string& options) {
    const ulpgate_function function{
        [](void* self, const ulpgate_view* inputs, size_t, ulpgate_output* output, ulpgate_message*) {
          return static_cast<HostFunction*>(self)->run(inputs, *output);
        },
        this, max_threads,
        [](void* self, void* owner) {
          delete[] static_cast<char*>(owner);
          static_cast<HostFunction*>(self)->on_release();
        }};
    ulpgate_result result = ulpgate_measure(&function, options.c_str());
    Measurement measurement{
        result.outcome, result.report == nullptr ? nlohmann::json() : nlohmann::json::parse(result.report),
        result.text};
    ulpgate_free_result(&result);
    return measurement;
  }
};

// Applies a function of one number to each element, into the offered array or into one of its own.
template <class Number>
HostFunction elementwise(std::function<Number(Number)> apply, bool own_output = false) {
  return {[=](const ulpgate_view* inputs, ulpgate_output& output) -> ulpgate_status {
    const std::span given(static_cast<const Number*>(inputs->data), inputs->shape[0]);
    if (own_output) output.owner = output.view.data = new char[given.size_bytes()];
    std::ranges::transform(given, static_cast<Number*>(output.view.data), apply);
    return ULPGATE_OK;
  }};
}

}  // namespace ulpgate::tests
