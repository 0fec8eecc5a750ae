"""PyTorch's tensors, which Triton's kernels take too."""

import sys
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any

import torch

from ulpgate._arrays.library import ArrayLibrary, Shape
from ulpgate._types import NumberType


class Library(ArrayLibrary):
    array_type = torch.Tensor
    has_strides = True

    def __init__(self, xp: ModuleType, device: Any) -> None:
        super().__init__(torch)
        # A tensor's own device has its number, where "cuda" has none.
        self.device = torch.empty(0, device="cuda" if device == "gpu" else device).device
        self.platform = None
        if self.device.type == "cpu":
            self.platform = "host"
            self.facts["architecture"] = torch.backends.cpu.get_cpu_capability()
        elif self.device == torch.device("cuda:0"):
            self.platform = "cuda" if torch.version.hip is None else "hip"

    def settings_for(self, types: list[NumberType]) -> AbstractContextManager[object]:
        # After a few lengths and types, torch.compile would give up, and run the eager function in its place.
        if "torch._dynamo" not in sys.modules:
            return nullcontext()
        config = sys.modules["torch._dynamo"].config
        patch: AbstractContextManager[object] = config.patch(
            cache_size_limit=1 << 16, accumulated_cache_size_limit=1 << 16
        )
        return patch

    def is_array(self, value: object) -> bool:
        # A masked tensor, or another that only stands for its values, has no memory that holds them.
        return (
            isinstance(value, torch.Tensor)
            and value.layout == torch.strided
            and type(value).__torch_dispatch__ is torch.Tensor.__torch_dispatch__
        )

    def shaped(self, flat: Any, shape: Shape, strides: Shape) -> Any:
        # Detached, or torch.compile would take the flat array's length for a part of the shape.
        return flat.as_strided(shape, strides).detach()

    def flattened(self, array: Any) -> Any:
        if not array.is_contiguous():
            self._wait()
        return array.detach().reshape(-1)

    def adopt(self, lent: Any, kind: NumberType) -> Any:
        return self._as_type(torch.utils.dlpack.from_dlpack(lent.__dlpack__()), kind)

    def export(self, array: Any, kind: NumberType) -> object:
        if not array.is_contiguous() or array.is_neg():
            self._wait()
            array = array.detach().resolve_neg().contiguous()
        return torch.utils.dlpack.to_dlpack(self._as_carriers(array, kind))

    def from_host(self, carriers: Any, kind: NumberType) -> Any:
        array = self._as_type(torch.from_numpy(carriers), kind).to(self.device)
        self._wait()
        return array

    def to_host(self, array: Any, kind: NumberType) -> Any:
        self._wait()
        return self._as_carriers(array.detach().cpu().resolve_neg(), kind).numpy()

    def _wait(self) -> None:
        if self.device.type != "cpu":
            getattr(torch, self.device.type).synchronize(*([] if self.device.type == "mps" else [self.device]))

    @staticmethod
    def _as_type(carriers: Any, kind: NumberType) -> Any:
        # PyTorch has no fp6, and fp4 only in pairs, so those stay as their encodings.
        return carriers if kind.is_standard else carriers.view(getattr(torch, kind.library_name, carriers.dtype))

    @staticmethod
    def _as_carriers(array: Any, kind: NumberType) -> Any:
        return array if kind.is_standard else array.detach().view(getattr(torch, kind.carrier_name))
