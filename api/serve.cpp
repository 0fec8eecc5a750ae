// ulpgate_serve: the worker for backends whose kernels are functions of an array library.
#include "api/array_caller.hpp"
#include "api/environment.hpp"
#include "api/guarded_call.hpp"
#include "api/options.hpp"
#include "api/ulpgate_worker.h"
#include "harness/worker/server.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::api {
namespace {

void load_frameworks(std::deque<harness::Backend>& backends, const Json& descriptions,
                     const ulpgate_array_function* functions, ArrayCaller& caller) {
  for (const Json& description : descriptions) {
    if (description.contains("unavailable"))
      throw harness::Unavailable(harness::text_at(description, "unavailable"), false);
    harness::CallersKernels kernels{{}, true, facts_at(description)};
    for (const std::string& id : harness::texts_at(description, "cases")) {
      kernels.by_id.emplace(id,
                            [&, function = functions++, place = backends.size()](harness::KernelCall& call) {
                              caller.run(*function, call, backends[place]);
                            });
    }
    backends.emplace_back(platform_at(description), std::move(kernels));
  }
}

ulpgate_result serve_frameworks(const ulpgate_array_function* functions, const char* descriptions) {
  CallLimiter limiter(1);
  ArrayCaller caller(limiter);
  limiter.serve([&] {
    use_default_environment();
    const auto load = [&](std::deque<harness::Backend>& backends) {
      load_frameworks(backends, Json::parse(descriptions), functions, caller);
    };
    harness::serve(load, suites::catalogue());
  });
  return {ULPGATE_GREEN, nullptr, nullptr};
}

}  // namespace
}  // namespace ulpgate::api

ulpgate_result ulpgate_serve(const ulpgate_array_function* functions, const char* backends) {
  return ulpgate::api::result_or_failure([&] { return ulpgate::api::serve_frameworks(functions, backends); });
}
