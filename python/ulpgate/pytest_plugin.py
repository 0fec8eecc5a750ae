"""The pytest plugin: --ulpgate-effort, --ulpgate-report and --ulpgate-baseline. docs/pytest.md is the manual."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from ulpgate._measure import RECORDING_PROCESS, Run, interceptors
from ulpgate._result import Result
from ulpgate._session.baseline import Baseline, is_objected_to
from ulpgate._session.labels import Labels, budgets_without_label
from ulpgate._session.recorder import Recorder
from ulpgate._session.report import session_case

_OPTIONS_THAT_RUN_NO_TEST = ("collectonly", "setuponly", "setupplan", "help", "showfixtures", "show_fixtures_per_test")


@dataclass
class _Interceptor:
    effort: str | None
    labels: Labels
    baseline: Baseline | None
    recorder: Recorder | None

    def __call__(self, options: dict[str, Any], run: Run) -> Result:
        __tracebackhide__ = True
        label = self.labels.next_label(options)
        # A search needs full effort, so to ask for one is to give that.
        if self.effort is not None and "search" not in options:
            options = {"effort": self.effort} | options
        if "budgets" not in options:
            return self._measure(options, run, label)
        with tempfile.TemporaryDirectory() as folder:
            paths = [
                budgets_without_label(path, label, Path(folder, str(n))) for n, path in enumerate(options["budgets"])
            ]
            return self._measure(options | {"budgets": paths}, run, label)

    def _measure(self, options: dict[str, Any], run: Run, label: str) -> Result:
        __tracebackhide__ = True
        # libulpgate holds no single input to a baseline.
        earlier = None if self.baseline is None or "at" in options else self.baseline.earlier_result(label)
        result = run(options if earlier is None else options | {"baseline": earlier})
        objection = result.text if earlier is not None and is_objected_to(result) else ""
        # It takes one baseline at a time, and neither may switch the other off.
        if earlier is not None and "baseline" in options and not objection:
            result = run(options)
        if self.recorder is not None:
            case = session_case(result.report, self.labels.owner, label)
            self.recorder.unsent.append({"case": case, "is_held": earlier is not None, "objection": objection})
        return result


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ulpgate")
    group.addoption("--ulpgate-effort", choices=("quick", "full"), help="the effort of measurements that give none")
    group.addoption("--ulpgate-report", metavar="FILE", help="write all measurements to this report")
    group.addoption("--ulpgate-baseline", metavar="FILE", help="fail measurements that are worse than in this report")


def _path_in(config: pytest.Config, option: str) -> Path | None:
    # Absolute, since a test may change the directory.
    given: str | None = config.getoption(option)
    return None if given is None else (config.invocation_params.dir / Path(given).expanduser()).resolve()


def pytest_configure(config: pytest.Config) -> None:
    report_path, baseline_path = _path_in(config, "--ulpgate-report"), _path_in(config, "--ulpgate-baseline")
    if report_path is not None and report_path == baseline_path:
        raise pytest.UsageError(f"--ulpgate-report {report_path}: it would overwrite the baseline; give another file")
    labels, baseline, recorder = Labels(), None, None
    if (report_path or baseline_path) and not any(config.getoption(name, False) for name in _OPTIONS_THAT_RUN_NO_TEST):
        baseline = None if baseline_path is None else Baseline(baseline_path, config)
        recorder = Recorder(config, labels, report_path, baseline)
    environment = pytest.MonkeyPatch()
    config.add_cleanup(environment.undo)
    environment.delenv(RECORDING_PROCESS, raising=False)
    if recorder is not None:
        environment.setenv(RECORDING_PROCESS, str(os.getpid()))
    for plugin in (labels, baseline, recorder):
        if plugin is not None:
            config.pluginmanager.register(plugin, f"ulpgate-{type(plugin).__name__.lower()}")
    interceptor = _Interceptor(config.getoption("--ulpgate-effort"), labels, baseline, recorder)
    interceptors.append(interceptor)
    config.add_cleanup(lambda: interceptors.remove(interceptor))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup() -> None:
    # Another plugin may run a whole test in a child process, and pass on its report.
    if RECORDING_PROCESS in os.environ:
        os.environ[RECORDING_PROCESS] = str(os.getpid())
