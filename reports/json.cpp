#include "reports/json.hpp"

#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "budgets/parse_json.hpp"
#include "reports/answer/json.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports {
namespace {

constexpr std::string_view report_schema = "ulpgate.report/1";
constexpr std::string_view diff_schema = "ulpgate.diff/1";

// Each structure's fields are listed once, for a Writer or a Reader to visit.
class Writer {
 public:
  explicit Writer(Json& json) : json_(json) {}

  template <class T>
  void always(const char* key, const T& value) const {
    json_[key] = encode(value);
  }
  template <class T>
  void required(const char* key, const T& value) const {
    always(key, value);
  }
  template <class T>
  void if_any(const char* key, const T& value) const {
    if constexpr (std::is_arithmetic_v<T>) {
      if (value != 0) always(key, value);
    } else {
      if (!value.empty()) always(key, value);
    }
  }
  template <class T>
  void if_any(const char* key, const std::optional<T>& value) const {
    if (value) always(key, *value);
  }
  // The reader takes whatever is there.
  static bool wants(bool condition) { return condition; }

 private:
  template <class T>
  static Json encode(const T& value);

  Json& json_;
};

class Reader {
 public:
  explicit Reader(const Json& json) : json_(json) {}

  template <class T>
  void always(const char* key, T& value) const {
    const auto found = json_.find(key);
    if (found == json_.end()) return;
    try {
      decode(*found, value);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("key '{}': {}", key, error.what()));
    }
  }
  template <class T>
  void required(const char* key, T& value) const {
    if (!json_.contains(key)) throw BadInput(fmt::format("key '{}' is missing", key));
    always(key, value);
  }
  template <class T>
  void if_any(const char* key, T& value) const {
    always(key, value);
  }
  template <class T>
  void if_any(const char* key, std::optional<T>& value) const {
    if (json_.contains(key)) always(key, value.emplace());
  }
  static bool wants(bool /*condition*/) { return true; }

  template <class T>
  static void decode(const Json& json, T& value);

 private:
  const Json& json_;
};

template <class T, class Plain>
concept Like = std::is_same_v<std::remove_const_t<T>, Plain>;

void visit(const auto& field, Like<Sample> auto& sample) {
  field.always("args", sample.args);
  if (field.wants(sample.eval_args != sample.args)) field.always("eval_args", sample.eval_args);
  field.always("got", sample.got);
  field.always("expected", sample.expected);
  field.always("exact", sample.exact);
  if (field.wants(sample.mismatch.empty())) {
    field.always("ulp", sample.ulp);
    field.always("steps", sample.steps);
    field.always("abs", sample.absolute);
  }
  field.if_any("mismatch", sample.mismatch);
  field.if_any("normwise_ulp", sample.normwise_ulp);
  field.if_any("check", sample.check);
  field.if_any("bound", sample.bound);
  field.always("verdict", sample.verdict);
}

void visit(const auto& field, Like<Figures> auto& figures) {
  field.always("inputs", figures.inputs);
  field.always("undecided", figures.undecided);
  // Read as 0, a lost figure would look like an improvement.
  if (figures.inputs > figures.undecided) field.required("max_ulp", figures.max_ulp);
  if (field.wants(figures.inputs > figures.undecided)) {
    field.always("max_steps", figures.max_steps);
    field.always("max_abs", figures.max_abs);
    field.if_any("max_rel", figures.max_rel);
    field.if_any("max_nearby_ulp", figures.max_nearby_ulp);
    field.if_any("max_out_of_range", figures.max_out_of_range);
    field.always("misrounded", figures.misrounded);
  }
  field.always("mismatches", figures.mismatches);
  field.if_any("allowed_mismatches", figures.allowed_mismatches);
  field.if_any("failed", figures.failed);
  field.if_any("known", figures.known);
  field.if_any("flushed", figures.flushed);
  field.if_any("unbounded", figures.unbounded);
  field.if_any("out_of_reach", figures.out_of_reach);
  field.if_any("unscreened", figures.unscreened);
  field.if_any("unchecked", figures.unchecked);
  field.if_any("unjudged_x", figures.unjudged_x);
  field.if_any("only_wrong_output", figures.only_wrong_output);
  field.if_any("finds", figures.finds);
  field.if_any("known_finds", figures.known_finds);
  field.if_any("repeats", figures.repeats);
  field.always("worst", figures.worst);
}

