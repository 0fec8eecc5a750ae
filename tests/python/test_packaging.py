"""Builds one wheel with pip, installs it outside the checkout, and uses it as a user would."""

import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
HOST_ONLY = ["-Ccmake.define.ULPGATE_CUDA=OFF", "-Ccmake.define.ULPGATE_HIP=OFF"]
BUNDLED = re.compile(r"lib(flint|mpfr|mpc|gmp|tbb|fmt|csv|sleef)\b")
# Without PYTHONPATH, which leads to the build tree's package.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, cwd=None, status=0, **variables):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT | variables, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status == 0 else done.stdout + done.stderr


def build_wheel(folder, *options, **keywords):
    command = [*PIP, "wheel", "--no-build-isolation", "--no-index", "--no-deps", "--wheel-dir", folder, ROOT]
    return run(*command, *HOST_ONLY, *options, **keywords)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    # ccache has the objects of scripts/test only for the same flags, compiler's name and relative paths.
    with tempfile.TemporaryDirectory(prefix="build-wheel-", dir=ROOT) as tree:
        build_wheel(folder, f"-Cbuild-dir={tree}", "-Ccmake.define.ULPGATE_WERROR=ON", CXX="c++")
    (built,) = folder.glob("*.whl")
    return built


class Installation:
    def __init__(self, folder):
        self.folder = folder
        self.python = folder / "venv/bin/python"
        self.command = folder / "venv/bin/ulpgate"

    @property
    def package(self):
        (found,) = self.folder.glob("venv/lib/python*/site-packages/ulpgate")
        return found

    def run(self, *command, **keywords):
        return run(*command, cwd=self.folder, **keywords)

    def evaluate(self, statements, expression):
        script = f"import json, sys\n{statements}\nprint(json.dumps({expression}))"
        return json.loads(self.run(self.python, "-c", script))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    made = Installation(tmp_path_factory.mktemp("a place"))
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", made.folder / "venv")
    made.run(made.python, *PIP[1:], "install", "--no-index", wheel)
    return made


def test_one_wheel_serves_every_python_and_needs_only_numpy(wheel, installed):
    version = re.search(r"project\(ulpgate VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert wheel.name.startswith(f"ulpgate-{version}-cp310-abi3-linux_")
    assert installed.evaluate("from importlib.metadata import requires", "requires('ulpgate')") == ["numpy"]
    assert version in installed.run(installed.command, "--version")


def test_the_wheel_holds_its_types_and_licences_and_no_second_copies(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {"ulpgate/py.typed", "ulpgate/_native.pyi", "ulpgate/_native.abi3.so"} <= set(names)
    assert "ulpgate/lib/ulpgate/selftest/host/faulty.so" in names
    for library in ("mpfr", "gmp", "flint", "tbb", "sleef", "dlpack", "minizip", "zlib"):
        assert any(re.search(f"/licences/[^/]*{library}", name) for name in names), library
    assert [name for name in names if "libulpgate" in name] == ["ulpgate/lib/ulpgate/libulpgate.so.1"]
    assert not [name for name in names if re.search(r"/eigen\w*\.so$|\.pyc$", name)]


def test_each_binary_is_stripped_and_looks_only_inside_the_package(installed):
    files = [path for path in installed.package.rglob("*") if path.is_file()]
    binaries = [path for path in files if path.read_bytes().startswith(b"\x7fELF")]
    assert len(binaries) > 10
    for path in binaries:
        facts = run("readelf", "--wide", "--dynamic", "--sections", path, LC_ALL="C")
        assert ".symtab" not in facts, path
        for folders in re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", facts):
            assert all(folder.startswith("$ORIGIN") for folder in folders.split(":")), path
        for name in re.findall(r"\((?:NEEDED|SONAME)\).*\[(.*)\]", facts):
            is_the_systems = re.match(r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so", name)
            assert is_the_systems or "ulpgate" in name, path


def test_importing_it_imports_no_framework(installed):
    file, modules = installed.evaluate("import ulpgate", "[ulpgate.__file__, list(sys.modules)]")
    assert Path(file).parent == installed.package
    assert not {"numpy", "torch", "jax", "triton", "cupy"} & set(modules)


MEASURE_NUMPY = "import numpy, ulpgate; assert ulpgate.measure(numpy.exp, 'exp', 'f16').exhaustive"
MEASURE_TORCH = "import torch, ulpgate; assert ulpgate.measure(torch.exp, 'exp', 'f16', xp=torch).exhaustive"
MEASURE_JAX = "import jax.numpy as xp, ulpgate; assert ulpgate.measure(xp.exp, 'exp', 'f16', xp=xp).exhaustive"


@pytest.mark.parametrize(
    "steps", [(MEASURE_NUMPY, MEASURE_TORCH, MEASURE_JAX), (MEASURE_TORCH,)], ids=["later", "first"]
)
def test_a_framework_and_ulpgate_each_call_their_own_libraries(installed, tmp_path, steps):
    installed.run(installed.python, "-c", "\n".join(steps), LD_DEBUG="bindings", LD_DEBUG_OUTPUT=str(tmp_path / "log"))
    text = "".join(log.read_text() for log in tmp_path.glob("log.*"))
    bindings = set(re.findall(r"binding file (.*) \[\d+\] to (.*) \[\d+\]: ", text))

    def is_ours(file):
        return file.startswith(str(installed.package))

    to_bundled = [(user, library) for user, library in bindings if BUNDLED.match(Path(library).name)]
    assert {"sleef", "mpfr", "tbb"} <= {BUNDLED.match(Path(each).name)[1] for _, each in to_bundled if is_ours(each)}
    assert [pair for pair in to_bundled if is_ours(pair[0]) != is_ours(pair[1])] == []


def test_the_command_runs_a_case(installed):
    assert "1 pass" in installed.run(installed.command, "run", "elementwise/libm/exp/f32", "--backend", "host")


def test_the_command_compiles_a_check_from_the_wheels_sources(installed):
    options = ["--truth", "x*x", "--type", "f16", "--max-ulp", "0.5", "--platform", "host", "--cache", "cache"]
    assert "1 pass" in installed.run(installed.command, "check", "--expr", "x*x", *options)


def test_the_module_runs_a_frameworks_case(installed):
    case = "elementwise/framework/exp/f16"
    assert case in installed.run(installed.python, "-m", "ulpgate", "run", "--backend", "torch", case, "--all")


def test_pytest_finds_the_plugin(installed):
    assert "--ulpgate" in installed.run(installed.python, "-m", "pytest", "--help")


def test_a_missing_library_is_named_with_its_package(tmp_path):
    hidden = [f"-Ccmake.define.CMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("fmt", "TBB")]
    assert "apt-get install libfmt-dev libtbb-dev" in build_wheel(tmp_path, *hidden, status=1)


def test_the_build_trees_package_leaves_a_later_library_its_own_sleef():
    script = """
import ctypes, os, numpy, ulpgate
assert ulpgate.measure(numpy.exp, "exp", "f32", range=(1, 1.5)).exhaustive
assert "libsleef" in open("/proc/self/maps").read()
try:
    ctypes.CDLL("libsleef.so.3", os.RTLD_NOLOAD)
    print("lent")
except OSError:
    print("kept")
"""
    assert run(sys.executable, "-c", script, PYTHONPATH=os.environ.get("PYTHONPATH", "")) == "kept\n"
