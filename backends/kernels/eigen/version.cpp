// Records which Eigen a module was built from.
#include <string>

#include "backends/kernels/eigen/eigen.hpp"

namespace ulpgate::kernels {
namespace {

const abi::OnOpen describe([] {
#ifdef EIGEN_VERSION_STRING
  abi::add_fact("library.eigen", EIGEN_VERSION_STRING);
#else
  abi::add_fact("library.eigen", std::to_string(EIGEN_WORLD_VERSION) + "." +
                                     std::to_string(EIGEN_MAJOR_VERSION) + "." +
                                     std::to_string(EIGEN_MINOR_VERSION));
#endif
});

}  // namespace
}  // namespace ulpgate::kernels
