"""PyTorch, its compiler and JAX as backends of `python -m ulpgate`, on the CPU."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import ulpgate
from ulpgate._frameworks import case_id

# They have each kind of shipped entry: a cancellation, an overflow, a mismatch, flushing and a plain limit.
SUBSET = [
    *(f"*/framework/{name}/f32" for name in ("exp", "gelu", "bessel_i1")),
    "*/framework/sigmoid/bf16",
    "*/framework/tanh_gradient/f16",
]
GELU = "elementwise/framework/gelu/f32"
TANH = "elementwise/framework/tanh/f32"


def command(*arguments, status=0, **variables):
    done = subprocess.run(
        [sys.executable, "-m", "ulpgate", *map(str, arguments)],
        env=os.environ | {"OMP_NUM_THREADS": "1", "TORCHINDUCTOR_COMPILE_THREADS": "1"} | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status == 0 else done.stdout + done.stderr


def run_gate(path, backend, *arguments):
    command("run", "--backend", backend, "--out", path, *arguments)
    return json.loads(path.read_text())


def cases_of(report):
    return {case["id"].split("/", 2)[2]: case for case in report["cases"]}


@pytest.fixture(scope="module")
def torch_report(tmp_path_factory):
    path = tmp_path_factory.mktemp("torch") / "report.json"
    run_gate(path, "torch:cpu", *SUBSET, "*/framework/j0/f16", "*/framework/j0/f64", "*/framework/pow/f32")
    return path


@pytest.fixture(scope="module")
def catalogue():
    return set(command("list", "*/framework/*").split())


def test_torchs_gate_is_green(torch_report):
    report = json.loads(torch_report.read_text())
    assert (report["backend"]["platform"], report["backend"]["compiler"]) == ("host", "eager")
    statuses = {name: case["status"] for name, case in cases_of(report).items()}
    assert statuses["exp/f32"] == "measured"
    assert statuses["gelu/f32"] == statuses["bessel_i1/f32"] == statuses["j0/f64"] == "known"
    assert statuses["j0/f16"] == "unsupported"
    assert cases_of(report)["exp/f32"]["budget"]["basis"] == "observed"
    assert not any(case.get("flushed") for case in report["cases"])


def test_jaxs_gate_is_green_and_counts_what_it_flushes(tmp_path):
    report = run_gate(tmp_path / "report.json", "jax:cpu", *SUBSET)
    assert report["backend"]["compiler"] == "xla"
    cases = cases_of(report)
    assert {case["status"] for case in cases.values()} == {"measured", "known"}
    assert cases["exp/f32"]["flushed"] > 0
    assert not cases["tanh_gradient/f16"].get("flushed")


@pytest.mark.parametrize("backend", ["torch:cpu", "jax:cpu"])
def test_the_tensor_operations_pass_or_are_known(tmp_path, backend):
    report = run_gate(tmp_path / "report.json", backend, "*/logsumexp/f16", "*/attention/f32/causal")
    statuses = {name: case["status"] for name, case in cases_of(report).items()}
    assert statuses == {"logsumexp/f16": "known", "attention/f32/causal": "pass"}


def test_inductors_gate_is_green(tmp_path):
    report = run_gate(tmp_path / "report.json", "inductor:cpu", "*/framework/silu/f32", "*/framework/div/f32")
    assert report["backend"]["compiler"] == "inductor"
    assert {name: case["status"] for name, case in cases_of(report).items()} == {
        "silu/f32": "known",
        "div/f32": "measured",
    }


def test_a_baseline_passes_the_same_framework_and_fails_a_worse_one(torch_report):
    command("run", "--backend", "torch:cpu", GELU, "--baseline", torch_report)
    output = command("run", "--backend", "jax:cpu", "*/framework/exp/f32", "--baseline", torch_report, status=1)
    assert "worse" in output


def test_diff_compares_two_frameworks_side_by_side():
    output = command("diff", "torch:cpu", "jax:cpu", TANH, status=1)
    assert "eager -> xla" in output
    assert "FAIL: 1 worse" in output


def test_eval_shows_a_known_failure():
    case = "special/framework/bessel_i0/f32"
    shown = json.loads(command("eval", "--json", "--backend", "torch:cpu", case, "90"))
    assert (shown["got"], shown["verdict"]) == ("inf", "known")


def test_no_spoiled_output_hides_under_a_known_failure():
    cases = [GELU, "*/framework/tanh_gradient/f64", "*/framework/j1/f32"]
    assert "GREEN" not in command("selftest", "--mutate", "--backend", "torch:cpu", *cases)


def test_torch_serves_the_whole_catalogue_with_a_gpus_functions(catalogue):
    from ulpgate._frameworks import FP8_MATMULS, REAL_TYPES, of_torch

    on_a_gpu = {
        case_id(name, each) for each in (*REAL_TYPES, *FP8_MATMULS) for name in of_torch._gpu_functions_for(each)
    }
    assert on_a_gpu == catalogue
    on_a_cpu = set(command("list", "--backend", "torch:cpu").split())
    assert all("/attention/" in each or "e4m3/" in each for each in catalogue - on_a_cpu)


def test_the_tables_offer_only_cases_of_the_catalogue(catalogue):
    # The program does not show what a worker offers beyond its catalogue.
    from ulpgate._frameworks import of_jax, of_torch

    names = {*of_torch.load("cpu").functions_for("f32"), *of_jax.load("cpu").functions_for("f32")}
    names |= names_in_tritons_tables()
    assert {case_id(name, "f32") for name in names} <= catalogue


def names_in_tritons_tables():
    """From its source, since it cannot be imported without Triton."""
    source = Path(ulpgate.__file__).parent / "_frameworks/of_triton.py"
    tables = {
        node.targets[0].id: node.value for node in ast.parse(source.read_text()).body if isinstance(node, ast.Assign)
    }
    words = f"{tables['_OF_THE_LANGUAGE'].value} {tables['_OF_LIBDEVICE'].value}".split()
    return {*words, *(key.value for key in tables["_LIBDEVICE_NAMES"].right.keys + tables["_SPELLED_OUT"].keys)}


def test_a_missing_framework_is_named(tmp_path):
    (tmp_path / "jax.py").write_text("raise ModuleNotFoundError(\"No module named 'jax'\")")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    output = command("run", "--backend", "jax", status=3, PYTHONPATH=path)
    assert "backend jax cannot run" in output
    assert "No module named 'jax'" in output
    assert "Traceback" not in output


def test_an_unknown_device_is_a_usage_error():
    assert "unknown device 'tpu'" in command("run", "--backend", "torch:tpu", status=2)


def test_a_glob_on_the_host_backend_chooses_no_framework_case(tmp_path):
    ids = [case["id"] for case in run_gate(tmp_path / "report.json", "host", "*/exp/f32")["cases"]]
    assert "elementwise/libm/exp/f32" in ids
    assert not any("/framework/" in each for each in ids)
