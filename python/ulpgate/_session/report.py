"""A session's report. A report has one backend, effort and seed, so each case keeps its own under the key "pytest"."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

SCHEMA = "ulpgate.report/1"
Case = dict[str, Any]

_STATUSES = ("pass", "fail", "known", "measured", "unsupported", "error")
_CONDITIONS = ("ulpgate", "reference", "backend", "effort", "seed")


def session_case(report: dict[str, Any], owner: str, label: str) -> Case:
    """The only case of a measurement's report, as the session's report has it."""
    case: Case = report["cases"][0]
    conditions = {key: report[key] for key in _CONDITIONS}
    return case | {"id": f"{case['id']}/{label}", "pytest": {"owner": owner, **conditions}}


def report_of_one(case: Case) -> dict[str, Any]:
    """The reverse."""
    conditions = {key: case["pytest"][key] for key in _CONDITIONS}
    return {"schema": SCHEMA, **conditions, "complete": True, "cases": [case | {"id": case["id"].rpartition("/")[0]}]}


def _joined(values: list[Any]) -> Any:
    """Of texts, all that occur, as in "cuda + host"; of dicts, that for each key."""
    if isinstance(values[0], dict):
        keys = sorted({key for each in values for key in each})
        return {key: _joined([each[key] for each in values if key in each]) for key in keys}
    return " + ".join(sorted(set(values))) if isinstance(values[0], str) else values[0]


def _with_own_draw(case: Case, heading: dict[str, Any]) -> Case:
    own = [f"{key} {case['pytest'][key]}" for key in ("effort", "seed") if case["pytest"][key] != heading[key]]
    if not own:
        return case
    return case | {"warnings": [*case.get("warnings", []), f"it ran with {' and '.join(own)}, unlike other cases"]}


def session_report(cases: Iterable[Case], date: str, complete: bool) -> dict[str, Any]:
    ordered = sorted(cases, key=lambda case: case["id"])
    conditions = [case["pytest"] for case in ordered]
    heading: dict[str, Any] = {
        "backend": {"platform": "host", "device": "", "compiler": "python", "flags": "", "libraries": {}},
        # Where they differ, the heading claims the lower effort.
        "effort": "full" if {each["effort"] for each in conditions} == {"full"} else "quick",
        "seed": min((each["seed"] for each in conditions), default=0),
    }
    if conditions:
        heading |= {key: _joined([each[key] for each in conditions]) for key in ("ulpgate", "reference", "backend")}
    return {
        "schema": SCHEMA,
        "date": date,
        **heading,
        "complete": complete,
        "summary": {status: sum(case["status"] == status for case in ordered) for status in _STATUSES},
        "cases": [_with_own_draw(case, heading) for case in ordered],
    }


def may_be_replaced(path: Path) -> bool:
    """Only a report may, or `--ulpgate-report test_exp.py` would cost the user a file."""
    if not path.exists():
        return True
    if not path.is_file():
        return False
    text = path.read_bytes()
    return not text.strip() or (text.lstrip().startswith(b"{") and b'"ulpgate.report/' in text)


def write_report(path: Path, report: dict[str, Any]) -> None:
    """Never leaves half a report. Each case has one line, so that a stored report changes by few."""
    heading = json.dumps({key: value for key, value in report.items() if key != "cases"}, indent=1)
    cases = ",".join(f"\n  {json.dumps(case)}" for case in report["cases"])
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        unfinished.write_text(f'{heading[:-2]},\n "cases": [{cases}\n ]\n}}\n', encoding="utf-8")
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
