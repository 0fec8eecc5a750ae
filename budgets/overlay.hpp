// What laying a user's entries over others really does: which limits they loosen, and which never take
// effect.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "budgets/entry.hpp"

namespace ulpgate::budgets {

// Whether `entry` admits some output that `than` does not.
bool is_looser(const Entry& entry, const Entry& than);

class Overlay {
 public:
  // `entries` are all that apply to the case, the lowest first.
  void add(const std::string& case_id, const Signature& signature, const std::vector<Entry>& entries);

  // A sentence for each entry of a budget file that loosens a limit, and for each of the user's that never
  // wins.
  std::vector<std::string> notes() const;

 private:
  struct Effect {
    bool wins = false;
    std::string hidden_by;
    std::map<std::string, std::vector<std::string>> loosened;  // cases, by the limit that they had
  };

  void add_inputs(const std::string& case_id, const std::vector<const Entry*>& containing);

  std::map<std::string, Effect> effects_;  // by the entry's origin
};

}  // namespace ulpgate::budgets
