#include "reports/check_command.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "text/matching.hpp"

namespace ulpgate::reports {
namespace {

// Every other flag of `check` takes one value.
constexpr std::array<std::string_view, 7> flags_without_value{
    "--all", "--allow-ftz", "--causal", "--emulate", "--regressions-only", "--repeatable", "--truncating"};
// These say what is compiled, and what it is held to. The others choose inputs or compare whole runs.
constexpr std::array<std::string_view, 19> flags_of_eval{
    "--expr",     "--truth",    "--type",      "--result",  "--name",   "--include", "--include-dir",
    "--platform", "--compiler", "--flags",     "--arch",    "--cache",  "--max-ulp", "--max-steps",
    "--max-abs",  "--max-rel",  "--allow-ftz", "--budgets", "--emulate"};

struct RecordedFlag {
  std::string name;
  std::string value;
  std::vector<std::string> words;  // as they were typed
};

struct RecordedCheck {
  std::optional<std::string> file;  // the globs after it are dropped
  std::vector<RecordedFlag> flags;
};

RecordedCheck parse_check_command(const std::vector<std::string>& command) {
  RecordedCheck check;
  bool flags_have_ended = false;
  for (std::size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command[i];
    if (flags_have_ended || !word.starts_with('-')) {
      check.file = check.file.value_or(word);
    } else if (word == "--") {
      flags_have_ended = true;
    } else if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      check.flags.push_back({word.substr(0, equals), word.substr(equals + 1), {word}});
    } else if (std::ranges::count(flags_without_value, word) != 0 || i + 1 == command.size()) {
      check.flags.push_back({word, "", {word}});
    } else {
      ++i;
      check.flags.push_back({word, command[i], {word, command[i]}});
    }
  }
  return check;
}

// A path that begins with a dash would be taken for a flag.
std::string path_as_word(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

}  // namespace

std::vector<std::string> words_to_repeat_check(const std::vector<std::string>& command,
                                               const std::string& id) {
  const RecordedCheck check = parse_check_command(command);
  if (!check.file) return command;
  std::vector<std::string> words{"check", path_as_word(*check.file), id};
  for (const RecordedFlag& flag : check.flags) {
    // A --require that matches no check that runs is refused.
    if (flag.name == "--skip" || (flag.name == "--require" && !matches(flag.value, id))) continue;
    words.insert(words.end(), flag.words.begin(), flag.words.end());
  }
  return words;
}

std::vector<std::string> words_to_eval_check(const std::vector<std::string>& command, const std::string& id,
                                             const std::vector<std::string>& input) {
  const RecordedCheck check = parse_check_command(command);
  std::vector<std::string> words{"eval"};
  if (check.file) words.insert(words.end(), {path_as_word(*check.file), id});
  words.insert(words.end(), input.begin(), input.end());
  for (const RecordedFlag& flag : check.flags) {
    if (std::ranges::count(flags_of_eval, flag.name) != 0)
      words.insert(words.end(), flag.words.begin(), flag.words.end());
  }
  return words;
}

}  // namespace ulpgate::reports
