// The readers of users' files, in memory: what they make of each form, and a short seeded fuzz.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <sstream>

#include "harness/outputs/csv.hpp"
#include "harness/outputs/npy.hpp"
#include "harness/outputs/npy_header.hpp"
#include "harness/outputs/numeral.hpp"
#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

using testing::HasSubstr;
using Pairs = std::vector<std::pair<Bits, Bits>>;

struct Reading {
  Pairs pairs;
  std::string refusal;
  std::string warnings;
};

template <class Open>
Reading read_all(const Open& open, double max_ulp = 0) {
  Reading reading;
  try {
    const std::unique_ptr<Rows> rows = open();
    for (OutputRow row; rows->read(row);) reading.pairs.emplace_back(row.point[0], row.got);
    for (const std::string& warning : rows->warnings(max_ulp)) reading.warnings += warning + "\n";
  } catch (const BadInput& error) {
    reading.refusal = error.what();
  }
  return reading;
}

Reading read_csv(const std::string& text, Type type = Type::f32, double max_ulp = 0) {
  std::istringstream stream(text);
  return read_all([&] { return csv_rows({type, 1, {type}}, stream, "t.csv"); }, max_ulp);
}

Reading read_npy(const std::string& x, const std::string& result) {
  std::istringstream one(x);
  std::istringstream other(result);
  return read_all([&] { return npy_rows({Type::f32, 1, {Type::f32}}, {{one, "x.npy"}, {other, "r.npy"}}); });
}

const std::vector<std::string> saved_forms{
    "1.5,-0.25\n-inf,nan\n2,1024\n",
    "x,y\n1.5,-0.25\n-inf,nan\n2,1024",
    "\xef\xbb\xbf"
    "1.5,-0.25\r\n-Infinity,NaN\r\n2,1024\r\n",
    "1.5,-0.25\r-INF,NAN\r2,1024\r",
    "exp on an H100, in f32;\n;\nx;result\n1,5;-0,25\n\n;\n-inf;nan\n2;1,024E+03\n\n",
    "x\ty\n1,5\t-,25\t\n-inf\tnan\t\n+2\t1024\t\n",
    "# x y\n  1.5e0   -2.5e-1\n -inf nan\n# the end is near\n2. 1024\n",
    "\"x\",\"y\"\n\"1,5\",\"-0,25\"\n\"-inf\", \"nan\"\n 2 , 1024 ,\n",
    "sep=;\n0x1.8p+0;-0X1P-2\n-inf;nan\nbits:0x40000000;0x4p8\n",
};

TEST(Csv, EverySavedFormGivesTheSameRows) {
  const Pairs clean{{0x3fc00000, 0xbe800000}, {0xff800000, 0x7fc00000}, {0x40000000, 0x44800000}};
  for (const std::string& text : saved_forms) {
    const Reading reading = read_csv(text);
    EXPECT_EQ(reading.refusal + reading.warnings, "") << text;
    EXPECT_EQ(reading.pairs, clean) << text;
  }
}

TEST(Csv, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, const char*>> refusals{
      {"", "t.csv: it has no rows"},
      {"\n,\n# only this\n", "it has no rows"},
      {"x,y\n", "line 1: no row of 2 numbers"},
      {"1,2\r\n\r\n3,4,5\r\n", "line 3: '3,4,5' has 3 columns"},
      {"1,2\n3,\n", "line 2: column 2 (the result): it is empty"},
      {"1,2\n,4\n", "line 2: column 1 (x): it is empty"},
      {"1,2\nx,y\n3,4\n", "line 2: column 1 (x): 'x' is not a number"},
      {"1,2\n#NUM!,#NUM!\n", "line 2: column 1"},
      {"1,2\n3,\"4\n5,6\n", "line 2"},
      {"1.O,2.O\n3,4\n", "line 1: column 1 (x): '1.O'"},
      {"oops,2\n3,4\n", "line 1: column 1"},
      {"\u22121,\u22122\n3,4\n", "line 1: column 1"},
      {"1.5;2;7\n3,4\n", "line 1: '1.5;2;7' has 1 column"},
      {"x,y\nlost,lost\n3,4\n", "line 2: column 1"},
      {"N/A,N/A\n3,4\n", "line 1: column 1"},
      {"i,x,y\n0,1.5,2\n", "line 2: '0,1.5,2' has 3 columns"},
      {"result,x\n1,2\n", "line 1: the header has the result before"},
      {"1,5;2\n1.024;3\n", "line 2: column 1 (x): it has '.' in a number, and line 1 has ','"},
      {"1;1,024.5\n", "line 1: column 2 (the result): '1,024.5' is not a number"},
      {"0x3f800000,1\n", "may be an encoding"},
      {"0x1.0000001p0,1\n", "is not a value of f32"},
      {"1,1e39\n", "is past the range of f32"},
      {std::string("1\0,\0", 4), "line 1: it has a zero byte"},
      {"1,2\n" + std::string(70000, '1'), "line 2: it is longer than 65536 bytes"},
  };
  for (const auto& [text, cause] : refusals)
    EXPECT_THAT(read_csv(text).refusal, HasSubstr(cause)) << text.substr(0, 40);
}

