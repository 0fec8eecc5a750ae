#include "harness/operations/expectation.hpp"

#include "harness/operations/expect.hpp"

namespace ulpgate::harness::operations {

Expectation expectation_for(const Question& question) {
  switch (question.problem.kind()) {
    case Kind::sum:
    case Kind::mean:
    case Kind::cumsum:
      return expect_sums(question);
    case Kind::max:
      return expect_maxima(question);
    case Kind::logsumexp:
    case Kind::softmax:
    case Kind::log_softmax:
      return expect_softmax(question);
    case Kind::layer_norm:
    case Kind::rms_norm:
      return expect_norm(question);
    case Kind::matmul:
      return expect_matmul(question);
    case Kind::attention:
      return expect_attention(question);
  }
  __builtin_unreachable();
}

}  // namespace ulpgate::harness::operations