void visit(const auto& field, Like<RegionResult> auto& region) {
  field.if_any("budget", region.budget);
  field.if_any("known_failure", region.known_failure);
  field.if_any("over_share", region.over_share);
  visit(field, region.figures);
}

void visit(const auto& field, Like<Bin> auto& bin) {
  field.always("min_steps", bin.min_steps);
  field.always("count", bin.count);
}

void visit(const auto& field, Like<Band> auto& band) {
  field.always("argument", band.argument);
  field.always("from", band.from);
  field.always("to", band.to);
  field.always("inputs", band.inputs);
  field.if_any("mismatches", band.mismatches);
  field.always("max_ulp", band.max_ulp);
  field.always("max_abs", band.max_abs);
  field.if_any("max_nearby_ulp", band.max_nearby_ulp);
}

void visit(const auto& field, Like<Disagreement::Example> auto& example) {
  field.always("args", example.args);
  field.always("got", example.got);
  field.always("other", example.other);
  field.always("expected", example.expected);
}

void visit(const auto& field, Like<Disagreement> auto& disagreement) {
  field.always("with", disagreement.with);
  field.always("compared", disagreement.compared);
  field.always("count", disagreement.count);
  field.always("examples", disagreement.examples);
}

void visit(const auto& field, Like<Strength> auto& strength) {
  field.always("shapes_where_zeros_pass", strength.shapes_where_zeros_pass);
  field.always("shapes_where_dropped_term_passes", strength.shapes_where_dropped_term_passes);
  field.always("lower_precision", strength.lower_precision);
  field.always("lower_precision_passes", strength.lower_precision_passes);
}

void visit(const auto& field, Like<Tensor> auto& tensor) {
  field.always("shapes", tensor.shapes);
  field.if_any("shapes_left_out", tensor.shapes_left_out);
  field.always("most_terms", tensor.most_terms);
  field.always("covered", tensor.covered);
  field.if_any("bound_share", tensor.bound_share);
  field.if_any("input_bits", tensor.input_bits);
  field.if_any("accumulator_bits", tensor.accumulator_bits);
  field.if_any("probes", tensor.probes);
  field.if_any("repeatable", tensor.repeatable);
  field.if_any("rounded_digest", tensor.rounded_digest);
  field.if_any("strength", tensor.strength);
  field.if_any("likely_cause", tensor.likely_cause);
  field.if_any("saved_input", tensor.saved_input);
}

void visit(const auto& field, Like<Search> auto& search) {
  field.always("starts", search.starts);
  field.always("scanned", search.scanned);
  field.always("certified", search.certified);
  field.always("refuted", search.refuted);
  field.always("lower_bound", search.lower_bound);
}

void visit(const auto& field, Like<QuickSample> auto& sample) {
  field.required("digest", sample.digest);
  field.required("input_digest", sample.input_digest);
  field.if_any("steps", sample.steps);
}

void visit(const auto& field, Like<Cells> auto& cells) {
  field.required("grid", cells.grid);
  field.required("inputs", cells.inputs);
  field.required("max_steps", cells.max_steps);
  field.required("digests", cells.digests);
  field.required("max_ulp", cells.max_ulp);
  field.if_any("mismatches", cells.mismatches);
  field.if_any("flushed", cells.flushed);
  field.if_any("failed", cells.failed);
  field.if_any("tried", cells.tried);
  field.if_any("known", cells.known);
  field.if_any("steps", cells.steps);
  field.if_any("swept", cells.swept);
  field.if_any("repeats_inputs", cells.repeats_inputs);
  field.if_any("all_mismatched", cells.all_mismatched);
  field.if_any("mismatch_keys", cells.mismatch_keys);
  field.if_any("mismatch_spans", cells.mismatch_spans);
  field.if_any("quick", cells.quick);
}

