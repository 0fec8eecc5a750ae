"""The pytest plugin, in sessions of their own. The variable CHANGES says what has changed since the baseline."""

import importlib.util
import json
import shutil

import numpy
import pytest
from processes import program, python

import ulpgate
from ulpgate._session.report import report_of_one, session_case, session_report

SUITE = """
import os
import numpy, pytest, ulpgate

CHANGES = os.environ.get("CHANGES", "").split()


def exp(x):
    return numpy.exp(x)

def worse_exp(x):
    return numpy.exp(x) * 1.002

def measure(who, function=exp, **keywords):
    return ulpgate.measure(worse_exp if who in CHANGES else function, "exp", "f16", range=(1, 4), **keywords)


@pytest.fixture(scope="session", params=["good", "bad"])
def kind(request):
    return request.param

@pytest.fixture(scope="session")
def shared(kind):
    return measure("shared", exp if kind == "good" else worse_exp)

def test_first_user(shared): pass
def test_second_user(shared): pass

@pytest.mark.parametrize("name", ["a-b", "a.b"])
def test_parameters(name):
    measure(name)

def test_two_calls():
    if "inserted" in CHANGES:
        ulpgate.measure(numpy.log, "log", "f16", range=(1, 4))
    measure("first call", worse_exp)
    if "dropped" not in CHANGES:
        measure("second")

def test_budget_and_chdir(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.json").write_text(
        '{"schema": "ulpgate.budgets/1", "budgets": [{"cases": "check/user/mine/f16", "max_ulp": 9}]}')
    assert measure("budget", name="mine", budgets="b.json").status == "pass"

def test_failed_measurement():
    assert measure("", max_ulp=0.1).status == "fail"

@pytest.mark.xfail
def test_expected_to_fail():
    assert measure("xfail", max_ulp=0.1).status == "pass"

def test_one_input():
    ulpgate.measure(exp, "exp", "f16", at=1)

def test_own_baseline():
    lax = measure("", worse_exp)
    measure("own", baseline=lax)
    assert measure("", worse_exp, baseline=measure("")).status == "fail"

def test_own_seed():
    seed = 6 if "seed" in CHANGES else 5
    ulpgate.measure(worse_exp if "sample" in CHANGES else exp, "exp", "f32", range=(1, 4), effort="quick", seed=seed)

def test_skipped_later():
    if "skipped" in CHANGES:
        pytest.skip()
    measure("")

class TestClass:
    if "gone" not in CHANGES:
        def test_gone_later(self):
            measure("")

def test_last():
    if "interrupt" in CHANGES:
        raise KeyboardInterrupt
    if "crash" in CHANGES:
        os._exit(1)
"""
OTHER_FILE = """
import numpy, ulpgate

AT_IMPORT = ulpgate.measure(numpy.sqrt, "sqrt", "f16", range=(1, 4))

def test_effort():
    ulpgate.measure(numpy.exp, "exp", "f16", range=(1, 4))
"""
MEASUREMENTS = 19
BASELINE = "--ulpgate-baseline=old.json"
REPORT = "--ulpgate-report=new.json"


