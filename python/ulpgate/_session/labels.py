"""Tells a session's measurements apart, whichever tests are chosen and wherever they run.

libulpgate's id, such as check/user/exp/f32, is the same for many measurements. So a label is put after it.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pytest


def name_of(node: pytest.Item | pytest.Collector) -> str:
    # xdist adds a test's group to its node id.
    if isinstance(node, pytest.Item) and node.parent is not None and "@" in node.nodeid:
        return f"{node.parent.nodeid}::{node.name}"
    return node.nodeid


def budgets_without_label(path: str, label: str, folder: Path) -> str:
    """`ulpgate draft` writes a report's ids, and libulpgate knows a case by its id without the label."""
    try:
        text = Path(path).read_bytes()
    except OSError:
        return path  # libulpgate says what is wrong with it
    ending = f'/{label}"'.encode()
    if ending not in text:
        return path
    folder.mkdir()
    copy = folder / Path(path).name
    copy.write_bytes(text.replace(ending, b'"'))
    return str(copy)


class Labels:
    """A measurement's owner is the test that is running, a shared fixture, or a file that is being imported."""

    def __init__(self) -> None:
        self.owner = "session"
        self.begun: set[str] = set()
        self._calls: Counter[str] = Counter()
        self._parameters_of_fixtures: dict[str, list[str]] = {}

    def next_label(self, options: dict[str, Any]) -> str:
        # Only calls that ask the same are numbered, so that another call may be put before them.
        question = [options["truth"].replace(" ", ""), *map(options.get, ("type", "result", "range", "name", "at"))]
        question += [(key, options[key]) for key in ("eps", "scale", "causal", "scales", "shapes") if key in options]
        digest = hashlib.sha256(json.dumps([self.owner, question], default=repr).encode()).hexdigest()[:10]
        self._calls[digest] += 1
        words = re.findall("[a-z0-9]+", self.owner.split("::", 1)[-1].lower())
        number = f"_{self._calls[digest]}" if self._calls[digest] > 1 else ""
        return f"{'_'.join(words)[:48].rstrip('_')}_{digest}{number}"

    def _begin(self, owner: str) -> None:
        self.owner, self._calls = owner, Counter()
        self.begun.add(owner)

    @contextmanager
    def _meanwhile(self, owner: str) -> Iterator[None]:
        outer = self.owner, self._calls
        self._begin(owner)
        try:
            yield
        finally:
            self.owner, self._calls = outer

    # A test that is run again is set up again, and so gets the same labels.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, Any, None]:
        self._begin(name_of(item))
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        with self._meanwhile(collector.nodeid):
            yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        if request.scope == "function":
            yield
            return
        parameters = [each for name in fixturedef.argnames for each in self._parameters_of_fixtures.get(name, [])]
        if hasattr(request, "param"):
            # Another object's text may hold its address.
            parameters.append(
                str(request.param if isinstance(request.param, str | int | float) else request.param_index)
            )
        self._parameters_of_fixtures[fixturedef.argname] = parameters
        name = fixturedef.argname + (f"[{'-'.join(parameters)}]" if parameters else "")
        owner = f"fixture {request.node.nodeid or fixturedef.baseid}::{name}"
        # It is torn down during whichever test is the last. Finalizers run in reverse order, so these two enclose that.
        teardown = ExitStack()
        request.addfinalizer(teardown.close)
        with self._meanwhile(owner):
            yield
        request.addfinalizer(lambda: teardown.enter_context(self._meanwhile(f"{owner} teardown")))