template <class Float>
std::string printed(const char* argument_format, const char* result_format) {
  std::mt19937_64 random(1);
  std::string text;
  for (int row = 0; row < 4000; ++row) {
    const auto x = static_cast<Float>(static_cast<double>(random() >> 11) * 0x1p-50);
    text += fmt::format(fmt::runtime(argument_format), x) + ",";
    text += fmt::format(fmt::runtime(result_format), std::exp(x)) + "\n";
  }
  return text;
}

TEST(Csv, WarnsOfTooFewDigitsAndOfNothingElse) {
  for (const char* enough : {"{}", "{:.9g}", "{:.17g}", "{:.18e}", "{:a}"})
    EXPECT_EQ(read_csv(printed<float>(enough, enough), Type::f32, 100).warnings, "") << enough;
  for (const char* enough : {"{}", "{:.17g}", "{:.25g}"})
    EXPECT_EQ(read_csv(printed<double>(enough, enough), Type::f64, 100).warnings, "") << enough;
  const auto too_few = HasSubstr("column 2 (the result) has too few digits");
  for (const char* cut : {"{:g}", "{:.8g}", "{:.6f}", "{:.3e}"})
    EXPECT_THAT(read_csv(printed<float>("{}", cut)).warnings, too_few) << cut;
  for (const char* cut : {"{:.9g}", "{:.15g}", "{:.16g}"})
    EXPECT_THAT(read_csv(printed<double>("{}", cut), Type::f64).warnings, too_few) << cut;
  EXPECT_THAT(read_csv("1,2.71828\n").warnings, too_few);
  EXPECT_THAT(read_csv("1,2.71828\n0.5,1.6487212\n", Type::f32, 7).warnings, too_few);
  EXPECT_EQ(read_csv("1,2.7182817\n0.1,1.105171\n").warnings, "");

  // Short arguments are doubted only where the errors are large.
  const std::string short_arguments = printed<float>("{:.3f}", "{}");
  EXPECT_EQ(read_csv(short_arguments, Type::f32, 1).warnings, "");
  EXPECT_THAT(read_csv(short_arguments, Type::f32, 100).warnings,
              HasSubstr("column 1 (x) has too few digits"));
  EXPECT_THAT(read_csv(printed<double>("{}", "{}")).warnings, HasSubstr("not values of f32"));
}

TEST(Csv, KeepsARowThatMayBePandasHeaderAndWarns) {
  const Reading reading = read_csv("\n0,1\n2,4.0\n");
  EXPECT_EQ(reading.pairs, (Pairs{{0, 0x3f800000}, {0x40000000, 0x40800000}}));
  EXPECT_THAT(reading.warnings, HasSubstr("line 2 is judged as a row, but pandas"));
  for (const char* row : {"x,y\n0,1\n", "2,4\n0,1\n", "0.0,1.0\n", "0,2\n"})
    EXPECT_EQ(read_csv(row).warnings, "") << row;
}

// MPFR is the second opinion. Ties between two values are where rounding through a double goes wrong.
TEST(Numeral, IsRoundedOnce) {
  std::mt19937_64 random(2);
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64}) {
    const Format format = format_of(type);
    for (int i = 0; i < 1000; ++i) {
      const Bits bits = random() % (i % 4 == 0 ? format.min_normal() : format.max_finite());
      const double value = decode(format, bits);
      const double tie = value / 2 + decode(format, bits + 1) / 2;
      std::string over_tie = fmt::format("{:.200e}", tie);
      over_tie.insert(over_tie.find('e'), "1");
      for (const std::string& text :
           {fmt::format("-{:a}", value), fmt::format("{:.{}e}", tie, i % 30), over_tie})
        ASSERT_EQ(read_numeral(type, text).bits, parse_value(type, text)) << text;
    }
  }
  EXPECT_EQ(read_numeral(Type::f32, "1.000000059604644775390625001").bits, 0x3f800001U);
  EXPECT_EQ(read_numeral(Type::f64, "-1e-999999999999").bits, Bits{1} << 63);
  EXPECT_EQ(read_numeral(Type::i32, "-3.000e+00").bits, 0xfffffffdU);
  EXPECT_THROW(read_numeral(Type::i32, "3.5"), BadInput);
}

