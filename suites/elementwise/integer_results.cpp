// What sets apart the cases of functions that give an integer, such as lrint and ilogb.
#include <map>

#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

// A screen knows one right answer, so a function that accepts others is never swept. The catalogue's cases
// need no others: their budgets say where C leaves the result open, and the kernel of ilogb gives one value
// for the two that C allows.
const references::Function* with_one_answer(const references::Function& function) {
  static std::map<std::string_view, references::Function> copies;
  references::Function& copy = copies.try_emplace(function.name, function).first->second;
  copy.also_accepts = nullptr;
  return &copy;
}

}  // namespace

void adapt_integer_results(std::vector<harness::Case>& cases) {
  for (harness::Case& each : cases) {
    if (each.function == nullptr || !each.function->integer_result) continue;
    // An integer is right or wrong, so there is no slope for a search to climb.
    each.search = harness::Searching::none;
    if (each.signature.arity == 1) each.function = with_one_answer(*each.function);
  }
}

}  // namespace ulpgate::suites
