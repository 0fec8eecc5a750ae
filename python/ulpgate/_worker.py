"""The worker that the ulpgate program starts for a framework, or for two that it compares side by side."""

import json
import math
import os
import signal
import sys
from collections.abc import Callable
from typing import Any

from ulpgate._frameworks import Framework, case_id, load_framework
from ulpgate._types import TYPES, NumberType

_UNSUPPORTED = 1
_FAULT = 3


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())}"


def _is_contiguous(shape: tuple[int, ...], strides: tuple[int, ...]) -> bool:
    return all(stride == math.prod(shape[axis + 1 :]) for axis, stride in enumerate(strides))


def _serving(framework: Framework, function: Callable[..., Any], kinds: list[NumberType]) -> Callable[..., object]:
    from ulpgate._kernel import Kernel

    kernel = Kernel(function, framework.library, framework.library.platform)

    def call(*arguments: Any) -> object:
        if not framework.library.has_strides and any(not _is_contiguous(*each[4:]) for each in arguments[1:]):
            return _UNSUPPORTED, "its arrays have no strides"
        try:
            with framework.library.settings_for(kinds):
                return kernel(*arguments)
        except Exception as error:
            # A function that has worked and then claims to be missing has a fault. An operation may lack a shape.
            is_operation = len(arguments[1][4]) > 1
            lacks_it = isinstance(error, NotImplementedError) and (is_operation or not kernel.has_returned)
            return _UNSUPPORTED if lacks_it else _FAULT, _describe(error)

    return call


def _backend(name: str, kernels: list[Callable[..., object]]) -> dict[str, Any]:
    """Appends its kernels, and describes it for ulpgate_serve."""
    try:
        framework = load_framework(name)
    except Exception as error:
        return {"unavailable": _describe(error)}
    library = framework.library
    if library.platform is None:
        return {"unavailable": f"there is no screen for its device {library.device}; give :cpu after its name"}
    ids = []
    for type_name in framework.type_names:
        for truth, function in framework.functions_for(type_name).items():
            ids.append(case_id(truth, type_name))
            kernels.append(_serving(framework, function, [TYPES[each] for each in type_name.split("_")]))
    return {"platform": library.platform, "facts": library.facts | {"compiler": framework.compiler}, "cases": ids}


def main(names: list[str]) -> int:
    # The program ends its worker itself. Were this the first to get a signal that is for both, it would seem to crash.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    # A compiler that a framework starts must not keep the program's socket open.
    os.set_inheritable(3, False)
    kernels: list[Callable[..., object]] = []
    backends = [_backend(name, kernels) for name in names]
    # If no framework could be loaded, NumPy must bring conda's libstdc++, before libulpgate brings the system's.
    import numpy  # noqa: F401

    from ulpgate import _native

    outcome, _, failure = _native.serve(tuple(kernels), json.dumps(backends))
    if failure:
        print(f"ulpgate: {failure.decode(errors='replace')}", file=sys.stderr)
    return outcome


if __name__ == "__main__":
    # `python -m` looks in the current folder first, where a user's jax.py would stand in for JAX.
    if sys.path[0] == os.getcwd():
        del sys.path[0]
    sys.exit(main(sys.argv[1:]))
