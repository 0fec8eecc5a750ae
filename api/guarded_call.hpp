// No exception may leave the library, so each entry point ends here.
#pragma once

#include <cstring>
#include <functional>

#include "api/ulpgate.h"
#include "text/matching.hpp"

namespace ulpgate::api {

inline ulpgate_result result_or_failure(const std::function<ulpgate_result()>& work) {
  try {
    return work();
  } catch (const BadInput& error) {
    return {ULPGATE_BAD_INPUT, nullptr, strdup(error.what())};
  } catch (const std::exception& error) {
    return {ULPGATE_NOTHING_RAN, nullptr, strdup(error.what())};
  }
}

}  // namespace ulpgate::api
