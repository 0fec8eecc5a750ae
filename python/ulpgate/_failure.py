"""The message of a failed `assert_accurate`."""

import math
import os
import re
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, NamedTuple

from ulpgate._result import Result, Sample, as_keywords
from ulpgate._types import number_type, types_text

_MISMATCHES = {
    "nan": "only one of the two is NaN",
    "infinity": "the result should be that infinity",
    "zero_sign": "the zero has the wrong sign",
    "range": "the function never has such a value",
    "unwritten": "it was not written",
}
_LIMITS = ("max_ulp", "max_steps", "max_abs", "max_rel", "max_nearby_ulp", "bit_exact", "allow_ftz")


class Call(NamedTuple):
    function: Callable[..., Any]
    truth: str
    dtype: Any
    xp: ModuleType | None
    device: Any
    keywords: Mapping[str, Any]


def _number_text(value: float) -> str:
    if value == 0 or not math.isfinite(value):
        return repr(value)
    return f"{value!r} ({re.sub(r'[.]?0*p', 'p', value.hex())})"


def _source_text(value: Any) -> str:
    """As Python would read it back."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_source_text(each)}" for key, each in value.items()) + "}"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(_source_text, value)) + "]"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    value = value.item() if hasattr(value, "item") else value
    return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)


def _function_text(call: Call) -> str:
    # By the object, since a CuPy function has another name than its attribute.
    if call.xp is not None:
        for attribute, value in vars(call.xp).items():
            if value is call.function:
                return f"{call.xp.__name__}.{attribute}"
    name = getattr(call.function, "__name__", "")
    if not name.isidentifier():
        return "function"
    module = getattr(call.function, "__module__", None) or ""
    return f"{module}.{name}" if module.partition(".")[0] in ("numpy", "torch", "jax", "cupy") else name


def _repeating_call(call: Call, at: object) -> str:
    keywords = {key: value for key, value in call.keywords.items() if value is not None}
    for irrelevant in ("range", "effort", "seed", "search", "baseline", "slack", "at", "shapes"):
        keywords.pop(irrelevant, None)
    if "result" in keywords:
        keywords["result"] = number_type(keywords["result"]).name
    keywords["at"] = at
    words = [_function_text(call), repr(call.truth), repr(types_text(call.dtype))]
    if call.xp is not None:
        words.append(f"xp={call.xp.__name__}")
    if str(call.device) != "cpu":
        words.append(f"device={str(call.device)!r}")
    words += [f"{key}={_source_text(value)}" for key, value in keywords.items()]
    return f"ulpgate.assert_accurate({', '.join(words)})"


def _limit_text(budget: Mapping[str, Any] | None) -> str:
    limits = [f"{key}={budget[key]}" for key in _LIMITS if budget and key in budget]
    return f"{', '.join(limits)} ({budget['source']})" if budget and limits else "none, but a mismatch always fails"


def _failing_input(call: Call, sample: Sample, budget: Mapping[str, Any] | None) -> list[str]:
    if sample.mismatch:
        error = f"a mismatch of the kind {sample.mismatch}: {_MISMATCHES.get(sample.mismatch, 'it has other bits')}"
    else:
        error = f"{sample.ulp:.5g} ulp, {sample.steps} step{'' if sample.steps == 1 else 's'}, {sample.abs:.3g} abs"
    return [
        "  input   "
        + ", ".join(f"{name} = {_number_text(value)}" for name, value in zip("xyz", sample.args, strict=False)),
        f"  got     {_number_text(sample.got)}",
        f"  truth   {sample.exact}, which rounds to {_number_text(sample.expected)}",
        f"  error   {error}",
        f"  limit   {_limit_text(budget)}",
        f"  repeat  {_repeating_call(call, sample.eval_args if len(sample.eval_args) > 1 else sample.eval_args[0])}",
    ]


def _failing_element(call: Call, case: Mapping[str, Any]) -> list[str]:
    failures = [each for each in case.get("worst", []) if each["verdict"] == "fail"]
    if not failures:
        return []
    sample = Sample.from_report(failures[0])
    mismatch = sample.mismatch and f"a mismatch of the kind {sample.mismatch}"
    lines = [
        f"  call     {failures[0]['check']}",
        f"  element  [{', '.join(sample.eval_args)}]",
        f"  got      {_number_text(sample.got)}",
        f"  truth    {sample.exact}",
        f"  error    {mismatch or f'{sample.abs:.3g}, where the bound is ' + format(failures[0]['bound'], '.3g')}",
    ]
    tensor = case["tensor"]
    if "likely_cause" in tensor:
        lines.append(f"  likely cause: {tensor['likely_cause']}")
    if "saved_input" in tensor:
        lines.append(f"  repeat   {_repeating_call(call, tensor['saved_input'])}")
    return lines


def failure_message(result: Result, call: Call) -> str:
    if "tensor" in result.case:
        notes = [f"  note: {warning}" for warning in result.case.get("warnings", [])]
        return "\n".join([f"{result.id}: {result.reason}", *_failing_element(call, result.case), *notes])
    # libulpgate works out the limits that it proposes.
    proposal = re.search(r"has no limit, .* Its errors are within (.*)", result.text)
    if result.status == "measured" and proposal:
        lines = [f"{result.id}: assert_accurate needs a limit, and was given none"]
    else:
        lines = [f"{result.id}: {result.reason}"]
    for region in result.case.get("regions") or [result.case]:
        failures = [each for each in region.get("worst", []) if each["verdict"] == "fail"]
        if failures:
            lines += _failing_input(call, Sample.from_report(failures[0]), region.get("budget"))
    for changed in result.case.get("baseline", {}).get("retried", [])[:1]:
        before, after = changed["old"], changed["new"]
        lines.append(f"  at ({', '.join(changed['args'])}) it gave {before['got']}, and now gives {after['got']}")
    if result.inputs > 1:
        tried = "all" if result.exhaustive else "a sample of"
        lines.append(f"  Over {tried} {result.inputs} inputs, its largest error is {result.max_ulp:.5g} ulp.")
    if proposal:
        lines.append(f"  It would keep to {proposal[1]}, which is about twice its largest error.")
    lines += [
        f"  note: {as_keywords(warning)}" for warning in result.case.get("warnings", []) if "at" not in call.keywords
    ]
    return "\n".join(lines)
