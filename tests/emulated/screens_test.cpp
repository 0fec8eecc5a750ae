// HIP's screens, emulated, against the host's. Both are given the same outputs, some of them wrong on
// purpose.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <set>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/changes/counter.hpp"
#include "harness/check/check.hpp"
#include "harness/search/fit.hpp"
#include "harness/search/scanner.hpp"
#include "harness/sweep/sweep.hpp"
#include "harness/tensor/guarded.hpp"
#include "suites/catalogue.hpp"
#include "tests/emulated/emulated.hpp"

namespace ulpgate::harness {
namespace {

class EmulatedScreens : public tests::Emulated {
 protected:
  // The host, and then the emulated GPU with its own screen.
  static Both<const Backend*> backends() {
    static const Backend host(installed_backend("host"));
    static const Backend hip(installed_backend("hip"), &emulator(), EmulatedScreen::of_hip);
    return {&host, &hip};
  }
  static const emulator::Control& emulator() {
    static const emulator::Control& control = start_emulator("");
    return control;
  }

  void TearDown() override {
    if (!tests::can_emulate()) return;
    EXPECT_STREQ(emulator().take_fault(), nullptr);
  }

  static void expect_alike_on_sampled_spans(const Case& subject);
};

// The correctly rounded result, but at about one input in fifty: some steps off, of the other sign, or with
// every bit set, which is a NaN.
Bits planted_output(const Case& subject, const Point& point) {
  const std::optional<Exact> truth = subject.truth_at(point);
  const Type type = subject.signature.result;
  const Bits right = truth ? round_to(format_of(type), *truth, subject.rounding) : 0;
  const Bits draw = scramble(point[0] + 3 * point[1] + 1);
  if (draw % 50 != 0) return right;
  const Bits all_bits = ~Bits{0} >> (64 - width_of(type));
  const std::array wrong{right + 1, right - 2, right + 5 + (draw >> 58), right ^ (all_bits / 2 + 1),
                         all_bits};
  return wrong.at((draw >> 32) % wrong.size()) & all_bits;
}

// It runs on the host, which can read an emulated GPU's memory as well as its own.
Kernel kernel_giving(const Signature& signature, const std::function<Bits(const Point&)>& output_at) {
  return Kernel([=](const KernelCall& call) {
    const std::size_t size = size_of(signature.result);
    for (std::int64_t i = 0; i < call.outputs[0].shape[0]; ++i) {
      Point point{};
      for (int k = 0; k < signature.arity; ++k) {
        const std::size_t step = size_of(signature.arguments.at(k));
        std::memcpy(&point.at(k), static_cast<const char*>(call.inputs[k].data) + i * step, step);
      }
      const Bits output = output_at(point);
      std::memcpy(static_cast<char*>(call.outputs[0].data) + i * size, &output, size);
    }
  });
}

// All that a sweep counts, and the inputs that it finds worst.
std::string findings_in(const reports::CaseResult& result) {
  const reports::Figures& all = result.figures;
  std::string text = fmt::format(
      "digest {}, inputs {}, undecided {}, misrounded {}, failed {}, known {}, flushed {}, steps {}, {}, "
      "{}\n",
      result.digest, all.inputs, all.undecided, all.misrounded, all.failed, all.known, all.flushed,
      all.max_steps, all.mismatches, result.left_out);
  for (const reports::Bin& bin : result.histogram) text += fmt::format("{} ", bin.count);
  // Which of the lesser errors are listed depends on which outputs a screen left to the reference.
  const auto add = [&](const reports::Sample& sample) {
    text += fmt::format("\n{} gave {}", fmt::join(sample.eval_args, " "), sample.got);
  };
  if (all.worst.empty()) return text;
  add(all.worst.front());
  add(*std::ranges::max_element(all.worst, {}, &reports::Sample::ulp));
  return text;
}

void EmulatedScreens::expect_alike_on_sampled_spans(const Case& subject) {
  const budgets::Budget budget{budgets::parse_file(
      R"({"schema": "ulpgate.budgets/1", "budgets": [{"cases": "*", "max_ulp": 1.25},
          {"cases": "*", "range": {"x": [0.5, 4]}, "max_ulp": 3, "known_failure": "planted"}]})",
      "test")};
  std::map<Point, Bits> outputs;
  std::mutex guard;
  const Kernel kernel = kernel_giving(subject.signature, [&](const Point& point) {
    const std::scoped_lock lock(guard);
    const auto [place, is_new] = outputs.try_emplace(point);
    return is_new ? place->second = planted_output(subject, point) : place->second;
  });
  // As f32: the subnormals' end, around 1, -2.7, 88.7 and the infinity; then a place drawn for the case. As a
  // pair of 16-bit numbers, they cross the second argument's zeros, infinities and NaNs.
  const Bits drawn = Random(0, subject.id, Purpose::samples).bits() % 0x10000000 + 0x38000000;
  Both<Sweeper> sweepers{Sweeper(*backends()[0]), Sweeper(*backends()[1])};
  std::uint64_t failed = 0;
  for (const Bits middle :
       {Bits{0x00800000}, Bits{0x3f800000}, Bits{0xc02d7c00}, Bits{0x42b17218}, Bits{0x7f800000}, drawn}) {
    const Stretch span{middle - 1000, middle + 1100};
    const auto swept_on = [&](std::size_t side) {
      return sweepers.at(side).sweep(subject, kernel, find_screen(*backends().at(side), subject).value(),
                                     budget, {}, span);
    };
    const reports::CaseResult on_the_host = swept_on(0);
    failed += on_the_host.figures.failed;
    // A screen must be right whatever bits the hardware's approximations have.
    emulator().set_model(
        static_cast<emulator::Model>(scramble(middle + drawn) % emulator::model_names.size()));
    EXPECT_EQ(findings_in(swept_on(1)), findings_in(on_the_host))
        << subject.id << fmt::format(" around {:#x}", middle);
  }
  EXPECT_GT(failed, 0U) << subject.id;
}

