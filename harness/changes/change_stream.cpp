#include "harness/changes/change_stream.hpp"

#include <algorithm>

namespace ulpgate::harness {
namespace {

// Each changed input takes 20 bytes, so a span is shorter than a plain sweep's.
constexpr std::size_t longest_change_span = 1 << 22;

}  // namespace

std::size_t ChangeStream::comparing_side(const Both<const Backend*>& backends) {
  return backends[0]->device_facts().speed > backends[1]->device_facts().speed ? 0 : 1;
}

ChangeStream::ChangeStream(const Both<const Backend*>& backends)
    : backends_(backends),
      comparer_(comparing_side(backends)),
      span_length_(std::min(comparer().span_length(), longest_change_span)),
      streams_{Stream(*backends[0], span_length_), Stream(*backends[1], span_length_)},
      differ_(comparer().find("differ")),
      measure_changes_(comparer().find("weigh")),
      tally_(comparer().allocate(sizeof(screen::ChangeTally))),
      indices_(comparer().allocate(span_length_ * sizeof(std::uint32_t))),
      ends_(comparer().allocate(span_length_ * 2 * sizeof(double))),
      deferred_(comparer().allocate(span_length_ * sizeof(screen::DeferredChange))),
      copied_results_(comparer().allocate(span_length_ * sizeof(std::uint32_t))) {
  if (differ_ == nullptr || measure_changes_ == nullptr)
    throw Refusal("its screen.so is from an earlier release; remove it to use this one's", ULPGATE_FAULT);
}

ulpgate_view ChangeStream::on_comparing_device(const ulpgate_view& results, std::size_t side,
                                               std::size_t element_size) {
  const Backend& maker = *backends_[side];
  if (maker.description().toolchain.platform == comparer().description().toolchain.platform) return results;
  in_transit_.resize(span_length_ * element_size);
  maker.download(in_transit_.data(), results.data, in_transit_.size());
  comparer().upload(copied_results_.get(), in_transit_.data(), in_transit_.size());
  return vector_view(copied_results_.get(), results.type, span_length_);
}

CellChanges ChangeStream::sweep(const Both<Kernel>& kernels, const Both<Screen>& screens, const Task& task,
                                std::uint32_t first_of_cell) {
  CellChanges found;
  for (std::uint32_t offset = 0; offset <= screen::cell_mask; offset += span_length_) {
    const screen::Job job{task, first_of_cell + offset};
    Both<ulpgate_view> results{};
    for (std::size_t side = 0; side < results.size(); ++side) {
      results[side] =
          on_comparing_device(streams_[side].evaluate(kernels[side], screens[side], job, span_length_), side,
                              size_of(task.signature.result));
    }
    measure_changes(results, screens[comparer_], job, found);
  }
  return found;
}

void ChangeStream::measure_changes(const Both<ulpgate_view>& results, const Screen& screen,
                                   const screen::Job& job, CellChanges& found) {
  const std::array attributes{attribute_for(job)};
  screen::ChangeTally tally;
  const ulpgate_view tally_view = vector_view(tally_.get(), ULPGATE_U8, sizeof tally);
  comparer().upload(tally_.get(), &tally, sizeof tally);
  (*differ_)(results, {{tally_view, vector_view(indices_.get(), ULPGATE_U32, span_length_)}}, attributes);
  comparer().download(&tally, tally_.get(), sizeof tally);
  if (tally.changed == 0) return;

  const ulpgate_view indices = vector_view(indices_.get(), ULPGATE_U32, tally.changed);
  const ulpgate_view ends = vector_view(ends_.get(), ULPGATE_F64, 2 * tally.changed);
  screen.enclose({{indices}}, {{ends}}, screen.attributes());
  (*measure_changes_)(
      {{results[0], results[1], indices, ends}},
      {{tally_view, vector_view(deferred_.get(), ULPGATE_U8, span_length_ * sizeof(screen::DeferredChange))}},
      attributes);
  comparer().download(&tally, tally_.get(), sizeof tally);

  found.tally.changed += tally.changed;
  found.tally.undecided += tally.undecided;
  if (tally.undecided != 0) {
    found.deferred.resize(found.tally.undecided);
    comparer().download(&found.deferred[found.deferred.size() - tally.undecided], deferred_.get(),
                        tally.undecided * sizeof(screen::DeferredChange));
  }
  const std::size_t size = size_of(job.task.signature.result);
  for (std::size_t direction = 0; direction < decided_directions; ++direction) {
    found.tally.counts[direction] += tally.counts[direction];
    if (tally.keys[direction] <= found.tally.keys[direction]) continue;
    found.tally.keys[direction] = tally.keys[direction];
    screen::DeferredChange& record = found.records[direction];
    record = {screen::index_in(tally.keys[direction], job.first), 0, 0};
    const std::size_t offset = (record.index - job.first) * size;
    comparer().download(&record.before, static_cast<const std::byte*>(results[0].data) + offset, size);
    comparer().download(&record.after, static_cast<const std::byte*>(results[1].data) + offset, size);
  }
}

}  // namespace ulpgate::harness