void visit(const auto& field, Like<ChangedRange> auto& range) {
  field.always("from", range.from);
  field.always("to", range.to);
  field.always("change", range.change);
  field.always("old_max_ulp", range.old_max_ulp);
  field.always("new_max_ulp", range.new_max_ulp);
}

void visit(const auto& field, Like<ComparedOutput> auto& output) {
  field.always("got", output.got);
  if (field.wants(output.mismatch.empty())) field.always("ulp", output.ulp);
  field.if_any("mismatch", output.mismatch);
}

void visit(const auto& field, Like<ChangedInput> auto& input) {
  field.always("args", input.args);
  field.always("change", input.change);
  field.always("old", input.before);
  field.always("new", input.after);
  field.always("expected", input.expected);
  field.always("exact", input.exact);
}

void visit(const auto& field, Like<Changes> auto& changes) {
  field.always("compared", changes.compared);
  field.always("changed", changes.changed);
  field.always("better", changes.better);
  field.always("worse", changes.worse);
  field.always("undecided", changes.undecided);
  field.always("worst", changes.worst);
}

void visit(const auto& field, Like<ErrorPair> auto& errors) {
  field.required("old", errors.before);
  field.required("new", errors.after);
}

void visit(const auto& field, Like<Comparison> auto& comparison) {
  field.required("change", comparison.change);
  field.if_any("reason", comparison.reason);
  field.if_any("errors", comparison.errors);
  field.if_any("cell", comparison.cell);
  field.if_any("old_max_ulp", comparison.old_max_ulp);
  field.if_any("new_max_ulp", comparison.new_max_ulp);
  field.if_any("ranges", comparison.ranges);
  field.if_any("inputs", comparison.inputs);
  field.if_any("retried", comparison.retried);
  field.if_any("excused", comparison.excused);
}

void visit(const auto& field, Like<Observations> auto& seen) {
  field.if_any("why_not_run", seen.why_not_run);
  field.if_any("lacked_memory", seen.lacked_memory);
  field.if_any("harness_fault", seen.harness_fault);
  field.if_any("breaks_promise_to_repeat", seen.breaks_promise_to_repeat);
  field.if_any("transform_loses_bits", seen.transform_loses_bits);
  field.if_any("zeros_would_pass", seen.zeros_would_pass);
  field.if_any("declined_shapes", seen.declined_shapes);
  field.if_any("outputs_with_vacuous_bound", seen.outputs_with_vacuous_bound);
  field.if_any("non_uniformity", seen.non_uniformity);
  field.if_any("trait_faults", seen.trait_faults);
  field.if_any("trait_gaps", seen.trait_gaps);
  field.if_any("locations", seen.locations);
  field.if_any("second_pass", seen.second_pass);
  if (field.wants(!seen.second_pass.empty())) visit(field, seen.first_pass_figures);
  field.if_any("regions", seen.first_pass_regions);
}

void visit(const auto& field, Like<Part> auto& part) {
  field.required("place", part.place);
  field.if_any("first_start", part.first_start);
  field.if_any("objection", part.facts.objection);
  field.if_any("excusable", part.facts.excusable);
  field.if_any("required", part.facts.required);
  field.if_any("named_in_full", part.facts.named_in_full);
}

void visit(const auto& field, Like<CaseResult> auto& result) {
  field.required("id", result.id);
  field.if_any("model", result.model);
  field.required("status", result.status);
  field.if_any("reason", result.reason);
  field.if_any("approximations", result.approximations);
  field.if_any("depends_on_model", result.depends_on_model);
  field.if_any("nearest_status", result.nearest_status);
  field.if_any("nearest_reason", result.nearest_reason);
  field.if_any("cause", result.cause);
  field.if_any("named_but_unsupported", result.named_but_unsupported);
  field.always("exhaustive", result.exhaustive);
  visit(field, result.figures);
  field.if_any("left_out", result.left_out);
  field.if_any("check", result.check);
  field.if_any("budget", result.budget);
  field.if_any("regions", result.regions);
  field.if_any("not_reproduced", result.not_reproduced);
  field.if_any("warnings", result.warnings);
  field.if_any("max_normwise_ulp", result.max_normwise_ulp);
  field.if_any("tensor", result.tensor);
  field.if_any("search", result.search);
  field.if_any("histogram", result.histogram);
  field.if_any("by_input", result.by_input);
  field.if_any("unpromised", result.unpromised);
  field.if_any("disagreement", result.disagreement);
  field.if_any("certified", result.certified);
  field.if_any("digest", result.digest);
  field.if_any("input_digest", result.input_digest);
  field.if_any("cells", result.cells);
  field.if_any("other_models", result.other_models);
  field.if_any("baseline", result.comparison);
  field.if_any("part", result.part);
  field.if_any("spoiled", result.spoiled);
  field.always("seconds", result.seconds);
}