TEST_F(EmulatedScreens, EqualTheHostsForEveryFunctionAndShape) {
  std::set<std::string> untried;
  for (const std::string& name : backends()[1]->kernel_names()) {
    if (name.starts_with("screen/") && !name.starts_with("screen/formula/")) untried.insert(name);
  }
  EXPECT_GT(untried.size(), 50U);
  std::set<std::pair<std::string, Rounding>> tried;
  for (const Case* each : suites::select({"elementwise/*", "special/*"})) {
    if (each->procedure || !find_screen(*backends()[0], *each) ||
        !tried.emplace(own_screen_of(*each), each->rounding).second)
      continue;
    expect_alike_on_sampled_spans(*each);
    untried.erase(own_screen_of(*each));
  }
  EXPECT_THAT(untried, testing::IsEmpty());
}

TEST_F(EmulatedScreens, EqualTheHostsForFormulas) {
  for (const Check& check :
       {Check{"", "x / (1 + exp(-x))", "f32", "", "", ""},
        Check{"", "0.5 * x * (1 + erf(x / sqrt(2)))", "f32", "bf16", "", ""},
        Check{"", "log(abs(x)) * sin(x) + tanh(x)", "f32", "", "", ""},
        Check{"", "sqrt(x * x + y * y)", "f16", "", "", ""}, Check{"", "x * y + 1", "bf16", "f32", "", ""}}) {
    SCOPED_TRACE(check.truth);
    const Case subject = case_of(check);
    ASSERT_TRUE(find_screen(*backends()[1], subject).value().program);
    expect_alike_on_sampled_spans(subject);
  }
}

TEST_F(EmulatedScreens, FindTheSameWorstInputOfAWindow) {
  for (const char* id : {"elementwise/libm/exp/f64", "elementwise/libm/atan2/f32"}) {
    const Case& subject = suites::case_named(id);
    const Signature& signature = subject.signature;
    const Format format = format_of(signature.result);
    const Kernel kernel = kernel_giving(signature, [&](const Point& point) {
      return round_to(format, subject.truth_at(point).value()) +
             (scramble(point[0] + point[1]) % 300 == 0 ? 3 : 0);
    });
    Random random(0, id, Purpose::search);
    const Point middle{round_to(format, 1.3), signature.arity == 2 ? round_to(format, 0.7) : 0};
    const screen::Window window = fit_window(subject, middle, 4096, random).value().window;
    Both<screen::Slice> found{{{window}, {window}}};
    for (std::size_t side = 0; side < found.size(); ++side)
      Scanner(*backends().at(side), kernel, signature, 4096).scan({&found.at(side), 1});
    EXPECT_GT(found[0].worst_error(), 2.5) << id;
    EXPECT_EQ(std::tuple(found[1].compared, found[1].worst_index(), found[1].output),
              std::tuple(found[0].compared, found[0].worst_index(), found[0].output))
        << id;
  }
}