std::string array_of(const NpyHeader& header, std::size_t bytes) {
  return npy_header_bytes(header) + std::string(bytes, '\1');
}

TEST(Npy, RefusesWhatDoesNotFit) {
  const std::string six = array_of({"<f4", false, {2, 3}}, 24);
  ASSERT_EQ(read_npy(six, array_of({">f4", true, {6, 1}}, 24)).pairs.size(), 6U);
  const std::vector<std::pair<std::string, const char*>> refusals{
      {"", "r.npy: it is empty"},
      {"1,2\n3,4\n", "not a .npy file"},
      {array_of({"<f8", false, {6}}, 48), "it holds float64, and f32 needs float32"},
      {array_of({"<u4", false, {6}}, 24), "it holds uint32"},
      {array_of({"|O", false, {6}}, 24), "it holds '|O'"},
      {array_of({"<f4", false, {5}}, 20), "differ in length: x.npy is (2, 3), and r.npy is (5,)"},
      {array_of({"<f4", false, {3, 2}}, 24), "differ in shape"},
      {array_of({"<f4", false, {0, 3}}, 0), "its array is empty"},
      {array_of({"<f4", false, {1ULL << 32, 1ULL << 32}}, 0), "more than 2^48"},
      {six + six, "goes on after its 6 elements"},
      {std::string(npy_magic) + std::string("\2\0\xff\xff\xff\xff", 6), "longer than 65536"},
      {std::string(npy_magic) + std::string("\4\0", 2), "version 4.0"},
  };
  for (const auto& [bytes, cause] : refusals) EXPECT_THAT(read_npy(six, bytes).refusal, HasSubstr(cause));
  for (std::size_t length = npy_magic.size(); length < six.size(); ++length)
    EXPECT_THAT(read_npy(six, six.substr(0, length)).refusal, HasSubstr("truncated")) << length;
}

std::string mutated(std::string text, std::mt19937_64& random) {
  constexpr std::string_view telling = "0123456789.,;\t \n\r\"'#+-epx(){}:";
  for (std::uint64_t edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const std::size_t place = random() % text.size();
    const char byte = random() % 4 == 0 ? static_cast<char>(random()) : telling[random() % telling.size()];
    const std::size_t removed = random() % 3;
    text.replace(place, removed, random() % 2, byte);
  }
  return text;
}

TEST(OutputsFuzz, EveryLineOfACsvIsARowOrIsAccountedFor) {
  std::mt19937_64 random(3);
  int accepted = 0;
  for (int i = 0; i < 10000; ++i) {
    const std::string text = mutated(saved_forms[i % saved_forms.size()], random);
    std::istringstream stream(text);
    std::vector<std::uint64_t> lines;
    try {
      const std::unique_ptr<Rows> rows = csv_rows({Type::f32, 1, {Type::f32}}, stream, "t.csv");
      for (OutputRow row; rows->read(row);) lines.push_back(row.place);
    } catch (const BadInput& error) {
      ASSERT_THAT(error.what(), testing::AnyOf(HasSubstr(": line "), HasSubstr("no rows"))) << text;
      continue;
    }
    ++accepted;
    ASSERT_FALSE(lines.empty()) << text;
    // A line that begins with a digit is a row.
    std::uint64_t line = 1;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool begins = at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r';
      if (begins && text[at] >= '0' && text[at] <= '9') {
        ASSERT_THAT(lines, testing::Contains(line)) << text;
      }
      line += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n') ? 1 : 0;
    }
  }
  EXPECT_GT(accepted, 500);
  EXPECT_LT(accepted, 9500);
}

TEST(OutputsFuzz, AnArrayIsReadWholeOrRefused) {
  std::mt19937_64 random(4);
  const std::string flat = array_of({"<f4", false, {24}}, 96);
  const std::string cube = array_of({">f4", true, {2, 3, 4}}, 96);
  int accepted = 0;
  for (int i = 0; i < 10000; ++i) {
    const Reading reading = read_npy(flat, mutated(cube, random));
    ASSERT_EQ(reading.pairs.size(), reading.refusal.empty() ? 24U : 0U);
    accepted += reading.refusal.empty() ? 1 : 0;
  }
  EXPECT_GT(accepted, 500);
  EXPECT_LT(accepted, 9500);
}

}  // namespace
}  // namespace ulpgate::harness