void visit(const auto& field, Like<BackendDescription> auto& backend) {
  field.always("platform", backend.toolchain.platform);
  field.always("device", backend.device);
  field.if_any("emulated", backend.emulated);
  field.if_any("driver", backend.driver);
  field.always("compiler", backend.toolchain.compiler);
  field.always("flags", backend.toolchain.flags);
  field.if_any("architecture", backend.architecture);
  field.always("libraries", backend.toolchain.libraries);
  field.if_any("tools", backend.tools);
  field.if_any("arithmetic", backend.arithmetic);
  field.if_any("functions", backend.functions);
  field.if_any("files", backend.files);
  field.if_any("opened_later", backend.opened_later);
  field.if_any("environment", backend.environment);
}

void visit(const auto& field, Like<RunOptions> auto& options) {
  field.always("backend", options.backend);
  field.if_any("budgets", options.budgets);
  field.if_any("baseline", options.baseline);
  field.if_any("slack", options.slack);
  field.if_any("regressions_only", options.regressions_only);
  field.if_any("command", options.command);
  field.if_any("search", options.search);
  field.if_any("search_from", options.search_from);
  field.if_any("allow_ftz", options.allow_ftz);
}

void visit(const auto& field, Like<Shard> auto& shard) {
  field.required("index", shard.index);
  field.required("count", shard.count);
  field.required("cases", shard.cases);
}

// All but its cases.
void visit(const auto& field, Like<Report> auto& report) {
  field.always("ulpgate", report.version);
  field.always("reference", report.reference);
  field.if_any("date", report.date);
  field.required("backend", report.backend);
  field.required("effort", report.effort);
  field.required("seed", report.seed);
  field.always("options", report.options);
  field.if_any("fingerprints", report.fingerprints);
  field.if_any("shard", report.shard);
  field.required("complete", report.complete);
}

void visit(const auto& field, Like<ToolchainChange> auto& change) {
  field.always("what", change.what);
  field.always("old", change.before);
  field.always("new", change.after);
}

void visit(const auto& field, Like<SeverityFinding> auto& finding) {
  field.required("severity", finding.severity);
  field.if_any("reason", finding.reason);
  field.if_any("errors", finding.errors);
}

void visit(const auto& field, Like<CaseChange> auto& change) {
  field.required("id", change.id);
  visit(field, change.comparison);
  field.if_any("newly_over_limit", change.newly_over_limit);
  field.if_any("only_flushing", change.only_flushing);
  field.if_any("emulated_severity", change.emulated_severity);
  field.if_any("old", change.before);
  field.if_any("new", change.after);
}

void visit(const auto& field, Like<Diff> auto& diff) {
  field.always("ulpgate", diff.version);
  field.always("toolchain", diff.toolchain);
  field.required("old", diff.before);
  field.required("new", diff.after);
  field.always("slack", diff.slack);
  field.required("fail_on", diff.fail_on);
  field.if_any("fail_on_broken", diff.fail_on_broken);
  field.if_any("allow_ftz", diff.allow_ftz);
}

template <class T, class... Plain>
concept AnyOf = (Like<T, Plain> || ...);
template <class T>
concept Structure = AnyOf<T, Sample, RegionResult, Bin, Band, Disagreement::Example, Disagreement, Tensor,
                          Cells, QuickSample, ErrorPair, ChangedRange, ComparedOutput, ChangedInput, Changes,
                          Comparison, CaseResult, BackendDescription, RunOptions, Search, Part, Shard, Report,
                          ToolchainChange, CaseChange, Diff, Observations, SeverityFinding, Strength>;
