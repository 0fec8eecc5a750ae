"""An earlier session's report. It finds a measurement's earlier result, and libulpgate compares the two."""

import json
import subprocess
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ulpgate.__main__ import PROGRAM
from ulpgate._result import Result
from ulpgate._session.labels import name_of
from ulpgate._session.report import Case, report_of_one

_BAD_INPUT = 2
_OBJECTIONS = ("worse than the baseline", "the baseline ran it", "it cannot be held to the baseline")


def is_objected_to(result: Result) -> bool:
    """Whether libulpgate failed it because of the baseline. The reason of an error does not say so."""
    return result.reason.startswith(_OBJECTIONS) or result.case.get("baseline", {}).get("change") == "worse"


def _read_cases(path: Path) -> list[Case]:
    """Raises ValueError or OSError."""
    # The program reads every field, so no test will be the first to find a fault in the file.
    read = subprocess.run([PROGRAM, "table", path], capture_output=True, text=True, errors="replace")
    if read.returncode == _BAD_INPUT:
        raise ValueError(read.stderr.strip().removeprefix("ulpgate: ").removeprefix(f"{path}: "))
    report = json.loads(path.read_bytes())
    if not report.get("complete"):
        raise ValueError("its run was interrupted, so it cannot be a baseline")
    cases: list[Case] = report["cases"]
    if not cases:
        raise ValueError("it has no measurements")
    try:
        for case in cases:
            report_of_one(case)
            case["pytest"]["owner"].partition("::")
    except (KeyError, TypeError, AttributeError):
        raise ValueError("it was not written by --ulpgate-report; give it to one call, as baseline=") from None
    return cases


class Baseline:
    def __init__(self, path: Path, config: pytest.Config) -> None:
        try:
            self.cases = _read_cases(path)
        except (ValueError, OSError) as error:
            raise pytest.UsageError(f"--ulpgate-baseline {path}: {error}") from None
        self._by_label = {case["id"].rpartition("/")[2]: case for case in self.cases}
        self.owners: set[str] = {case["pytest"]["owner"] for case in self.cases}
        self._config = config
        self._gone_by_parent: dict[str, set[str]] = {}

    def take_gone_owners(self) -> set[str]:
        """Those that the session would have run, if they still existed. Each is given once."""
        found, self._gone_by_parent = self._gone_by_parent, {}
        return {owner for owners in found.values() for owner in owners}

    def earlier_result(self, label: str) -> Result | None:
        case = self._by_label.get(label)
        return None if case is None else Result(report_of_one(case), "")

    def pytest_sessionstart(self) -> None:
        chosen = [(self._config.invocation_params.dir / argument).resolve() for argument in self._config.args]
        for owner in self.owners:
            file = (self._config.rootpath / owner.removeprefix("fixture ").partition("::")[0]).resolve()
            if owner != "session" and not file.exists() and any(folder in file.parents for folder in chosen):
                self._gone_by_parent.setdefault(str(file), set()).add(owner)

    # A file or a class lists all of its tests here, before any is deselected.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if self._config.getoption("lf", False):  # --last-failed hides the other tests
            return
        children = tuple(f"{name_of(child)}::" for child in report.result)
        inside = (f"{collector.nodeid}::", f"{collector.nodeid}/") if report.skipped else f"{collector.nodeid}::"
        owners = {each for each in self.owners if each.startswith(inside)}
        gone = {each for each in owners if not f"{each}::".startswith(children)}
        # A file may have two collectors, as with --doctest-modules.
        self._gone_by_parent[collector.nodeid] = gone & self._gone_by_parent.get(collector.nodeid, gone)
