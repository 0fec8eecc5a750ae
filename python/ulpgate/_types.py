"""The types of arguments and results, as ulpgate and the array libraries name them."""

from typing import Any, NamedTuple

_DLPACK_SIGNED = 0
_DLPACK_UNSIGNED = 1
_DLPACK_FLOAT = 2


class NumberType(NamedTuple):
    name: str
    library_name: str
    size: int  # in bytes
    abi_code: int  # its ulpgate_type

    @property
    def is_standard(self) -> bool:
        """Whether every library and every version of DLPack has it. Others cross DLPack as their encodings."""
        return self.name in ("f16", "f32", "f64", "i32")

    @property
    def is_narrow(self) -> bool:
        """Whether it takes a byte or less. A function may give such a result as its encodings, in uint8."""
        return self.size == 1

    @property
    def carrier_name(self) -> str:
        return self.library_name if self.is_standard else f"uint{8 * self.size}"

    @property
    def dlpack_code(self) -> int:
        if self.name == "i32":
            return _DLPACK_SIGNED
        return _DLPACK_FLOAT if self.is_standard else _DLPACK_UNSIGNED


TYPES = {
    each.name: each
    for each in (
        NumberType("f16", "float16", 2, 0),
        NumberType("bf16", "bfloat16", 2, 1),
        NumberType("f32", "float32", 4, 2),
        NumberType("f64", "float64", 8, 3),
        NumberType("e4m3", "float8_e4m3fn", 1, 15),
        NumberType("e5m2", "float8_e5m2", 1, 16),
        NumberType("e4m3fnuz", "float8_e4m3fnuz", 1, 17),
        NumberType("e5m2fnuz", "float8_e5m2fnuz", 1, 18),
        NumberType("e2m3", "float6_e2m3fn", 1, 19),
        NumberType("e3m2", "float6_e3m2fn", 1, 20),
        NumberType("e2m1", "float4_e2m1fn", 1, 21),
        NumberType("e8m0", "float8_e8m0fnu", 1, 22),
    )
}
# The integer is only for the exponent of ldexp.
BY_ABI_CODE = {each.abi_code: each for each in (*TYPES.values(), NumberType("i32", "int32", 4, 4))}


def name_in_library(dtype: Any) -> str:
    """Such as "float32", for torch.float32, numpy.float32, an array's dtype, or that text itself."""
    return str(getattr(dtype, "__name__", dtype)).rpartition(".")[2]


def number_type(dtype: Any) -> NumberType:
    name = name_in_library(dtype)
    for each in TYPES.values():
        if name in (each.name, each.library_name):
            return each
    raise ValueError(f"ulpgate has no type {dtype!r}; it has {', '.join(TYPES)}, also under a library's names")


def types_text(dtype: Any) -> str:
    """A tensor operation may have one type for each operand."""
    each_operand = dtype if isinstance(dtype, tuple | list) else dtype.split(",") if isinstance(dtype, str) else [dtype]
    return ",".join(number_type(each).name for each in each_operand)
