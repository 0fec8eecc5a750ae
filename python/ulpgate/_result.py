"""The result of a measurement: a report with one case."""

import json
import os
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from ulpgate._plot import plot_html


@dataclass(frozen=True)
class Sample:
    """One input, as the reference judged it."""

    args: tuple[float, ...]
    got: float
    expected: float  # the truth, correctly rounded
    exact: str  # the truth, to 30 digits
    verdict: str
    mismatch: str | None  # where there is one, the error has no size, and these three are None
    ulp: float | None
    steps: int | None
    abs: float | None
    eval_args: tuple[str, ...]  # for `at`; a NaN keeps its sign and payload

    @classmethod
    def from_report(cls, stored: dict[str, Any]) -> "Sample":
        sizes = {key: stored.get(key) for key in ("ulp", "steps", "abs")}
        return cls(
            args=tuple(_number(text) for text in stored["args"]),
            got=_number(stored["got"]),
            expected=_number(stored["expected"]),
            exact=stored.get("exact", ""),
            verdict=stored["verdict"],
            mismatch=stored.get("mismatch"),
            eval_args=tuple(stored.get("eval_args", stored["args"])),
            **sizes,
        )


def _number(text: str) -> float:
    return float.fromhex(text) if "x" in text else float(text)


def as_keywords(text: str) -> str:
    """Spells the command line's flags in a message as the keywords of `measure`."""
    text = re.sub(r"(--max-\w+ \S+) (?=--max-)", r"\1, ", text)
    text = re.sub(r"--max-(\w+) (?=\d)", r"max_\1=", text)
    text = text.replace("--range=finite", 'range="finite"')
    return re.sub(r"--(max-\w+|range|allow-ftz|effort)\b", lambda flag: flag[1].replace("-", "_"), text)


class Result:
    """The fields of the report's case are its attributes. docs/report.schema.json describes them all."""

    def __init__(self, report: dict[str, Any], text: str) -> None:
        self.report = report
        self.text = as_keywords(text)
        self.case: dict[str, Any] = report["cases"][0]
        self.id: str = self.case["id"]
        self.status: str = self.case["status"]
        self.reason: str = as_keywords(self.case.get("reason", ""))
        self.inputs: int = self.case.get("inputs", 0)
        self.exhaustive: bool = self.case.get("exhaustive", False)
        self.failed: int = self.case.get("failed", 0)
        self.max_ulp = float(self.case.get("max_ulp", "nan"))
        self.max_abs = float(self.case.get("max_abs", "nan"))
        self.max_steps: int = self.case.get("max_steps", 0)
        self.mismatches: dict[str, int] = self.case.get("mismatches", {})
        self.worst = [Sample.from_report(each) for each in self.case.get("worst", [])]

    def __getattr__(self, field: str) -> Any:
        try:
            return self.__dict__["case"][field]
        except KeyError:
            raise AttributeError(f"this result has no field {field!r}") from None

    def __bool__(self) -> bool:
        # Or `assert measure(...)` would pass whatever was found.
        raise TypeError("a result is neither true nor false; look at its status, or call assert_accurate")

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        tried = f"all {self.inputs}" if self.exhaustive else f"a sample of {self.inputs}"
        return f"<ulpgate.Result {self.id}: {self.status}, {self.max_ulp:.4g} ulp on {tried} inputs>"

    def _repr_html_(self) -> str:
        return plot_html(self.case) or f"<pre>{escape(self.text)}</pre>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the report, for `baseline`, and for the commands diff, table, render and draft."""
        Path(path).write_text(json.dumps(self.report) + "\n", encoding="utf-8")
