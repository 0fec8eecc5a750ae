#include "budgets/parse_json.hpp"

#include <fmt/format.h>

#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>
#include <vector>

#include "text/matching.hpp"

namespace ulpgate::budgets {
namespace {

// Builds a document from the parser's events. The library's own builders take quadratic time: the one with a
// callback goes through a whole list after each object in it, and both look through all of an object's keys
// before they add one.
class DocumentBuilder {
 public:
  DocumentBuilder(Json& document, std::size_t deepest) : document_(document), deepest_(deepest) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  bool binary(Json::binary_t& value) { return add(std::move(value)); }

  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_array() {
    Json array = std::move(open_.back().items);
    open_.pop_back();
    return add(std::move(array));
  }

  bool start_object(std::size_t /*size*/) { return open(); }
  bool key(std::string& name) {
    if (!open_.back().keys.insert(name).second)
      throw BadInput(fmt::format("{}key '{:.80}' is given twice", entry_in_hand(), name));
    open_.back().members.emplace_back(std::move(name), nullptr);
    return true;
  }
  bool end_object() {
    auto& members = open_.back().members;
    Json object = Json::object_t(std::move_iterator(members.begin()), std::move_iterator(members.end()));
    open_.pop_back();
    return add(std::move(object));
  }

  template <class Error>
  bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const Error& error) {
    throw error;
  }

 private:
  // An object or a list that has not yet ended. An object has a member from its first key on.
  struct Container {
    Json::array_t items;
    std::vector<std::pair<std::string, Json>> members;
    std::set<std::string> keys;
  };

  bool open() {
    if (open_.size() > deepest_) throw BadInput(fmt::format("it is nested more than {} deep", deepest_));
    open_.emplace_back();
    return true;
  }

  bool add(Json value) {
    if (open_.empty()) {
      document_ = std::move(value);
    } else if (open_.back().members.empty()) {
      open_.back().items.push_back(std::move(value));
    } else {
      open_.back().members.back().second = std::move(value);
    }
    return true;
  }

  // Each of our formats is an object that has a list of entries.
  std::string entry_in_hand() const {
    if (open_.size() < 3 || !open_[1].members.empty()) return "";
    return fmt::format("entry {}: ", open_[1].items.size() + 1);
  }

  Json& document_;
  std::size_t deepest_;
  std::vector<Container> open_;
};

}  // namespace

Json parse_json(const std::string& text, std::size_t deepest) {
  Json document;
  DocumentBuilder builder(document, deepest);
  Json::sax_parse(text, &builder);
  return document;
}

}  // namespace ulpgate::budgets