def run(folder, *arguments, changes=""):
    plugins = [
        "-p",
        "ulpgate.pytest_plugin",
        "-p",
        "no:cacheprovider",
        *(["-p", "xdist.plugin"] if "-n" in arguments else []),
    ]
    variables = {"CHANGES": changes, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"}
    return python("-m", "pytest", *plugins, "--basetemp=temporary", *arguments, cwd=folder, **variables)


def read(path):
    report = json.loads(path.read_text())
    return report | {"date": None, "cases": [case | {"seconds": None} for case in report["cases"]]}


def failed_tests(session):
    return {
        line.split()[1].split("::")[-1] for line in session.stdout.splitlines() if line.startswith(("FAILED", "ERROR"))
    }


def listed_under(title, session):
    lines = session.stdout.partition(f"{title}:\n")[2].splitlines()
    return [
        line.split(": ")[0].split("::")[-1]
        for line in lines[: [line[:2] == "  " for line in [*lines, ""]].index(False)]
    ]


@pytest.fixture(scope="module")
def first_session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    for name, text in {"pytest.ini": "[pytest]\n", "test_suite.py": SUITE, "test_other.py": OTHER_FILE}.items():
        (folder / name).write_text(text)
    session = run(folder, "--ulpgate-report", "old.json")
    assert session.returncode == 0, session.stdout + session.stderr
    return folder


@pytest.fixture
def folder(first_session, tmp_path):
    return shutil.copytree(first_session, tmp_path / "copy", ignore=shutil.ignore_patterns("temporary"))


def test_pytest_finds_the_plugin(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("ulpgate")


def test_the_report_has_each_measurement_once(folder):
    report = read(folder / "old.json")
    ids = [case["id"] for case in report["cases"]]
    assert ids == sorted(set(ids)) and len(ids) == MEASUREMENTS and report["complete"]
    assert (report["summary"]["pass"], report["summary"]["fail"]) == (1, 3)
    assert ids[-2].startswith("check/user/mine/f16/test_budget_and_chdir_")
    (sampled,) = (case for case in report["cases"] if "/f32/" in case["id"])
    assert (sampled["pytest"]["effort"], sampled["pytest"]["seed"], report["seed"]) == ("quick", 5, 0)
    assert "seed 5" in sampled["warnings"][-1]


def test_the_program_reads_the_report(folder):
    for words in (["diff", "old.json", "old.json"], ["table", "old.json"], ["render", "old.json", "--format=html"]):
        done = program(*words, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr


def test_drafted_limits_apply_to_their_own_measurement(folder):
    assert program("draft", "--limits", "old.json", "--out", "drafted.json", cwd=folder).returncode == 0
    drafted = OTHER_FILE.replace("measure(numpy.exp", "assert_accurate(numpy.exp").replace(
        "4))\n", "4), budgets='drafted.json')\n"
    )
    (folder / "test_other.py").write_text(drafted)
    assert run(folder, "test_other.py", REPORT, "--ulpgate-effort=quick").returncode == 0
    report = read(folder / "new.json")
    assert [case["budget"]["max_ulp"] < 1.5 for case in report["cases"]] == [True, True]
    assert report["effort"] == "quick"


def test_xdist_writes_the_same_report(folder):
    pytest.importorskip("xdist")
    assert run(folder, "-n", "2", REPORT).returncode == 0
    assert read(folder / "new.json") == read(folder / "old.json")


def test_new_measurements_and_other_draws_pass(folder):
    session = run(folder, BASELINE, REPORT, "--ulpgate-effort=quick", changes="inserted seed")
    assert session.returncode == 0, session.stdout
    assert f"{MEASUREMENTS - 1} held to the baseline, 1 new, 0 of" in session.stdout
    assert listed_under("new, and so held to no baseline", session) == ["test_two_calls"]


def test_a_choice_of_tests_passes(folder):
    session = run(folder, BASELINE, "--doctest-modules", "-k", "a.b or (second_user and bad)", "test_suite.py")
    assert session.returncode == 0, session.stdout
    assert "2 held to the baseline, 0 new" in session.stdout


def test_what_got_worse_fails_its_test_and_what_is_lost_is_listed(folder):
    workers = ["-n", "2"] if importlib.util.find_spec("xdist") else []
    session = run(folder, BASELINE, *workers, changes="a.b second xfail own seed sample gone")
    assert session.returncode == 1
    worse = {"test_parameters[a.b]", "test_two_calls", "test_expected_to_fail", "test_own_baseline", "test_own_seed"}
    assert failed_tests(session) == set(listed_under("worse than the baseline", session)) == worse
    assert listed_under("did not measure this", session) == ["test_gone_later"]


def test_lost_measurements_alone_fail_the_session(folder):
    (folder / "test_other.py").unlink()
    session = run(folder, BASELINE, changes="dropped skipped")
    assert session.returncode == 1 and not failed_tests(session)
    lost = ["  test_other.py", "test_effort", "test_skipped_later", "test_two_calls"]
    assert listed_under("did not measure this", session) == lost


def test_a_baseline_that_matches_nothing_fails(folder):
    (folder / "test_other.py").rename(folder / "test_renamed.py")
    session = run(folder, BASELINE, "test_renamed.py")
    assert session.returncode == 1 and "nothing was compared" in session.stdout


def test_a_rerun_has_the_same_id_and_undoes_no_failure(folder):
    (folder / "conftest.py").write_text(
        "from _pytest.runner import runtestprotocol\n"
        "def pytest_runtest_protocol(item, nextitem):\n"
        "    runtestprotocol(item, nextitem=item)\n"
        "    item.module.CHANGES.clear()\n"
    )
    session = run(folder, BASELINE, REPORT, "-k", "two_calls", "test_suite.py", changes="second")
    assert (session.returncode, failed_tests(session)) == (1, {"test_two_calls"})
    assert [case["status"] for case in read(folder / "new.json")["cases"]] == ["measured", "fail"]


@pytest.mark.parametrize(("changes", "workers"), [("interrupt", []), ("crash", []), ("crash", ["-n", "1"])])
def test_a_session_that_is_cut_short_is_not_complete(folder, changes, workers):
    if workers:
        pytest.importorskip("xdist")
    assert (
        run(folder, "--ulpgate-report=old.json", "-k", "two_calls or last", *workers, changes=changes).returncode != 0
    )
    assert read(folder / "old.json")["complete"] is False


def test_a_heading_names_every_library_and_device(folder):
    host = ulpgate.measure(numpy.exp, "exp", "f16", at=1).report
    gpu = host | {"backend": host["backend"] | {"platform": "cuda", "device": "H100", "libraries": {"torch": "2.11"}}}
    report = session_report([session_case(host, "a", "a"), session_case(gpu, "b", "b")], "2026-01-01", True)
    assert report["backend"]["platform"] == "cuda + host" and set(report["backend"]["libraries"]) == {"numpy", "torch"}
    assert [report_of_one(case)["backend"] for case in report["cases"]] == [host["backend"], gpu["backend"]]
    (folder / "mixed.json").write_text(json.dumps(report))
    assert "H100" in program("table", "mixed.json", cwd=folder).stdout


def write_bad_baselines(folder):
    text = (folder / "old.json").read_text()
    (folder / "cut.json").write_text(text[:2000])
    (folder / "interrupted.json").write_text(json.dumps(json.loads(text) | {"complete": False}))
    (folder / "corrupt.json").write_text(text.replace('"grid": "f16"', '"grid": "f32"'))
    ulpgate.measure(numpy.exp, "exp", "f16", at=1).save(folder / "single.json")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--ulpgate-baseline=missing.json", "--ulpgate-report=old.json"], "missing.json"),
        (["--ulpgate-baseline=cut.json"], "truncated"),
        (["--ulpgate-baseline=corrupt.json"], "grid"),
        (["--ulpgate-baseline=interrupted.json"], "interrupted"),
        (["--ulpgate-baseline=single.json"], "not written by --ulpgate-report"),
        ([BASELINE, "--ulpgate-report=./old.json"], "overwrite the baseline"),
        (["--ulpgate-report=no/folder.json"], "cannot write"),
        (["--ulpgate-report", "test_suite.py"], "is not a report"),
    ],
)
def test_bad_files_are_refused_before_any_test_and_nothing_is_lost(folder, arguments, words, monkeypatch, capsys):
    write_bad_baselines(folder)
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    monkeypatch.chdir(folder)
    assert pytest.main(["-p", "no:cacheprovider", *arguments]) == pytest.ExitCode.USAGE_ERROR
    assert words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


AWKWARD_PLACES = """
import multiprocessing, os
import numpy, pytest, ulpgate

def measure(factor=1):
    ulpgate.measure(lambda x: numpy.sqrt(x) * factor, "sqrt", "f16", range=(1, 2))

@pytest.fixture(scope="module")
def shared():
    yield
    measure(1.002 if os.environ["CHANGES"] else 1)

def test_one(shared):
    measure()

def test_child():
    child = multiprocessing.get_context("fork").Process(target=measure)
    child.start()
    child.join()
    assert child.exitcode == 1
"""


def test_a_teardown_is_held_whichever_test_is_last_and_a_child_process_is_refused(tmp_path):
    (tmp_path / "test_awkward.py").write_text(AWKWARD_PLACES)
    assert run(tmp_path, "--ulpgate-report=old.json").returncode == 0
    worse = run(tmp_path, BASELINE, "-k", "one", changes="worse")
    assert worse.returncode == 1 and "2 held to the baseline, 0 new" in worse.stdout
