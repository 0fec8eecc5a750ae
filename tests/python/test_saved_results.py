"""A saved result is an ordinary report."""

import json

import numpy
from processes import program

import ulpgate


def test_the_program_reads_it_and_it_is_a_baseline(tmp_path):
    def worse(x):
        return numpy.exp(x) * 1.002

    ulpgate.measure(numpy.exp, "exp", "f16", range=(1, 4)).save(tmp_path / "old.json")
    ulpgate.measure(worse, "exp", "f16", range=(1, 4)).save(str(tmp_path / "new.json"))
    assert program("diff", "old.json", "old.json", cwd=tmp_path).returncode == 0
    diff = program("diff", "old.json", "new.json", cwd=tmp_path)
    assert diff.returncode == 1 and "worse" in diff.stdout
    assert "against exp" in program("table", "old.json", cwd=tmp_path).stdout
    assert program("render", "old.json", "--format=html", "--out", "page.html", cwd=tmp_path).returncode == 0
    assert "check/user/exp/f16" in (tmp_path / "page.html").read_text()
    assert (
        json.loads(program("draft", "--limits", "old.json", cwd=tmp_path).stdout)["budgets"][0]["cases"]
        == "check/user/exp/f16"
    )
    held = ulpgate.measure(worse, "exp", "f16", range=(1, 4), baseline=tmp_path / "old.json")
    assert (held.status, held.baseline["change"]) == ("fail", "worse")