TEST_F(EmulatedScreens, WeighChangesAlike) {
  const Case& subject = suites::case_named("elementwise/libm/exp/f32");
  constexpr std::size_t count = 4096;
  const screen::Job job{subject.task({}), 0x3fa00000};
  Both<std::vector<std::uint32_t>> outputs;
  for (Bits index = job.first; index < job.first + count; ++index) {
    outputs[0].push_back(round_to(format_of(Type::f32), subject.truth_at({index}).value()) +
                         (index % 7 == 0 ? 2 : 0));
    outputs[1].push_back(planted_output(subject, {index}));
  }
  const auto tally_on = [&](const Backend& backend) {
    std::vector<Buffer> buffers;
    const auto array = [&](ulpgate_type type, std::size_t length, std::size_t size,
                           const void* values = nullptr) {
      void* data = buffers.emplace_back(backend.allocate(length * size)).get();
      if (values != nullptr) backend.upload(data, values, length * size);
      return vector_view(data, type, length);
    };
    screen::ChangeTally tally;
    const ulpgate_view before = array(ULPGATE_F32, count, 4, outputs[0].data());
    const ulpgate_view after = array(ULPGATE_F32, count, 4, outputs[1].data());
    const ulpgate_view totals = array(ULPGATE_U8, sizeof tally, 1, &tally);
    ulpgate_view indices = array(ULPGATE_U32, count, 4);
    (*backend.find("differ"))({{before, after}}, {{totals, indices}}, {{attribute_for(job)}});
    backend.download(&tally, totals.data, sizeof tally);
    indices.shape[0] = static_cast<std::int64_t>(tally.changed);
    const ulpgate_view ends = array(ULPGATE_F64, 2 * tally.changed, 8);
    find_screen(backend, subject).value().enclose({{indices}}, {{ends}});
    (*backend.find("weigh"))({{before, after, indices, ends}},
                             {{totals, array(ULPGATE_U8, count * sizeof(screen::DeferredChange), 1)}},
                             {{attribute_for(job)}});
    backend.download(&tally, totals.data, sizeof tally);
    const auto worst = [&](ChangeDirection direction) {
      return screen::index_in(tally.keys.at(static_cast<std::size_t>(direction)), job.first);
    };
    return std::tuple(tally.changed, tally.undecided, tally.counts, worst(ChangeDirection::better),
                      worst(ChangeDirection::worse));
  };
  const auto on_the_host = tally_on(*backends()[0]);
  EXPECT_GT(std::get<0>(on_the_host), count / 7);
  EXPECT_EQ(tally_on(*backends()[1]), on_the_host);
}

TEST_F(EmulatedScreens, TheHostsCountsWhatChangedInAnEmulatedSweep) {
  const Case& subject = suites::case_named("elementwise/libm/exp/f32");
  const Backend& host = *backends()[0];
  const Backend hip(installed_backend("hip"), &emulator());
  std::vector<Point> points;
  for (Bits index = 0x3f800000; index < 0x40000000; ++index) points.push_back({index});
  const auto outputs_on = [&](const Backend& backend) {
    return evaluate(backend, *backend.find(subject.kernel), subject.signature, points).values;
  };
  const std::vector<Bits> of_the_host = outputs_on(host);
  const std::vector<Bits> of_hip = outputs_on(hip);
  std::uint64_t changed = 0;
  for (std::size_t i = 0; i < points.size(); ++i) changed += of_the_host[i] == of_hip[i] ? 0 : 1;
  ASSERT_GT(changed, 0U);

  const std::vector cells{CellTable(subject.signature).cell_of(points.front())};
  EXPECT_EQ(ChangeCounter(host, hip).in_cells(subject, cells).changed, changed);
  EXPECT_EQ(ChangeCounter(hip, hip).in_cells(subject, cells).changed, 0U);
}

TEST_F(EmulatedScreens, WriteAndComparePatternsAlike) {
  const screen::Pattern pattern{0x11, 0x6c, 3};
  for (const std::size_t size : {1, 2, 4, 8}) {
    const auto tally_on = [&](const Backend& backend) {
      const Bits poison = 0x7d;
      const Bits wrong = 0x7e;
      const tensor::Guarded array(backend, size, 5003, poison);
      array.fill(pattern);
      backend.upload(array.at(1234), &wrong, size);
      backend.upload(array.at(5002), &poison, size);
      const screen::PatternTally tally = array.compare(pattern);
      EXPECT_EQ(std::tuple(tally.compared, tally.different, tally.unwritten, ~tally.first_inverted),
                std::tuple(5003U, 2U, 1U, 1234U));
      EXPECT_EQ(array.broken_guards(), 0U);
      return tally.digest;
    };
    EXPECT_EQ(tally_on(*backends()[1]), tally_on(*backends()[0]));
  }
}

}  // namespace
}  // namespace ulpgate::harness
