// Narrower commands, made from the `ulpgate check` command that a report records.
#pragma once

#include <string>
#include <vector>

namespace ulpgate::reports {

// Each takes and returns the words after the program's name. Those given must begin with "check".

// The command that runs one of the checks again, in the same way.
std::vector<std::string> words_to_repeat_check(const std::vector<std::string>& command,
                                               const std::string& id);
// The `eval` command for one input of one of the checks.
std::vector<std::string> words_to_eval_check(const std::vector<std::string>& command, const std::string& id,
                                             const std::vector<std::string>& input);

}  // namespace ulpgate::reports
