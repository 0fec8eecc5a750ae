// Records which math library a module's kernels call.
#include "platform.hpp"

namespace ulpgate::kernels {
namespace {

const abi::OnOpen describe(platform::add_math_library_fact);

}  // namespace
}  // namespace ulpgate::kernels
