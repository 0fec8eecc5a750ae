#include "screens/pattern.hpp"

#include <algorithm>

#include "platform.hpp"

namespace ulpgate::screen {
namespace {

constexpr std::int64_t per_lane = 64;
constexpr std::int64_t per_group = per_lane * platform::group_size;

// A piece of an array, whose first element has the index `start`.
template <class Word>
struct WordSpan {
  Word* words;
  std::int64_t length;
  Bits start;
  Pattern pattern;

  template <class Visit>
  ULPGATE_DEVICE void for_each(std::int64_t group, int lane, const Visit& visit) const {
    const std::int64_t end = std::min(length, (group + 1) * per_group);
    for (std::int64_t i = group * per_group + lane; i < end; i += platform::group_size)
      visit(words[i], start + i, static_cast<Word>(pattern.at(start + i)));
  }
};

template <class Word>
struct PatternFiller {
  WordSpan<Word> stretch;

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    stretch.for_each(group, lane, [](Word& word, Bits /*index*/, Word right) { word = right; });
  }
};

template <class Word>
struct PatternComparer {
  WordSpan<Word> stretch;
  Bits poison;
  PatternTally* tally;

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    PatternTally own;
    stretch.for_each(group, lane, [&](Word word, Bits index, Word right) {
      ++own.compared;
      own.digest += scramble(scramble(index) ^ word);
      if (word == right) return;
      ++own.different;
      own.unwritten += word == static_cast<Word>(poison) ? 1 : 0;
      own.first_inverted = std::max(own.first_inverted, ~index);
    });
    platform::add_together(&tally->compared, own.compared);
    platform::add_together(&tally->different, own.different);
    platform::add_together(&tally->unwritten, own.unwritten);
    platform::raise_together(&tally->first_inverted, own.first_inverted);
    platform::add_together(&tally->digest, own.digest);
  }
};

template <class T>
T attribute_of(const ulpgate_call& call, const char* name) {
  const ulpgate_attribute* found = abi::find_attribute(call, name);
  return found == nullptr ? T{} : *static_cast<const T*>(found->values);
}

template <class Word, bool compare>
void launch_on(const ulpgate_call& call, const ulpgate_view& view) {
  const WordSpan<Word> stretch{static_cast<Word*>(view.data), view.shape[0],
                               attribute_of<Bits>(call, "start"), attribute_of<Pattern>(call, "pattern")};
  const std::int64_t groups = (stretch.length + per_group - 1) / per_group;
  if constexpr (compare) {
    platform::launch(groups, PatternComparer<Word>{stretch, attribute_of<Bits>(call, "poison"),
                                                   static_cast<PatternTally*>(call.outputs->data)});
  } else {
    platform::launch(groups, PatternFiller<Word>{stretch});
  }
}

template <bool compare>
ulpgate_status run_pattern(const ulpgate_call* call, ulpgate_message* message) {
  const ulpgate_view& view = compare ? *call->inputs : *call->outputs;
  switch (view.type) {
    case ULPGATE_U8:
      launch_on<std::uint8_t, compare>(*call, view);
      break;
    case ULPGATE_U16:
      launch_on<std::uint16_t, compare>(*call, view);
      break;
    case ULPGATE_U32:
      launch_on<std::uint32_t, compare>(*call, view);
      break;
    default:
      launch_on<std::uint64_t, compare>(*call, view);
  }
  return platform::finish(message);
}

const abi::KernelRegistration pattern_fill("pattern/fill", run_pattern<false>);
const abi::KernelRegistration pattern_compare("pattern/compare", run_pattern<true>);

}  // namespace
}  // namespace ulpgate::screen
