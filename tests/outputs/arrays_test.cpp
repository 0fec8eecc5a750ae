// The other forms in which `judge` takes outputs: archives, tables, bytes, C's spellings and complex numbers.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

class SavedArrays : public Program {
 protected:
  nlohmann::json judged(const std::string& arguments, int status) {
    last = ulpgate("judge " + arguments + " --out report.json");
    EXPECT_EQ(last.status, status) << arguments << "\n" << last.out << last.err;
    return nlohmann::json::parse(read_text(folder / "report.json"))["cases"][0];
  }

  // Each must be judged on the very inputs and outputs of the first.
  void expect_same_rows(const std::string& command, const std::vector<std::string>& files) {
    const nlohmann::json first = judged(command + " " + files.front(), 0);
    for (const std::string& each : std::span(files).subspan(1)) {
      const nlohmann::json result = judged(std::string(command).append(" ").append(each), 0);
      for (const char* key : {"inputs", "input_digest", "digest"}) EXPECT_EQ(result[key], first[key]) << each;
    }
  }

  void numpy(const std::string& script) const {
    write("script.py", "import numpy as np\n" + script);
    const Outcome outcome = shell(shell_word(ULPGATE_PYTHON) + " script.py");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
};

TEST_F(SavedArrays, AnArchiveOrATableGivesTheRowsOfItsArrays) {
  numpy(R"(x = np.arange(1, 8, dtype='f4'); y = x * x + 3; r = x - y
for name in 'xyr': np.save(name, globals()[name])
np.savez('unnamed', x, y, r)
np.savez_compressed('packed', r=r, x=x, y=y)
np.savez('letters', out=r, a=x, b=y)
np.savez('many', junk=r[:2], b=x, a=y, c=r)
np.savez('y_first', y=y, x=x, result=r)
np.savez('mixed', x, y, r=r)
table = np.column_stack([x, y, r])
np.save('rows', table); np.save('fortran', np.asfortranarray(table)); np.save('stacked', np.stack([x, y, r]))
np.savez_compressed('table', table)
table[5, 2] += 1
np.save('wrong', table); np.save('wide', np.column_stack([x, x, y, r]))
np.savez('sums', y=table.sum(axis=1), x=table)
)");
  expect_same_rows("sub f32 --max-steps 0",
                   {"x.npy y.npy r.npy", "unnamed.npz", "packed.npz", "letters.npz",
                    "many.npz:b y.npy many.npz:c", "rows.npy", "fortran.npy", "stacked.npy", "table.npz"});
  EXPECT_THAT(judged("sub f32 --max-steps 0 wrong.npy", 1)["reason"], testing::HasSubstr("row [5]"));
  EXPECT_EQ(judged("sum f32 sums.npz", 0)["status"], "pass");
  for (const std::string name : {"many", "y_first", "mixed"})
    expect_refusal("judge sub f32 " + name + ".npz", 2, {"not clear", ".npz:RESULT"});
  expect_refusal("judge sub f32 many.npz:b many.npz:z r.npy", 2, {"no array 'z'", "'junk'"});
  expect_refusal("judge sub f32 wide.npy", 2, {"(7, 4)", "(N, 3)"});
  expect_refusal("judge sub f32 rows.npy --result f16", 2, {"one array has one type"});
}

TEST_F(SavedArrays, ADamagedOrHugeArchiveIsRefused) {
  numpy(R"(import struct, zipfile
x = np.arange(100, dtype='f4')
np.savez('whole', x=x, y=x)
data = open('whole.npz', 'rb').read()
open('cut.npz', 'wb').write(data[:-30])
open('flipped.npz', 'wb').write(data[:400] + bytes([data[400] ^ 1]) + data[401:])
size = data.index(b'PK\1\2') + 24
open('bomb.npz', 'wb').write(data[:size] + struct.pack('<I', 1 << 31) + data[size + 4:])
with zipfile.ZipFile('crowd.npz', 'w') as archive:
    for i in range(1001): archive.writestr(f'{i}.npy', '')
)");
  judged("abs f32 --max-steps 0 whole.npz", 0);
  expect_refusal("judge abs f32 cut.npz", 2, {"truncated"});
  expect_refusal("judge abs f32 flipped.npz", 2, {"damaged"});
  expect_refusal("judge abs f32 bomb.npz", 2, {"2147483648 bytes", "268435456"});
  expect_refusal("judge abs f32 crowd.npz", 2, {"1001 entries"});
}

TEST_F(SavedArrays, Fp8IsReadAsItsBytes) {
  numpy(R"(np.save('x', np.array([1, -232.04, 2.0**-10, 1000], 'f4'))
np.save('fnuz', np.array([0x40, 0xff, 0x01, 0x80], 'u1'))
np.save('halved', np.array([0x30, 0xef, 0x00, 0x7f], 'u1'))
np.save('squares', np.array([0x48, 0x51], 'u1')); np.save('roots', np.array([0x40, 0x44], 'u1'))
)");
  judged("to_e4m3fnuz f32 --max-steps 0 x.npy fnuz.npy", 0);
  judged("to_e4m3 f32 --max-steps 0 x.npy fnuz.npy", 1);
  EXPECT_EQ(judged("x/2 f32 --result e4m3 --max-steps 0 x.npy halved.npy", 0)["inputs"], 4);
  judged("x/4 f32 --result e4m3 --max-steps 0 x.npy halved.npy", 1);
  write("roots.csv", "4,2\nbits:0x51,3\n");
  expect_same_rows("sqrt e4m3 --max-steps 0", {"squares.npy roots.npy", "roots.csv"});
  write("least.csv", "0x1p-17,bits:0x01\n0x1p-17,bits:0x0080\nnan,bits:0x80\n");
  judged("to_e5m2fnuz f32 --max-steps 0 least.csv", 0);
}

TEST_F(SavedArrays, ANarrowResultIsItsBytesOrItsValuesAndHasItsOwnSteps) {
  numpy(R"(np.save('x', np.array([0.25, 1.25, -2.5, 5, 100], 'f4'))
np.save('bytes', np.array([0, 2, 12, 6, 7], 'u1')); np.save('values', np.array([0, 1, -2, 4, 6], 'f4'))
np.save('up', np.array([1, 3, 13, 7, 7], 'u1')); np.save('packed', np.array([0, 2, 12, 6, 0x77], 'u1'))
np.save('between', np.array([0, 1.25, -2, 4, 6], 'f4'))
np.save('next', np.array([0.25, 1.375, -2.5, 5, 96], 'f2'))
)");
  write("rows.csv", "0.25,0\n1.25,bits:0x2\n-2.5,-2\n5,4.0\n100,6\n");
  expect_same_rows("to_e2m1 f32 --max-steps 0", {"x.npy bytes.npy", "x.npy values.npy", "rows.csv"});
  EXPECT_EQ(judged("to_e2m1 f32 --max-steps 0 x.npy up.npy", 1)["max_steps"], 1);
  EXPECT_EQ(judged("to_e4m3 f32 --max-steps 0 x.npy next.npy", 1)["max_steps"], 1);
  EXPECT_THAT(ulpgate("judge to_e2m1 f32 x.npy bytes.npy").out, testing::HasSubstr("--max-steps 0"));
  expect_refusal("judge to_e2m1 f32 x.npy packed.npy", 2, {"0x77", "unpack"});
  expect_refusal("judge to_e2m1 f32 x.npy between.npy", 2, {"1.25", "--result f32"});
  judged("to_e2m1 f32 --result f32 --max-steps 9 x.npy between.npy", 1);
  write("printed.csv", "0.00195312,0.00195312\n");
  judged("abs e4m3 --max-steps 0 printed.csv", 0);
}

TEST_F(SavedArrays, IntegerResultsMayBeIntegers) {
  numpy(R"(x = np.array([0.75, 1024, -3e-300]); np.save('x', x); np.save('e', np.frexp(x)[1])
np.save('big', np.array([2.0**60], 'f4')); np.save('off', np.array([2**60 + 1])); np.save('on', np.array([2**60]))
)");
  judged("frexp_exponent f64 --max-steps 0 x.npy e.npy", 0);
  judged("llrint f32 --max-steps 0 big.npy on.npy", 0);
  judged("llrint f32 --max-steps 0 big.npy off.npy", 1);
  EXPECT_THAT(ulpgate("truth frexp e5m2 1024").out, testing::HasSubstr("(11)"));
}

TEST_F(SavedArrays, AFiniteProductMustOverflowInTheRightPart) {
  for (const auto& [result, status] :
       {std::pair("inf,0", 0), {"inf,nan", 0}, {"-inf,42", 1}, {"nan,-inf", 1}}) {
    write("product.csv", std::string("0x1p127,0,4,0,") + result + "\n");
    judged("mul c64 --max-steps 0 product.csv", status);
  }
  write("product.csv", "inf,0,4,0,nan,-inf\n");
  judged("mul c64 --max-steps 0 product.csv", 0);
}

TEST_F(SavedArrays, TheSpellingsOfCAreRead) {
  write("plain.csv", "1,1\n-1.5,1.5\n-inf,inf\n-nan,nan\nnan,nan\n30,30\n");
  write("source.csv",
        "0x1p+0f,1.F\n-1.5f,15e-1L\n-INFINITY,inf\n-nan(ind),nan(0x7f)\nNAN,nanq\n0x1.ep4f,0x1.eP+4\n");
  write("windows.csv", "1,1\n-1.5,1.5\n-1.#INF00,1.#INF00e+000\n-1.#IND,1.#QNAN0\n1.#QNAN,1.#SNAN\n30,30\n");
  expect_same_rows("abs f32 --max-steps 0", {"plain.csv", "source.csv", "windows.csv"});
  write("widened.csv", "0.1f,0x1.99999ap-4\n0x1.8f,0x1.8fp0\n");
  judged("abs f64 --max-steps 0 widened.csv", 0);
  // fmax may answer a signalling NaN with NaN, but not a quiet one.
  write("signalling.csv", "nan(snan),1,nan\n");
  judged("fmax f32 signalling.csv", 0);
  write("quiet.csv", "nan(ind),1,nan\n");
  judged("fmax f32 quiet.csv", 1);
  for (const std::string field : {"1f", "1.#J", "1.5ff", "nan(", "inff"}) {
    write("bad.csv", "1,1\n" + field + ",1\n");
    expect_refusal("judge abs f32 bad.csv", 2, {"line 2", "is not a number"});
  }
}

TEST_F(SavedArrays, ComplexNumbersAreReadInEveryForm) {
  numpy(R"(z = np.array([complex(-4, -0.0), 3+4j, 2j, 1e-20+0j], 'c16'); r = np.sqrt(z)
np.save('z', z); np.save('r', r.astype('>c16')); np.save('stacked', np.stack([z, r])); np.savez('both', z=z, result=r)
np.savetxt('numpy.txt', np.column_stack([z, r]))
np.savetxt('parts.csv', np.column_stack([z.real, z.imag, r.real, r.imag]), delimiter=',')
open('pandas.csv', 'w').write(',z,r\n' + ''.join(f'{i},{complex(z[i])},{complex(r[i])}\n' for i in range(4)))
open('streams.txt', 'w').write(''.join('(%r,%r) (%r,%r)\n' % tuple(map(float, (a.real, a.imag, b.real, b.imag))) for a, b in zip(z, r)))
np.save('moduli', np.abs(z))
)");
  expect_same_rows("sqrt c128 --max-ulp 1", {"z.npy r.npy", "stacked.npy", "both.npz", "numpy.txt",
                                             "parts.csv", "pandas.csv", "streams.txt"});
  expect_valid_report("report.json");
  judged("abs c128 --max-ulp 1 z.npy moduli.npy", 0);
  expect_refusal("judge sqrt c64 z.npy r.npy", 2, {"complex128", "c64 needs complex64"});
  expect_refusal("judge 'x*x' c128 z.npy r.npy", 2, {"formulas are real"});

  write("reversed.csv", "root_im,root_re,im,re\n1,2,4,3\n");
  expect_refusal("judge sqrt c64 reversed.csv", 2, {"line 1", "out of order"});

  write("cut.csv", "-4,0,0,2\n-4,-0,0,-2\n-4,-0,0,2\n");
  const nlohmann::json wrong_side = judged("sqrt c64 --max-ulp 1 cut.csv", 1);
  EXPECT_THAT(wrong_side["reason"], testing::HasSubstr("line 3"));
  EXPECT_EQ(wrong_side["worst"][0]["got"], "0x0p+0 0x1p+1");
  // Where C gives pow no value, nothing is judged, and so nothing passes.
  write("open.csv", "0,0,0,0,7,7\n");
  EXPECT_EQ(judged("pow c64 --max-ulp 1 open.csv", 1)["left_out"]["indeterminate"], 1);
}

TEST_F(SavedArrays, ComplexInputsFindAnAsinhThatCancelsFarToTheLeft) {
  ASSERT_EQ(ulpgate("inputs asinh c128 z.npy").status, 0);
  numpy(R"(z = np.load('z.npy'); r = np.arcsinh(z)
np.save('sound', r)
with np.errstate(all='ignore'):
    np.save('faulty', np.where((z.real < -2**25) & (z.real > -2**27), np.log(z + np.sqrt(z * z + 1)), r))
)");
  EXPECT_GT(judged("asinh c128 --max-ulp 8 z.npy sound.npy", 0)["inputs"], 1500);
  EXPECT_GT(judged("asinh c128 --max-ulp 8 z.npy faulty.npy", 1)["failed"],
            2);  // more than the two with x = -67108050
  judged("asinh c128 --max-ulp 8 --range=x=0:inf z.npy faulty.npy", 0);
}

TEST_F(SavedArrays, ACheckTakesComplexTypes) {
  write("checks.json", R"json({"schema": "ulpgate.checks/1", "checks": [
    {"name": "library", "expr": "asinh(x)", "truth": "asinh", "type": "c64", "max_ulp": 8},
    {"name": "textbook", "expr": "log(x + sqrt(x * x + 1.0))", "truth": "asinh", "type": "c128",
     "range": "x=-1e8:-1e7,y=1:2", "max_rel": 0.01},
    {"name": "angle", "expr": "atan2(x.imag(), x.real())", "truth": "arg", "type": "c128", "max_ulp": 1},
    {"name": "sum", "expr": "x + y", "truth": "add", "type": "c64", "range": "w=0:1", "max_steps": 0}]})json");
  const Outcome outcome =
      ulpgate("check checks.json --platform host --effort quick --cache cache --out r.json");
  ASSERT_EQ(outcome.status, 1) << outcome.out << outcome.err;
  expect_valid_report("r.json");
  const nlohmann::json report = nlohmann::json::parse(read_text(folder / "r.json"));
  ASSERT_EQ(report["cases"].size(), 4U);
  for (const nlohmann::json& each : report["cases"])
    EXPECT_EQ(each["status"], each["id"] == "check/user/textbook/c128" ? "fail" : "pass") << each["id"];
}

}  // namespace
}  // namespace ulpgate::tests
