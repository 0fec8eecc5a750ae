// Files as pandas, Fortran and NumPy write them, through `judge`: read, or refused, and never misread.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class OtherPrograms : public Program {
 protected:
  json judged(const std::string& arguments, const std::string& text, int status) {
    write("rows.csv", text);
    write("report.json", R"({"cases": [null]})");
    last = ulpgate("judge " + arguments + " rows.csv --out report.json");
    EXPECT_EQ(last.status, status) << text << last.out << last.err;
    return json::parse(read_text(folder / "report.json"))["cases"][0];
  }

  void expect_refused(const std::string& arguments, const std::string& text, const std::string& cause) {
    SCOPED_TRACE(text);
    write("rows.csv", text);
    expect_refusal("judge " + arguments + " rows.csv", 2, {cause});
  }
};

TEST_F(OtherPrograms, PandasIndexAndEmptyNaNAreRead) {
  const std::string sqrt = "sqrt f32 --max-ulp 0";
  const json plain = judged(sqrt, "-1,nan\n4,2\n9,3\n", 0);
  for (const char* text : {
           "x,y\n-1.0,\n4.0,2.0\n9.0,3.0\n",
           ",x,y\n0,-1.0,\n1,4.0,2.0\n2,9.0,3.0\n",
           ",0,1\n0,-1.0,\n1,4.0,2.0\n2,9.0,3.0\n",
           ";x;y\n7;-1,0;\n3;4,0;2,0\n5;9,0;3,0\n",
           "\tx\ty\na\t-1.0\t\nb\t4.0\t2.0\nc\t9.0\t3.0\n",
           ",,x,y\na,0,-1.0,\na,1,4.0,2.0\nb,0,9.0,3.0\n",
           ",Unnamed: 0,x,y\n0,0,-1.0,\n1,1,4.0,2.0\n2,2,9.0,3.0\n",
           "x,y,\n-1,,\n4,2,\n9,3,\n",
       }) {
    const json result = judged(sqrt, text, 0);
    EXPECT_EQ(result["input_digest"], plain["input_digest"]) << text;
    EXPECT_EQ(result["digest"], plain["digest"]) << text;
    EXPECT_THAT(last.out, HasSubstr("read as NaN: 1, first on line 2"));
  }
}

TEST_F(OtherPrograms, ResultsThatAreAllNaNDoNotMakeTheIndexAnArgument) {
  const std::string floor = "floor f32 --max-ulp 0";
  const std::string rows = "0,0.0,\n1,1.0,\n2,2.0,\n";
  EXPECT_EQ(judged(floor, ",x,y\n" + rows, 1)["mismatches"]["nan"], 3);
  expect_refused(floor, "i,x,y\n" + rows, "the header names 3 columns");
  for (const std::string& text : {rows, "x,y\n" + rows, std::string(" x y\n0 0.0 \n1 1.0 \n")})
    expect_refused(floor, text, "may be an index");
  for (const char* series : {",y\n0,0.0\n1,1.0\n", ",0\n0,\n1,1.0\n"})
    expect_refused(floor, series, "1 column after an index");
  expect_refused("fmax f32", ",x,y\n0,1.0,1.0\n", "2 columns after an index");
  // The file was cut short.
  expect_refused("sqrt f32", "x,y\n4.0,2.0\n-1.0,", "line 3: column 2 (the result): it is empty");
}

TEST_F(OtherPrograms, PandasHeaderOfNumbersIsNeverAWrongRow) {
  for (const char* text : {"0,1\n1.0,0.0\n", "0,1\n1,0.0\n"})
    expect_refused("log f32 --max-ulp 1", text, "line 1: it may be a row, or the header");
  expect_refused("exp f32 --max-ulp 1", "0,1\n1.0,2.7182817\n", "line 1: it may be a row, or the header");
  EXPECT_EQ(judged("exp f32 --max-ulp 1", "0,1\n1,2.7182817\n", 0)["inputs"], 2);
  EXPECT_EQ(judged("sqrt f32 --max-ulp 1", "x,y\n0,1\n", 1)["inputs"], 1);
}

TEST_F(OtherPrograms, FortransExponentsAreRead) {
  const std::string sqrt = "sqrt f64 --max-ulp 1";
  const json plain = judged(sqrt, "4 2\n1e-200 1e-100\n1e+300 1e+150\n0 0\n", 0);
  for (const char* text : {"  0.4D+01  0.2d1\n  0.1-199  0.1D-99\n  1.0+300  1.0Q+150\n  0.1-999  0.0D+00\n",
                           "0,4D+01;0,2D+01\n1,0-200;1,0-100\n1,0+300;1,0+150\n0,0;0,0\n"}) {
    const json result = judged(sqrt, text, 0);
    EXPECT_EQ(result["input_digest"], plain["input_digest"]) << text;
    EXPECT_EQ(result["digest"], plain["digest"]) << text;
  }
  // A hair over a tie, so that it is rounded from its text.
  judged("abs f32 --max-ulp 0", "0.1000000059604644775390625001D+01 0x1.000002p+0\n", 0);
  for (const std::string field : {"1.5-20", "1.5-020", "15-200", "1.5D", "1.5D+"})
    expect_refused(sqrt, "4,2\n" + field + ",2\n", "is not a number");
}

