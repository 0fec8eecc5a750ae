// Rows for the comparisons, the memory instructions and the shuffles, whose names follow patterns.
#include <fmt/format.h>

#include <functional>

#include "emulator/wave.hpp"
#include "tests/emulator/row.hpp"

namespace ulpgate::emulator {
namespace {

using Rows = std::vector<Row>;

std::string registers_at(int first, int count) {
  return count == 1 ? fmt::format("v{}", first) : fmt::format("v[{}:{}]", first, first + count - 1);
}

// `holds` has a letter for each outcome that gives true: less, equal, greater and unordered.
struct Relation {
  std::string name;
  std::string holds;
};

struct ComparedType {
  std::string name;
  std::string less;  // than `greater`, and the other way round if the signedness is mistaken
  std::string greater;
  std::string nan{};
};

// Lanes 0 to 4 have the five pairs. Lane 5 is inactive.
void add_vector_comparison(Rows& rows, const ComparedType& type, const Relation& relation) {
  const std::string& nan = type.nan.empty() ? type.less : type.nan;
  const std::string given = fmt::format("exec=31 v2={0} v4={0} v4[0]={1} v2[2]={1} v2[3]={2} v4[4]={2}",
                                        type.less, type.greater, nan);
  int mask = 0;
  for (int lane = 0; const char outcome : std::string(type.nan.empty() ? "legee" : "leguu"))
    mask |= (relation.holds.find(outcome) != std::string::npos ? 1 : 0) << lane++;
  const int count = type.name.ends_with("64") ? 2 : 1;
  const std::string sources = registers_at(2, count) + ", " + registers_at(4, count);
  rows.push_back(parse_row(
      fmt::format("v_cmp_{}_{} vcc, {} @ {} => vcc={}", relation.name, type.name, sources, given, mask)));
  rows.push_back(parse_row(fmt::format("v_cmpx_{0}_{1} s[0:1], {2} @ {3} => s0={4}L exec={4}", relation.name,
                                       type.name, sources, given, mask)));
}

void add_vector_comparisons(Rows& rows) {
  const std::vector<Relation> of_floats{{"f", ""},     {"lt", "l"},    {"eq", "e"},    {"le", "le"},
                                        {"gt", "g"},   {"lg", "lg"},   {"ge", "ge"},   {"o", "leg"},
                                        {"u", "u"},    {"nge", "lu"},  {"nlg", "eu"},  {"ngt", "leu"},
                                        {"nle", "gu"}, {"neq", "lgu"}, {"nlt", "geu"}, {"tru", "legu"}};
  const std::vector<Relation> of_integers{{"f", ""},   {"lt", "l"},  {"eq", "e"},  {"le", "le"},
                                          {"gt", "g"}, {"ne", "lg"}, {"ge", "ge"}, {"t", "leg"}};
  const std::vector<ComparedType> types{{"f16", "-2.0h,9.0h", "-1.0h,-9.0h", "0x7e00"},
                                        {"f32", "-2.0f", "-1.0f", "0x7fc00000"},
                                        {"f64", "-0x1.0000000000001p0d", "-1.0d", "0x7ff0000000000001"},
                                        {"i16", "0x7fffffff", "0x80000001"},
                                        {"u16", "0x70001", "0xffff"},
                                        {"i32", "0x80000002", "1"},
                                        {"u32", "2", "0x80000001"},
                                        {"i64", "0x8000000000000002", "1L"},
                                        {"u64", "2L", "0x8000000000000001"}};
  for (const ComparedType& type : types) {
    for (const Relation& relation : type.nan.empty() ? of_integers : of_floats)
      add_vector_comparison(rows, type, relation);
  }
}

// Each lane has a number of another class, in the order of the mask's bits.
void add_classes(Rows& rows, const std::string& type, const std::vector<std::string>& numbers) {
  std::string given = "exec=0x3ff";
  for (int lane = 0; const std::string& number : numbers) given += fmt::format(" v2[{}]={}", lane++, number);
  const std::string source = registers_at(2, type == "f64" ? 2 : 1);
  // A subnormal is one even in a mode that flushes.
  for (const int classes : {0x155, 0x266, 0x078, 0x380}) {
    rows.push_back(parse_row(fmt::format("v_cmp_class_{0} vcc, {1}, v4 @ {2} mode=0x300 v4={3} => vcc={3}",
                                         type, source, given, classes)));
    rows.push_back(parse_row(fmt::format("v_cmpx_class_{0} vcc, {1}, v4 @ {2} v4={3} => vcc={3} exec={3}",
                                         type, source, given, classes)));
  }
}

void add_scalar_comparisons(Rows& rows) {
  for (const auto& [name, holds] : std::vector<Relation>{
           {"eq", "e"}, {"lg", "lg"}, {"lt", "l"}, {"le", "le"}, {"gt", "g"}, {"ge", "ge"}}) {
    for (const char outcome : {'l', 'e', 'g'}) {
      const int scc = holds.find(outcome) != std::string::npos ? 1 : 0;
      // The constant is -2 if it is signed, and 65534 if not.
      const int of_signed = outcome == 'l' ? -3 : outcome == 'e' ? -2 : 1;
      const int of_unsigned = outcome == 'l' ? 1 : outcome == 'e' ? 65534 : -3;
      for (const auto& [type, x, y] :
           {std::tuple("i32", of_signed, -2), std::tuple("u32", of_unsigned, 65534)}) {
        rows.push_back(
            parse_row(fmt::format("s_cmp_{}_{} s2, s4 @ s2={} s4={} => scc={}", name, type, x, y, scc)));
        rows.push_back(
            parse_row(fmt::format("s_cmpk_{}_{} s2, 0xfffe @ s2={} => scc={}", name, type, x, scc)));
      }
    }
  }
}

// One way to address memory. With its registers, and an offset of 8, an instruction reaches `place`.
struct Addressing {
  std::string family;
  std::string address;
  std::string base;
  std::string given;
  std::string place;
  std::string stray;  // changes the registers, so that the last lane's access is just outside
};

const std::vector<Addressing>& addressings() {
  static const std::vector<Addressing> all{
      {"global", "v[2:3]", ", off", "v2=global+lane*16", "global[8+lane*16]", "v2[63]=global+2040"},
      {"global", "v2", ", s[2:3]", "s2=global+16 v2=lane*24", "global[24+lane*24]", "v2[63]=-16"},
      {"flat", "v[2:3]", "", "v2=global+lane*16", "global[8+lane*16]", "v2[63]=global+-24"},
      {"flat", "v[2:3]", "", "v2=shared+lane*16", "shared[8+lane*16]", "v2[63]=shared+2040"},
      {"flat", "v[2:3]", "", "v2=private+16", "private[24]", "v2[63]=private+56"},
      {"scratch", "v2", ", off", "v2=16", "private[24]", "v2[63]=56"},
      {"scratch", "off", ", s2", "s2=16", "private[24]", "s2=56"},
      // The scalar offset counts the bytes of all 64 lanes.
      {"buffer", "v2", ", s[8:11], s2 offen", "s8=0,0,-1,0x800000 s2=1024 v2=8", "private[32]", "v2[63]=40"},
      {"buffer", "off", ", s[8:11], 0", "s8=512,0,-1,0x800000", "private[16]", "s8=3584"},
      {"ds", "v2", "", "v2=16+lane*16", "shared[24+lane*16]", "v2[63]=2040"}};
  return all;
}

struct Transfer {
  std::string name;
  std::string shared_name;
  int count;  // of registers
  std::string result;
  std::string before{};  // in the destination of a load
};

void add_with_stray_copy(Rows& rows, const Addressing& way, const std::string& code, const std::string& given,
                         const std::string& expected) {
  rows.push_back(parse_row(fmt::format("{} @ {} {} => {}", code, way.given, given, expected)));
  rows.push_back(
      parse_row(fmt::format("{} @ {} {} {} => fault: a stray address", code, way.given, given, way.stray)));
}

void add_transfers(Rows& rows, const Addressing& way) {
  const std::string data = "0x8483c281+lane*1,2,3,4+lane*1";
  const std::vector<Transfer> loads{
      {"ubyte", "u8", 1, "0x81+lane*1"},
      {"sbyte", "i8", 1, "0xffffff81+lane*1"},
      {"ushort", "u16", 1, "0xc281+lane*1"},
      {"sshort", "i16", 1, "0xffffc281+lane*1"},
      {"dword", "b32", 1, "0x8483c281+lane*1"},
      {"dwordx2", "b64", 2, "0x8483c281+lane*1,2"},
      {"dwordx3", "b96", 3, "0x8483c281+lane*1,2,3"},
      {"dwordx4", "b128", 4, data},
      {"ubyte_d16", "u8_d16", 1, "0x81+lane*1", "v0=0x1234"},
      {"sbyte_d16", "i8_d16", 1, "0xff81+lane*1", "v0=0x1234"},
      {"short_d16", "u16_d16", 1, "0xc281+lane*1", "v0=0x1234"},
      {"ubyte_d16_hi", "u8_d16_hi", 1, "0x810000+lane*0x10000", "v0=0x12340000"},
      {"sbyte_d16_hi", "i8_d16_hi", 1, "0xff810000+lane*0x10000", "v0=0x12340000"},
      {"short_d16_hi", "u16_d16_hi", 1, "0xc2810000+lane*0x10000", "v0=0x12340000"}};
  const std::vector<Transfer> stores{
      {"byte", "b8", 1, "0xcdcdcd81+lane*1"},         {"short", "b16", 1, "0xcdcdc281+lane*1"},
      {"dword", "b32", 1, "0x8483c281+lane*1"},       {"dwordx2", "b64", 2, "0x8483c281+lane*1,2"},
      {"dwordx3", "b96", 3, "0x8483c281+lane*1,2,3"}, {"dwordx4", "b128", 4, data},
      {"byte_d16_hi", "b8_d16_hi", 1, "0xcdcdcd83"},  {"short_d16_hi", "b16_d16_hi", 1, "0xcdcd8483"}};
  const bool is_shared = way.family == "ds";
  for (const Transfer& load : loads) {
    const std::string name = is_shared ? "ds_read_" + load.shared_name : way.family + "_load_" + load.name;
    add_with_stray_copy(
        rows, way,
        fmt::format("{} {}, {}{} offset:8", name, registers_at(0, load.count), way.address, way.base),
        fmt::format("{}={} {}", way.place, data, load.before), "v0=" + load.result);
  }
  for (const Transfer& store : stores) {
    const std::string name =
        is_shared ? "ds_write_" + store.shared_name : way.family + "_store_" + store.name;
    const std::string source = registers_at(4, store.count);
    const std::string operands =
        way.family == "buffer" ? source + ", " + way.address : way.address + ", " + source;
    add_with_stray_copy(rows, way, fmt::format("{} {}{} offset:8", name, operands, way.base), "v4=" + data,
                        way.place + "=" + store.result);
  }
}

// The values are of the instruction's width.
struct Atomic {
  std::string name;
  std::string shared_name;
  char type;
  std::string before;
  std::string data;
  std::string after;
  std::string compared{};
};

void add_atomic(Rows& rows, const Addressing& way, const Atomic& atomic, int count) {
  const bool is_shared = way.family == "ds";
  const bool is_float = atomic.type == 'f';
  const auto value = [&](const std::string& text) {
    return text + (is_float ? (count == 1 ? "f" : "d") : count == 1 ? "" : "L");
  };
  const bool compares = !atomic.compared.empty();
  std::string given = fmt::format("{}={} v4={}", way.place, value(atomic.before),
                                  value(is_shared && compares ? atomic.compared : atomic.data));
  if (compares) given += "," + value(is_shared ? atomic.data : atomic.compared);
  const std::string data = is_shared && compares
                               ? registers_at(4, count) + ", " + registers_at(4 + count, count)
                               : registers_at(4, compares ? 2 * count : count);
  const std::string suffix = is_shared || is_float ? fmt::format("_{}{}", atomic.type, 32 * count)
                             : count == 1          ? ""
                                                   : "_x2";
  const std::string name = is_shared ? "ds_" + atomic.shared_name : way.family + "_atomic_" + atomic.name;
  const std::string target = way.family == "flat" && is_float && count == 1 ? "gfx942: " : "";
  const std::string operands = fmt::format("{}, {}{} offset:8", way.address, data, way.base);
  const std::string after = way.place + "=" + value(atomic.after);
  add_with_stray_copy(rows, way,
                      fmt::format("{}{}{}{} {}, {}{}", target, name, is_shared ? "_rtn" : "", suffix,
                                  registers_at(0, count), operands, is_shared ? "" : " glc"),
                      given, "v0=" + value(atomic.before) + " " + after);
  if (name != "ds_wrxchg")
    rows.push_back(parse_row(
        fmt::format("{}{}{} {} @ {} {} => {}", target, name, suffix, operands, way.given, given, after)));
}

void add_atomics(Rows& rows, const Addressing& way) {
  const std::vector<Atomic> atomics{{"add", "add", 'u', "-1", "3", "2"},
                                    {"sub", "sub", 'u', "1", "3", "-2"},
                                    {"umin", "min", 'u', "-1", "3", "3"},
                                    {"umax", "max", 'u', "3", "-1", "-1"},
                                    {"smin", "min", 'i', "3", "-1", "-1"},
                                    {"smax", "max", 'i', "-1", "3", "3"},
                                    {"and", "and", 'b', "-4", "6", "4"},
                                    {"or", "or", 'b', "6", "-4", "-2"},
                                    {"xor", "xor", 'b', "6", "-4", "-6"},
                                    {"inc", "inc", 'u', "4", "-1", "5"},
                                    {"inc", "inc", 'u', "4", "4", "0"},
                                    {"dec", "dec", 'u', "4", "4", "3"},
                                    {"dec", "dec", 'u', "0", "4", "4"},
                                    {"dec", "dec", 'u', "-1", "4", "4"},
                                    {"swap", "wrxchg", 'b', "1", "-2", "-2"},
                                    {"cmpswap", "cmpst", 'b', "1", "-2", "-2", "1"},
                                    {"cmpswap", "cmpst", 'b', "1", "-2", "1", "3"},
                                    {"add", "add", 'f', "1.5", "-4.0", "-2.5"},
                                    {"min", "min", 'f', "-1.0", "-2.0", "-2.0"},
                                    {"max", "max", 'f', "-0.0", "0.0", "0.0"}};
  for (const Atomic& atomic : atomics) {
    add_atomic(rows, way, atomic, 2);
    if (atomic.type != 'f' || atomic.name == "add" || way.family == "ds") add_atomic(rows, way, atomic, 1);
  }
}

struct Shuffle {
  std::string pattern;
  std::function<int(int)> source_of;  // negative for none
};

// The same in each row of 16 lanes: a hex digit for the lane that each one reads, or a dash for none.
std::function<int(int)> in_each_row(const std::string& sources) {
  return [=](int lane) {
    const std::string digit = sources.substr(lane % 16, 1);
    return digit == "-" ? -1 : lane / 16 * 16 + std::stoi(digit, nullptr, 16);
  };
}

// What v0 gets, where v2 is 100 more than the lane's number. A lane that has no active source may get 0.
std::string shuffled(const Shuffle& shuffle, u64 exec, bool gets_zero) {
  std::string expected;
  for (int lane = 0; lane < lane_count; ++lane) {
    const int source = shuffle.source_of(lane);
    const bool has_source = source >= 0 && (exec >> source & 1) != 0;
    if (has_source || gets_zero) expected += fmt::format(" v0[{}]={}", lane, has_source ? 100 + source : 0);
  }
  return expected;
}

void add_shuffle_rows(Rows& rows) {
  const std::vector<Shuffle> of_dpp{
      {"quad_perm:[1,3,0,0]", in_each_row("130057449b88dfcc")},
      {"row_shl:3", in_each_row("3456789abcdef---")},
      {"row_shr:3", in_each_row("---0123456789abc")},
      {"row_ror:3", in_each_row("def0123456789abc")},
      {"row_mirror", in_each_row("fedcba9876543210")},
      {"row_half_mirror", in_each_row("76543210fedcba98")},
      {"row_newbcast:5", in_each_row("5555555555555555")},
      {"wave_shl:1", [](int lane) { return lane == 63 ? -1 : lane + 1; }},
      {"wave_shr:1", [](int lane) { return lane - 1; }},
      {"wave_rol:1", [](int lane) { return lane == 63 ? 0 : lane + 1; }},
      {"wave_ror:1", [](int lane) { return lane == 0 ? 63 : lane - 1; }},
      {"row_bcast:15", [](int lane) { return std::array{-1, 15, 31, 47}[lane / 16]; }},
      {"row_bcast:31", [](int lane) { return std::array{-1, -1, 31, 31}[lane / 16]; }}};
  const std::vector<Shuffle> of_shared_memory{
      {"ds_swizzle_b32 v0, v2 offset:swizzle(QUAD_PERM,1,3,0,0)", in_each_row("130057449b88dfcc")},
      {"ds_swizzle_b32 v0, v2 offset:swizzle(REVERSE,8)", in_each_row("76543210fedcba98")},
      {"ds_swizzle_b32 v0, v2 offset:swizzle(BROADCAST,32,3)", [](int lane) { return lane < 32 ? 3 : 35; }},
      {"ds_bpermute_b32 v0, v4, v2 offset:8", [](int lane) { return (3 * lane + 2) % 64; }},
      // 43 times 3 is 1 more than a multiple of 64.
      {"ds_permute_b32 v0, v4, v2 offset:8", [](int lane) { return (lane + 62) * 43 % 64; }}};
  for (const u64 exec : {all_lanes, u64{0xf7ff'7bfe'dfff'ff6d}}) {
    const std::string given = fmt::format(" exec={:#x} v2=100+lane*1 v4=lane*12", exec);
    for (const Shuffle& shuffle : of_dpp) {
      const std::string code = "v_mov_b32_dpp v0, v2 " + shuffle.pattern;
      rows.push_back({"", code, given, shuffled(shuffle, exec, false)});
      rows.push_back({"", code + " bound_ctrl:1", given, shuffled(shuffle, exec, true)});
    }
    for (const Shuffle& shuffle : of_shared_memory)
      rows.push_back({"", shuffle.pattern, given, shuffled(shuffle, exec, true)});
  }
}

}  // namespace

std::vector<Row> generated_rows() {
  Rows rows;
  add_vector_comparisons(rows);
  add_classes(rows, "f16",
              {"0x7d00", "0xfe00", "-infh", "0x8400", "0x83ff", "-0.0h", "0.0h", "1", "0x7bff", "infh"});
  add_classes(rows, "f32",
              {"0x7fbfffff", "0xffc00000", "-inff", "0x80800000", "0x807fffff", "-0.0f", "0.0f", "1",
               "0x7f7fffff", "inff"});
  add_classes(rows, "f64",
              {"0x7ff0000000000001", "0xfff8000000000000", "-infd", "-0x1.0p-1022d", "-0x1.0p-1023d", "-0.0d",
               "0.0d", "1L", "0x7fefffffffffffff", "infd"});
  add_scalar_comparisons(rows);
  for (const Addressing& way : addressings()) {
    add_transfers(rows, way);
    if (!way.place.starts_with("private")) add_atomics(rows, way);
  }
  add_shuffle_rows(rows);
  return rows;
}

}  // namespace ulpgate::emulator
