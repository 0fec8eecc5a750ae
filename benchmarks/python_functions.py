"""Times ulpgate.measure. docs/speed.md has the method and the figures.

PYTHONPATH=build/python python benchmarks/python_functions.py [host|cuda]
"""

import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ulpgate

REPEATS = 7
CHUNK = 1 << 26


def median_seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """After one run that is not counted, in which the library loads and compiles."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def show(what: str, seconds: float, remark: str = "") -> None:
    print(f"{what:<62} {seconds:7.3f} s  {remark}", flush=True)


def host() -> None:
    script = "import numpy, ulpgate; ulpgate.measure(numpy.exp, 'exp', 'f16')"
    run = partial(subprocess.run, [sys.executable, "-c", script], check=True)
    show("numpy.exp, f16, with the start of Python and the imports", median_seconds(run))
    import numpy

    show("numpy.exp, f32", median_seconds(partial(ulpgate.measure, numpy.exp, "exp", "f32"), 1))


def largest_growth_of_memory(work: Callable[[], object]) -> int:
    import torch

    torch.cuda.empty_cache()
    free = [torch.cuda.mem_get_info()[0]]
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(0.001):
            free.append(torch.cuda.mem_get_info()[0])

    watcher = threading.Thread(target=watch)
    watcher.start()
    work()
    ended.set()
    watcher.join()
    return int(free[0] - min(free))


def cuda() -> None:
    import torch

    def measuring(function: Callable[..., Any], truth: str, dtype: str = "f32", **limit: Any) -> Callable[[], Any]:
        return partial(ulpgate.measure, function, truth, dtype, xp=torch, device="cuda", **limit)

    def plain_loop() -> float:
        worst = torch.zeros((), dtype=torch.float64, device="cuda")
        for first in range(-(1 << 31), 1 << 31, CHUNK):
            x = (torch.arange(CHUNK, dtype=torch.int32, device="cuda") + first).view(torch.float32)
            wide = torch.exp(x.double())
            worst = torch.maximum(worst, ((torch.exp(x) - wide) / wide).abs().nan_to_num(0, 0).max())
        return float(worst)

    inputs = torch.rand(CHUNK, device="cuda")

    def calls_alone() -> None:
        for _ in range((1 << 32) // CHUNK):
            torch.exp(inputs)
        torch.cuda.synchronize()

    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    show("torch.exp on 2^32 elements, the calls alone", median_seconds(calls_alone))
    start = time.perf_counter()
    growth = largest_growth_of_memory(measuring(torch.exp, "exp", max_ulp=2))
    show("the first measurement", time.perf_counter() - start, f"{growth / 2**20:.0f} MiB of device memory")
    show("baseline: a plain loop against torch.exp in f64", median_seconds(plain_loop))
    for what, work in {
        "torch.exp": measuring(torch.exp, "exp", max_ulp=2),
        "torch.log": measuring(torch.log, "log", max_ulp=2),
        "torch.sin": measuring(torch.sin, "sin", max_ulp=2),
        "torch.erf": measuring(torch.erf, "erf", max_ulp=2),
        "torch.exp(x) * 1.01": measuring(lambda x: torch.exp(x) * 1.01, "exp", max_ulp=2),
        "torch.cos, as exp": measuring(torch.cos, "exp", max_ulp=2),
        "torch.zeros_like, as exp": measuring(torch.zeros_like, "exp", max_ulp=2),
        "torch.mul, all pairs of bf16": measuring(torch.mul, "mul", "bf16", max_steps=0),
        "torch.nn.functional.gelu, against its formula": measuring(torch.nn.functional.gelu, "gelu", max_ulp=2),
    }.items():
        show(what, median_seconds(work), f"{work().failed} outputs over the limit")
    show("torch.exp, f64, with the search", median_seconds(measuring(torch.exp, "exp", "f64"), 1))


if __name__ == "__main__":
    {"host": host, "cuda": cuda}[sys.argv[1] if sys.argv[1:] else "host"]()
