"""A function's own exceptions, and Ctrl-C."""

import signal
import sys
import threading

import numpy
import pytest

import ulpgate


@pytest.mark.parametrize("error", [LookupError("mine"), MemoryError(), SystemExit(3)], ids=repr)
@pytest.mark.parametrize("failing_call", [1, 3])
def test_an_exception_comes_through_and_ends_the_calls(library, error, failing_call):
    calls = []

    def function(x):
        calls.append(len(x))
        if len(calls) == failing_call:
            raise error
        return -x

    with pytest.raises(type(error)) as raised:
        library.sweep(function, "-x")
    assert raised.value is error
    assert raised.traceback[-1].name == "function"
    assert len(calls) == failing_call


@pytest.fixture
def ctrl_c():
    if threading.current_thread() is not threading.main_thread():
        pytest.skip("only the main thread gets signals")
    # A job in the background of a shell begins with this signal ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, earlier)


def test_ctrl_c_during_a_call(library, ctrl_c):
    calls = []

    def function(x):
        calls.append(len(x))
        ctrl_c()
        return -x

    with pytest.raises(KeyboardInterrupt):
        library.sweep(function, "-x")
    assert len(calls) == 1
    assert library.measure(lambda x: -x, "-x", "f16", max_ulp=0).status == "pass"


def test_ctrl_c_while_the_reference_works(ctrl_c):
    called, ended, frames = threading.Event(), threading.Event(), []
    main = threading.get_ident()

    def function(x):
        called.set()
        return numpy.sin(x)

    def interrupt_outside_python():
        called.wait()
        while not ended.wait(0.005):
            # Its innermost frame is then the one that called libulpgate.
            if sys._current_frames()[main].f_code.co_name == "attempt":
                return ctrl_c()

    def note_where(_, frame):
        frames.append(frame.f_code.co_filename)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, note_where)
    thread = threading.Thread(target=interrupt_outside_python)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            # So many starts would never end.
            ulpgate.measure(function, "sin", "f64", search=10**5)
    finally:
        called.set()
        ended.set()
        thread.join()
    assert len(frames) == 1
