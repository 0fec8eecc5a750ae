"""From the keywords of `measure` to the options of libulpgate, which checks their values."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from ulpgate._operations import OPERATIONS, shapes_text
from ulpgate._result import Result
from ulpgate._types import number_type, types_text

FilePath = str | os.PathLike[str]
Interval = Sequence[float | str] | Literal["finite"]
Shape = Sequence[int | range | None]


class Options(TypedDict, total=False):
    max_ulp: float | None
    max_steps: int | None
    max_abs: float | None
    max_rel: float | None
    allow_ftz: bool
    range: Interval | Mapping[str, Interval] | None
    result: Any
    effort: Literal["quick", "full"] | None
    seed: int | None
    search: int | None
    budgets: FilePath | Sequence[FilePath] | None
    baseline: FilePath | Result | None
    slack: float | None
    name: str | None
    at: float | FilePath | Sequence[float | str] | None
    # Of a tensor operation.
    accumulator_bits: int | None
    intermediate_bits: int | None
    input_bits: int | None
    truncating: bool | None
    repeatable: bool | None
    eps: float | None
    scale: float | None
    causal: bool | None
    scales: Literal["tensor", "row"] | None
    shapes: str | Shape | Sequence[str | Shape] | None
    layouts: str | Sequence[str] | None


def _interval_text(interval: Any) -> str:
    if isinstance(interval, str):
        return interval
    try:
        low, high = interval
        # An end is read as an f64, which its shortest decimal gives exactly.
        return ":".join(end if isinstance(end, str) else repr(float(end)).removesuffix(".0") for end in (low, high))
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f'a range is a pair of numbers, "finite", or a dict of those; not {interval!r}') from None


def _range_text(given: Any) -> str:
    if isinstance(given, Mapping):
        return ",".join(f"{argument}={_interval_text(interval)}" for argument, interval in given.items())
    return _interval_text(given)


def _argument_text(argument: Any) -> str:
    return (
        argument
        if isinstance(argument, str)
        else repr(argument)
        if isinstance(argument, int)
        else float(argument).hex()
    )


def _plain_number(keyword: str, given: Any) -> Any:
    number = given.item() if hasattr(given, "item") else given
    if isinstance(number, float) and not math.isfinite(number):
        raise ValueError(f"{keyword} must be a finite number, and not {number}")
    return number


def library_options(truth: str, dtype: Any, keywords: Options) -> dict[str, Any]:
    """A baseline that is a Result is left as it is."""
    if not isinstance(truth, str):
        raise TypeError(f'the truth is a function\'s name or a formula, such as "exp" or "x * x"; not {truth!r}')
    options: dict[str, Any] = {"truth": truth, "type": types_text(dtype)}
    given: Any
    for keyword, given in keywords.items():
        if keyword not in Options.__annotations__:
            raise TypeError(f"unknown keyword {keyword!r}; there are {', '.join(Options.__annotations__)}")
        if given is None:
            continue
        if keyword == "range":
            options[keyword] = _range_text(given)
        elif keyword == "result":
            options[keyword] = number_type(given).name
        elif keyword == "budgets":
            options[keyword] = [
                os.fspath(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)
            ]
        elif keyword == "baseline":
            options[keyword] = given if isinstance(given, Result) else os.fspath(given)
        elif keyword == "shapes":
            options[keyword] = shapes_text(given)
        elif keyword == "layouts":
            options[keyword] = given.split(",") if isinstance(given, str) else list(given)
        elif keyword == "at" and truth in OPERATIONS:
            options[keyword] = os.fspath(given)
        elif keyword == "at":
            options[keyword] = [
                _argument_text(each) for each in (given if isinstance(given, tuple | list) else [given])
            ]
        else:
            options[keyword] = _plain_number(keyword, given)
    return options