TEST_F(OtherPrograms, AFirstLineThatCouldBeARowIsNoTitle) {
  for (const std::string line : {"x,y1.0,5.0", "Results:,1,5", "tensor(1.),tensor(5.)", "x=1,y=5", "l.0,S.0",
                                 "-nan(ind,-nan(ind", "inf|5", "<NA>,<NA>", "*****,*****", ",5"})
    expect_refused("sqrt f32", line + "\n4,2\n", "line 1");
  for (const std::string line : {"Results: 1.0 5.0", "x y1.0 5.0", "************"})
    expect_refused("sqrt f32", line + "\n4 2\n", "line 1");
  for (const std::string line :
       {"Information on run 3", "sqrt on an H100, CUDA 12.2", "*** Results ***", "x0,y0"})
    EXPECT_EQ(judged("sqrt f32 --max-ulp 0", line + "\n4,2\n", 0)["inputs"], 1);
}

TEST_F(OtherPrograms, AConversionsResultIsReadInItsOwnType) {
  judged("to_e4m3 f32 --max-ulp 0", "232.04,bits:0x77\n232.04,bits:0x5b80\n232.04,240\n-0,bits:0x80\n", 0);
  judged("to_e4m3_saturating f32 --max-ulp 0 --result e4m3", "1000,bits:0x7e\n", 0);
  judged("to_e5m2 f32 --max-ulp 0", "1,bits:0x3c\n", 0);
  judged("to_e4m3 f32 --max-ulp 0", "232.04,bits:0x76\n", 1);

  judged("to_i32 f32 --max-ulp 0", "16777216,16777216\n3e9,2147483647\n-2.5,-2\n2.5,2.0\n", 0);
  judged("to_i32 f32 --max-ulp 0", "16777216,16777217\n", 1);
  judged("to_i64 f32 --max-ulp 0", "2147483648,2147483647\n", 1);
  expect_refused("to_i32 f32", "5.5,bits:0x5\n", "write the integer in decimal");
}

TEST_F(OtherPrograms, BinaryFilesAreNamedForWhatTheyAre) {
  write("script.py", R"(import gzip, numpy as np
x = np.array([232.04, -1], 'f4')
np.save('x.npy', x)
np.save('bytes.npy', np.array([0x77, 0xb8], 'u1'))
np.save('halves.npy', x.astype('f2'))
np.savez('both.npz', x=x, y=x)
open('rows.gz', 'wb').write(gzip.compress(b'4,2\n'))
)");
  ASSERT_EQ(shell(shell_word(ULPGATE_PYTHON) + " script.py && cp x.npy x.dat && cp both.npz both.pt").status,
            0);
  EXPECT_EQ(ulpgate("judge to_e4m3 f32 x.npy bytes.npy --max-ulp 0").status, 0);
  EXPECT_EQ(ulpgate("judge x f32 x.npy halves.npy --max-ulp 0.5 --result f16").status, 0);
  expect_refusal("judge sqrt f32 both.pt", 2, {"archive", "numpy.save"});
  expect_refusal("judge sqrt f32 both.npz both.npz", 2, {"one array is needed", "both.npz:NAME"});
  expect_refusal("judge sqrt f32 rows.gz", 2, {"gzip"});
  expect_refusal("judge sqrt f32 x.dat", 2, {"it is a .npy file"});
}

TEST_F(OtherPrograms, TheResultMayHaveAnotherType) {
  const std::string root_in_f16 = "2,1.4140625\n";
  EXPECT_EQ(judged("sqrt f32 --result f16 --max-ulp 0.5", root_in_f16, 0)["id"],
            "judge/file/sqrt/f32/to_f16");
  EXPECT_EQ(judged("sqrt f32 --result f32 --max-ulp 0.5", root_in_f16, 1)["id"], "judge/file/sqrt/f32");
  judged("sqrt f16 --result f32 --max-ulp 0.5", root_in_f16, 1);
  judged("sqrt f16 --result f32 --max-ulp 0.5", "2,1.4142135\n", 0);
  expect_refused("sqrt f32 --result fp16", root_in_f16, "nearest: ");
  expect_refused("to_f16 f32 --result f32", root_in_f16, "to_f16 gives f16");
}

}  // namespace
}  // namespace ulpgate::tests
