from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")

# A callable gets the result's (ulpgate_type, shape), and then (memory, address, length, ulpgate_type, shape, strides)
# for each argument. It returns a DLPack capsule of a flat array, or else a ulpgate_status and its message. The answer
# is ulpgate_result's fields.
def measure(function: Callable[..., object], options: str, /) -> tuple[int, bytes | None, bytes]: ...
def serve(functions: tuple[Callable[..., object], ...], backends: str, /) -> tuple[int, None, bytes | None]: ...
def to_dlpack(memory: object, type_code: int, device_type: int, /) -> object: ...

# Calls it in the default floating-point environment. After torch.set_flush_denormal(True), Python itself would read and
# write a subnormal number as 0.
def without_flushing(action: Callable[[], _T], /) -> _T: ...
