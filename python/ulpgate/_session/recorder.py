"""Keeps a session's measurements, fails the tests of those that got worse, and writes the report."""

import json
from collections.abc import Generator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, TypedDict

import pytest

from ulpgate._session.baseline import Baseline
from ulpgate._session.labels import Labels
from ulpgate._session.report import Case, may_be_replaced, session_report, write_report

_MOST_LISTED = 20


class Measurement(TypedDict):
    case: Case
    is_held: bool  # to the baseline
    objection: str  # why the baseline fails it


def _badness(measurement: Measurement) -> tuple[bool, bool, float]:
    case = measurement["case"]
    return bool(measurement["objection"]), case["status"] in ("fail", "error"), case.get("max_ulp", 0)


def _listing(title: str, cases: list[Case]) -> list[str]:
    lines = sorted(f"  {case['pytest']['owner']}: {case['id']}" for case in cases)
    more = [f"  and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
    return [f"{title}:", *lines[:_MOST_LISTED], *more] if lines else []


class Recorder:
    """Measurements travel with their tests' reports, which is how they get from xdist's workers to its controller."""

    def __init__(self, config: pytest.Config, labels: Labels, path: Path | None, baseline: Baseline | None) -> None:
        self.unsent: list[Measurement] = []
        self._labels = labels
        self._path = path
        self._baseline = baseline
        self._is_worker = hasattr(config, "workerinput")
        self._date = datetime.now(timezone.utc).date().isoformat()
        self._measurements: dict[str, Measurement] = {}
        self._due_owners: set[str] = set()
        self._finished_tests: set[str] = set()
        self._was_cut_short = False
        self._notes: list[str] = []
        self._failures: list[str] = []

    def pytest_sessionstart(self) -> None:
        if self._path is None or self._is_worker:
            return
        try:
            if not may_be_replaced(self._path):
                raise pytest.UsageError(f"--ulpgate-report {self._path}: it exists, and is not a report")
            # If this process crashes, an earlier session's report must not pass for this one's.
            write_report(self._path, session_report([], self._date, complete=False))
        except OSError as error:
            raise pytest.UsageError(f"--ulpgate-report {self._path}: cannot write it: {error.strerror}") from None

    def _take_unsent(self) -> str:
        due: set[str] = set()
        if self._baseline is not None:
            due = (self._labels.begun & self._baseline.owners) | self._baseline.take_gone_owners()
        self._labels.begun.clear()
        measurements, self.unsent = self.unsent, []
        return json.dumps([measurements, sorted(due)]) if measurements or due else ""

    def _receive(self, message: str) -> None:
        measurements, due = json.loads(message) if message else ([], [])
        self._due_owners.update(due)
        # A rerun, or a shared fixture in another worker, measures again. That does not undo what was found.
        for each in measurements:
            earlier = self._measurements.get(each["case"]["id"], each)
            self._measurements[each["case"]["id"]] = max(each, earlier, key=_badness)

    # Here, and not by an exception, which xfail or pytest.raises could take for the expected one.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        objections = "\n".join(each["objection"] for each in self.unsent if each["objection"])
        if objections and report.failed:
            report.sections.append(("ulpgate", objections))
        elif objections:
            report.outcome, report.longrepr = "failed", objections
            vars(report).pop("wasxfail", None)
        if message := self._take_unsent():
            report.ulpgate = message

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not self._is_worker:
            self._receive(getattr(report, "ulpgate", ""))
        if report.when == "teardown":
            self._finished_tests.add(report.nodeid)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._was_cut_short |= report.failed

    def pytest_keyboard_interrupt(self) -> None:
        self._was_cut_short = True

    def _compare_with(self, baseline: Baseline, complete: bool) -> None:
        measurements = self._measurements.values()
        held = sum(each["is_held"] for each in measurements)
        stored_ids = {case["id"] for case in baseline.cases}
        new = [each["case"] for each in measurements if each["case"]["id"] not in stored_ids]
        missing = [case for case in baseline.cases if case["id"] not in self._measurements]
        lost = [case for case in missing if complete and case["pytest"]["owner"] in self._due_owners]
        counts = f"{held} held to the baseline, {len(new)} new, {len(missing)} of the baseline's not measured"
        self._notes += [counts, *_listing("new, and so held to no baseline", new)]
        self._failures += _listing("FAIL: worse than the baseline", [m["case"] for m in measurements if m["objection"]])
        self._failures += _listing("FAIL: the test is gone, was skipped, or did not measure this", lost)
        if held == 0:
            self._failures.append("FAIL: no measurement of this session is in the baseline, so nothing was compared")

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self._is_worker:
            return
        self._receive(self._take_unsent())
        codes = pytest.ExitCode
        complete = (
            exitstatus in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED)
            and len(self._finished_tests) >= session.testscollected
            and not self._was_cut_short
        )
        if self._baseline is not None:
            self._compare_with(self._baseline, complete)
        if self._path is not None:
            cases = [each["case"] for each in self._measurements.values()]
            try:
                write_report(self._path, session_report(cases, self._date, complete))
                self._notes.append(f"wrote {len(cases)} to {self._path}" + ("" if complete else ", as not complete"))
            except OSError as error:
                self._failures.append(f"FAIL: cannot write {self._path}: {error.strerror}")
        if self._failures and session.exitstatus == codes.OK:
            session.exitstatus = codes.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("ulpgate's measurements")
        for line in self._notes:
            terminalreporter.line(line)
        for line in self._failures:
            terminalreporter.line(line, red=True)
