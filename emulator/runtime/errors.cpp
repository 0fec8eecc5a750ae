// HIP's functions for errors.
#include <utility>

#include "emulator/runtime/device.hpp"

namespace ulpgate::emulator {
namespace {

thread_local Error last_error = Error::none;
thread_local std::string last_fault;

}  // namespace

Error failing(Error error) { return last_error = error; }

Error failing(const std::string& fault) {
  last_fault = fault;
  Device::instance().record_fault(fault);
  return failing(Error::launch_failure);
}

ULPGATE_EXPORT Error hipPeekAtLastError() { return last_error; }
ULPGATE_EXPORT Error hipGetLastError() { return std::exchange(last_error, Error::none); }

ULPGATE_EXPORT const char* hipGetErrorString(Error error) {
  switch (error) {
    case Error::none:
      return "no error";
    case Error::invalid_value:
      return "invalid argument";
    case Error::out_of_memory:
      return "out of memory";
    case Error::invalid_configuration:
      return "invalid configuration argument";
    case Error::invalid_device:
      return "invalid device ordinal";
    case Error::launch_failure:
      return last_fault.c_str();
  }
  return "unknown error";
}

ULPGATE_EXPORT const char* hipGetErrorName(Error error) { return hipGetErrorString(error); }

}  // namespace ulpgate::emulator