template <class T>
concept List = Like<T, std::vector<typename T::value_type>>;
template <class T>
concept Named = Like<T, std::map<std::string, typename T::mapped_type>>;

template <class T>
Json Writer::encode(const T& value) {
  if constexpr (Structure<T>) {
    Json json = Json::object();
    // Otherwise each growth would copy all that the object holds.
    json.get_ref<Json::object_t&>().reserve(Like<T, CaseResult> ? 40 : 16);
    visit(Writer(json), value);
    return json;
  } else if constexpr (List<T>) {
    Json json = Json::array();
    for (const auto& item : value) json.push_back(encode(item));
    return json;
  } else if constexpr (Like<T, budgets::Entry>) {
    return budgets::terms_to_json(value);
  } else if constexpr (AnyOf<T, Status, Change, NotRunCause, Severity>) {
    return name_of(value);
  } else {
    return value;
  }
}

void insist(bool holds, const char* what) {
  if (!holds) throw BadInput(fmt::format("must be {}", what));
}

// A later release may know more keys.
budgets::Entry known_terms(const Json& json) {
  insist(json.is_object(), "an object");
  Json known = Json::object();
  for (const auto& [key, value] : json.items()) {
    if (budgets::is_entry_key(key)) known[key] = value;
  }
  return budgets::parse_entry(known);
}

template <class T>
void Reader::decode(const Json& json, T& value) {
  if constexpr (Structure<T>) {
    insist(json.is_object(), "an object");
    visit(Reader(json), value);
    if constexpr (Like<T, Cells>) value.check();
    if constexpr (Like<T, Sample>) {
      if (value.eval_args.empty()) value.eval_args = value.args;
    }
  } else if constexpr (List<T>) {
    insist(json.is_array(), "a list");
    value.clear();
    for (const Json& item : json) {
      try {
        decode(item, value.emplace_back());
      } catch (const BadInput& error) {
        throw BadInput(fmt::format("item {}: {}", value.size(), error.what()));
      }
    }
  } else if constexpr (Named<T>) {
    insist(json.is_object(), "an object");
    for (const auto& [key, item] : json.items()) decode(item, value[key]);
  } else if constexpr (Like<T, CountsByCell>) {
    std::vector<std::vector<std::uint64_t>> pairs;
    decode(json, pairs);
    for (const std::vector<std::uint64_t>& pair : pairs) {
      insist(pair.size() == 2, "a list of [cell, count]");
      value[pair[0]] = pair[1];
    }
  } else if constexpr (Like<T, KeysByCell>) {
    insist(json.is_array(), "a list");
    for (const Json& pair : json) {
      insist(pair.is_array() && pair.size() == 2, "a list of [cell, keys]");
      std::size_t cell = 0;
      decode(pair[0], cell);
      decode(pair[1], value[cell]);
    }
  } else if constexpr (Like<T, budgets::Entry>) {
    value = known_terms(json);
  } else if constexpr (AnyOf<T, Status, Change, NotRunCause, Severity>) {
    std::string name;
    decode(json, name);
    value = static_cast<T>(Like<T, Status>     ? choose("status", name, as_strings(status_names))
                           : Like<T, Change>   ? choose("change", name, as_strings(change_names))
                           : Like<T, Severity> ? choose("severity", name, as_strings(severity_names))
                                               : choose("cause", name, as_strings(cause_names)));
  } else if constexpr (Like<T, std::string>) {
    insist(json.is_string(), "a string");
    json.get_to(value);
  } else if constexpr (Like<T, bool>) {
    insist(json.is_boolean(), "true or false");
    json.get_to(value);
  } else {
    // Tools that rewrite JSON may turn a large count into a float.
    insist(json.is_number() && json.get<double>() >= 0, "a number from 0 up");
    const bool too_large = std::is_integral_v<T> && json.is_number_float() &&
                           json.get<double>() >= static_cast<double>(std::numeric_limits<T>::max());
    value = too_large ? std::numeric_limits<T>::max() : json.get<T>();
  }
}

