"""`measure` and `assert_accurate`. libulpgate tries the function, and gives the verdict."""

import json
import os
import re
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ulpgate._arrays import library_for
from ulpgate._arrays.library import ArrayLibrary
from ulpgate._failure import Call, failure_message
from ulpgate._operations import suited_to
from ulpgate._options import Options, library_options
from ulpgate._result import Result, as_keywords
from ulpgate._types import TYPES

if TYPE_CHECKING:
    from typing_extensions import Unpack

_BAD_INPUT = 2

Run = Callable[[dict[str, Any]], Result]
# The pytest plugin puts a function here, which gets each measurement's options, and the means to run it.
interceptors: list[Callable[[dict[str, Any], Run], Result]] = []
# While the plugin records, this variable of the environment names the only process that it can hear.
RECORDING_PROCESS = "ULPGATE_RECORDING_PROCESS"


def measure(
    function: Callable[..., Any],
    truth: str,
    dtype: Any,
    *,
    xp: ModuleType | None = None,
    device: Any = "cpu",
    **keywords: "Unpack[Options]",
) -> Result:
    """Compares an elementwise function with the truth, on every input if there are at most 2^32; or holds a tensor
    operation, such as "softmax", to the bound of its arithmetic (see docs/operations.md).

    `function` takes one array of `xp` for each argument, on `device`, and returns one of the same length. `xp` is NumPy
    by default. `truth` is a function's name, such as "exp", or a formula in x, y and z. `dtype` is the arguments' type,
    such as "f32" or torch.bfloat16. The other keywords are in docs/python.md.
    """
    __tracebackhide__ = True
    if not callable(function):
        raise TypeError(f"the first argument must be the function to measure, and not {function!r}")
    if os.environ.get(RECORDING_PROCESS, str(os.getpid())) != str(os.getpid()):
        raise RuntimeError("--ulpgate-report and --ulpgate-baseline cannot see a measurement in a test's child process")
    library = library_for(xp, device)
    # Only now, since libulpgate brings libraries that a framework must have had the chance to bring first.
    from ulpgate._native import without_flushing

    options = without_flushing(lambda: suited_to(library, library_options(truth, dtype, keywords)))

    def run(final_options: dict[str, Any]) -> Result:
        __tracebackhide__ = True
        baseline = final_options.get("baseline")
        if not isinstance(baseline, Result):
            return _run(function, library, final_options)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"baseline of {baseline.id.replace('/', ' ')}")
            baseline.save(path)
            return _run(function, library, final_options | {"baseline": str(path)})

    return interceptors[-1](options, run) if interceptors else run(options)


def assert_accurate(
    function: Callable[..., Any],
    truth: str,
    dtype: Any,
    *,
    xp: ModuleType | None = None,
    device: Any = "cpu",
    **keywords: "Unpack[Options]",
) -> Result:
    """As `measure`, but raises AssertionError unless the status is "pass" or "known". So it needs a limit."""
    __tracebackhide__ = True
    result = measure(function, truth, dtype, xp=xp, device=device, **keywords)
    if result.status not in ("pass", "known"):
        from ulpgate._native import without_flushing

        call = Call(function, truth, dtype, xp, device, keywords)
        raise AssertionError(without_flushing(lambda: failure_message(result, call)))
    return result


def _run(function: Callable[..., Any], library: ArrayLibrary, options: dict[str, Any]) -> Result:
    __tracebackhide__ = True
    from ulpgate import _native
    from ulpgate._kernel import Kernel

    def attempt(kernel: Kernel) -> tuple[int, bytes | None, str]:
        __tracebackhide__ = True
        facts = library.facts if kernel.platform else library.facts | {"device": f"{library.device}, through a copy"}
        whole = options | {"platform": kernel.platform or "host", "facts": facts}
        names = f"{options['type']},{options.get('result', '')}".split(",")
        with library.settings_for([TYPES[name] for name in names if name]):
            outcome, report, text = _native.measure(kernel, json.dumps(whole))
        return outcome, report, text.decode(errors="replace")

    kernel = Kernel(function, library, library.platform)
    outcome, report, text = attempt(kernel)
    if report is None and outcome != _BAD_INPUT and kernel.platform not in ("host", None) and not kernel.was_called:
        warnings.warn(f"ulpgate copies the arrays to the host, which is far slower, since {text}", stacklevel=4)
        outcome, report, text = attempt(Kernel(function, library, None))
    if report is None:
        raise (ValueError if outcome == _BAD_INPUT else RuntimeError)(as_keywords(text))
    for note in re.findall("^note: (.*)", text, re.MULTILINE):
        warnings.warn(note, stacklevel=4)
    result: Result = _native.without_flushing(lambda: Result(json.loads(report), text))
    # A pass prints nothing, and must not hide that a shape could not be tried.
    for warning in result.case.get("warnings", []) if "tensor" in result.case else []:
        warnings.warn(f"{result.id}: {warning}", stacklevel=4)
    return result
