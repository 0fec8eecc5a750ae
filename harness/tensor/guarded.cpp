#include "harness/tensor/guarded.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "harness/tensor/operands.hpp"

namespace ulpgate::harness::tensor {
namespace {

const Kernel& pattern_kernel(const Backend& backend, const std::string& name) {
  const Kernel* found = backend.find(name);
  if (found == nullptr) throw Refusal("its screen.so is from before the tensor suites", ULPGATE_UNSUPPORTED);
  return *found;
}

template <class T>
ulpgate_attribute as_words(const char* name, const T& value) {
  return {name, ULPGATE_U64, static_cast<std::int64_t>(sizeof value / 8), &value};
}

}  // namespace

Guarded::Guarded(const Backend& backend, std::size_t element_size, std::int64_t length, Bits poison,
                 std::int64_t guard_length)
    : backend_(backend),
      element_size_(static_cast<std::int64_t>(element_size)),
      length_(length),
      poison_(poison),
      guard_size_(1024 + (guard_length * element_size_ + 255) / 256 * 256),
      memory_(backend.allocate(length * element_size + 2 * guard_size_)) {
  this->poison();
}

template <class Work>
void Guarded::for_each_stretch(std::int64_t begin, std::int64_t end, const Work& work) const {
  constexpr std::array words{ULPGATE_U8, ULPGATE_U16, ULPGATE_U32, ULPGATE_U64};
  const ulpgate_type type = words.at(std::countr_zero(static_cast<Bits>(element_size_)));
  // The host's launches run on the calling thread.
  const std::int64_t stretch = backend_.device().streams == 0 ? 1 << 20 : end - begin;
  in_pieces(end - begin, stretch, [&](std::int64_t from, std::int64_t to) {
    work(vector_view(at(begin + from), type, to - from), begin + from);
  });
}

void Guarded::fill(std::int64_t begin, std::int64_t end, const screen::Pattern& pattern) const {
  for_each_stretch(begin, end, [&](const ulpgate_view& view, std::int64_t start) {
    pattern_kernel(backend_, "pattern/fill")({}, {{view}},
                                             {{as_words("pattern", pattern), as_words("start", start)}});
  });
}

void Guarded::fill(const screen::Pattern& pattern) const { fill(0, length_, pattern); }

void Guarded::poison() const {
  fill(-guard_size_ / element_size_, length_ + guard_size_ / element_size_, {poison_});
}

screen::PatternTally Guarded::compare(const screen::Pattern& pattern) const {
  screen::PatternTally total;
  std::mutex adding;
  for_each_stretch(0, length_, [&](const ulpgate_view& view, std::int64_t start) {
    screen::PatternTally part;
    const Buffer tally = backend_.allocate(sizeof part);
    backend_.upload(tally.get(), &part, sizeof part);
    pattern_kernel(backend_, "pattern/compare")(
        {{view}}, {{vector_view(tally.get(), ULPGATE_U8, sizeof part)}},
        {{as_words("pattern", pattern), as_words("start", start), as_words("poison", poison_)}});
    backend_.download(&part, tally.get(), sizeof part);
    const std::scoped_lock lock(adding);
    total = {total.compared + part.compared, total.different + part.different,
             total.unwritten + part.unwritten, std::max(total.first_inverted, part.first_inverted),
             total.digest + part.digest};
  });
  return total;
}

std::uint64_t Guarded::broken_in(const std::byte* guard) const {
  // Equal to itself one element on, it is all like its first.
  if (std::memcmp(guard, &poison_, element_size_) == 0 &&
      std::memcmp(guard, guard + element_size_, guard_size_ - element_size_) == 0)
    return 0;
  std::uint64_t broken = 0;
  for (std::int64_t i = 0; i < guard_size_; i += element_size_)
    broken += std::memcmp(guard + i, &poison_, element_size_) == 0 ? 0 : 1;
  return broken;
}

std::uint64_t Guarded::broken_guards() const {
  std::uint64_t broken = 0;
  std::vector<std::byte> guard(guard_size_);
  for (const std::byte* start : {memory_.get(), at(length_)}) {
    backend_.download(guard.data(), start, guard.size());
    broken += broken_in(guard.data());
  }
  return broken;
}

std::uint64_t Guarded::download_with_guards(std::vector<std::byte>& elements) const {
  const std::int64_t size = length_ * element_size_;
  std::vector<std::byte> all(size + 2 * guard_size_);
  backend_.download(all.data(), memory_.get(), all.size());
  elements.assign(all.begin() + guard_size_, all.end() - guard_size_);
  return broken_in(all.data()) + broken_in(all.data() + guard_size_ + size);
}

reports::CaseResult short_of_memory(const Backend& backend, const std::string& id,
                                    std::int64_t bytes_needed) {
  const std::int64_t total = backend.device_facts().memory;
  const std::string need = fmt::format("it needs {} MiB of the device's memory", (bytes_needed >> 20) + 1);
  // Even on an idle device, the driver and the loaded kernels keep a part.
  if (total > 0 && bytes_needed > total - total / 10) {
    return reports::without_figures(id, reports::NotRunCause::unsupported,
                                    fmt::format("{}, which is {} MiB in all", need, total >> 20));
  }
  reports::CaseResult result =
      reports::without_figures(id, reports::NotRunCause::fault,
                               "out of memory: " + need + "; free that much, or leave it out with --skip");
  result.observations.lacked_memory = true;
  return result;
}

reports::CaseResult for_full_effort(const std::string& id) {
  return reports::without_figures(id, reports::NotRunCause::needs_full_effort,
                                  "an array this large is for --effort full");
}

reports::CaseResult too_large_to_emulate(const std::string& id) {
  return reports::without_figures(id, reports::NotRunCause::unsupported,
                                  "its shapes are too large to emulate");
}

}  // namespace ulpgate::harness::tensor