template <class T>
Json written(const T& value) {
  Json json = Json::object();
  visit(Writer(json), value);
  return json;
}

template <class T>
T read(const Json& json) {
  T value;
  Reader::decode(json, value);
  return value;
}

template <class T>
T read_with_cases(const Json& json) {
  T document = read<T>(json);
  Reader(json).required("cases", document.cases);
  std::set<std::string_view> ids;
  for (const auto& each : document.cases) {
    if (!ids.insert(each.id).second) throw BadInput(fmt::format("it has the case {} twice", each.id));
  }
  return document;
}

// A line for each field of a case: a stored report then changes by few lines, and is a third smaller.
template <class T, std::size_t outcomes>
std::string document_text(std::string_view schema, const T& document,
                          const std::array<std::string_view, outcomes>& names, const auto& count) {
  Json head{{"schema", schema}};
  if constexpr (Like<T, Diff>) head["answer"] = answer_to_json(answer_of(document));
  visit(Writer(head), document);
  for (std::size_t i = 0; i < outcomes; ++i) head["summary"][std::string(names[i])] = count(i);
  std::string text = json_text(head, 1);
  text.resize(text.rfind("\n}"));
  text += ",\n \"cases\": [";
  for (const auto& each : document.cases) {
    text += &each == document.cases.data() ? "\n  {" : ",\n  {";
    const char* separator = "\n";
    for (const Json fields = written(each); const auto& [key, value] : fields.items()) {
      text += fmt::format("{}   \"{}\": {}", std::exchange(separator, ",\n"), key, json_text(value, -1));
      text.pop_back();
    }
    text += "\n  }";
  }
  return text + "\n ]\n}\n";
}

Json parse_document(const std::string& text) {
  try {
    return budgets::parse_json(text, 100);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("it is not a ulpgate report: {}", error.what()));
  } catch (const Json::exception& error) {
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    if (text.empty()) throw BadInput("it is empty");
    if (syntax != nullptr && syntax->byte > text.size())
      throw BadInput("it is truncated: its JSON does not end");
    const std::string_view what = error.what();
    throw BadInput(fmt::format("not valid JSON in UTF-8:{:.200}", what.substr(what.find(']') + 1)));
  }
}

}  // namespace

Json to_json(const Sample& sample) { return written(sample); }
Json to_json(const CaseResult& result) { return written(result); }
Json to_json(const BackendDescription& backend) { return written(backend); }
Json to_json(const Comparison& comparison) { return written(comparison); }
Json to_json(const Observations& observations) { return written(observations); }
Observations observations_from_json(const Json& json) { return read<Observations>(json); }
Json heading_to_json(const Report& report) { return written(report); }
Report heading_from_json(const Json& json) { return read<Report>(json); }
CaseResult case_from_json(const Json& json) { return read<CaseResult>(json); }
BackendDescription backend_from_json(const Json& json) { return read<BackendDescription>(json); }

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string json_text(const Report& report) {
  return document_text(report_schema, report, status_names,
                       [&](std::size_t status) { return report.count(static_cast<Status>(status)); });
}

std::string json_text(const Diff& diff) {
  return document_text(diff_schema, diff, change_names,
                       [&](std::size_t change) { return diff.count(static_cast<Change>(change)); });
}

Document document_from_text(const std::string& text) {
  const Json json = parse_document(text);
  if (!json.is_object() || !json.contains("schema") || !json["schema"].is_string())
    throw BadInput("it is not a ulpgate report: it has no key 'schema'");
  const auto schema = json["schema"].get<std::string>();
  if (schema == report_schema) return read_with_cases<Report>(json);
  if (schema == diff_schema) return read_with_cases<Diff>(json);
  for (const std::string_view known : {report_schema, diff_schema}) {
    if (!schema.starts_with(known.substr(0, known.find('/') + 1))) continue;
    throw BadInput(
        fmt::format("its schema {:.40} is newer than this ulpgate, which reads {}", schema, known));
  }
  throw BadInput(fmt::format("it is not a ulpgate report: its schema is '{:.80}'", schema));
}

}  // namespace ulpgate::reports
