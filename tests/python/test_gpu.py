"""What only a GPU can show. The right answers are an H100's, with PyTorch 2.11, Triton 3.6 and JAX 0.11."""

import math

import pytest
from libraries import PLANTED, library_named
from true_errors import mpmath, true_ulp


@pytest.fixture
def gpu():
    return library_named("torch-cuda")


@pytest.fixture
def triton_kernels(gpu):
    pytest.importorskip("triton")
    import triton_kernels_for_tests

    return triton_kernels_for_tests


def assert_finds_only_the_planted_input(library, function):
    result = library.sweep(function, "-x")
    assert (result.failed, result.worst[0].args) == (1, (PLANTED,))
    assert result.report["backend"]["platform"] != "host"


@pytest.mark.parametrize("strided", [False, True])
def test_a_late_result_from_a_side_stream(gpu, strided):
    torch, stream = gpu.xp, gpu.xp.cuda.Stream()

    def function(x):
        with torch.cuda.stream(stream):
            torch.cuda._sleep(20_000_000)
            result = torch.where(x == PLANTED, x, -x)
            return torch.stack([x, result], 1)[:, 1] if strided else result

    assert_finds_only_the_planted_input(gpu, function)


def test_cuda_graphs_which_reuse_their_output(gpu, triton_kernels):
    torch = gpu.xp
    compiled = torch.compile(lambda x: torch.where(x == PLANTED, x, -x), mode="reduce-overhead")
    assert_finds_only_the_planted_input(gpu, compiled)
    whole = gpu.measure(compiled, "-x", "f32", max_ulp=0.5, allow_ftz=True)
    assert (whole.failed, whole.inputs) == (1, 2**32)


@pytest.mark.parametrize(("dtype", "keywords"), [("f16", {}), ("f32", {"range": (1, 4)})])
def test_a_triton_kernel_that_drops_its_tail(gpu, triton_kernels, dtype, keywords):
    assert gpu.measure(triton_kernels.negate, "-x", dtype, max_ulp=0.5, **keywords).status == "pass"
    assert gpu.measure(triton_kernels.negate_whole_blocks, "-x", dtype, max_ulp=0.5, **keywords).status == "fail"


def test_a_result_on_the_wrong_device(gpu):
    with pytest.raises(ValueError, match="device cpu"):
        gpu.measure(lambda x: x.cpu(), "x", "f16")
    with pytest.raises(ValueError, match="device cuda:0"):
        library_named("torch-cpu").measure(lambda x: x.cuda(), "x", "f16")


def test_a_result_of_jax_on_the_wrong_device():
    library, jax = library_named("jax-cuda"), pytest.importorskip("jax")
    with pytest.raises(ValueError, match="device"):
        library.measure(lambda x: jax.device_put(x, jax.devices("cpu")[0]), "x", "f16")


def test_a_late_kernel_of_cupy_on_a_side_stream():
    library = library_named("cupy-cuda")
    cupy, stream = library.xp, library.xp.cuda.Stream(non_blocking=True)
    source = f"if (i == 0) for (long long t = clock64(); clock64() - t < 20000000;); y = x == {PLANTED!r}f ? x : -x"
    kernel = cupy.ElementwiseKernel("float32 x", "float32 y", source, "late_negate")

    def function(x):
        with stream:
            return kernel(x)

    assert_finds_only_the_planted_input(library, function)


def assert_whole_sweep_finds(library, function, truth, least_ulp, **keywords):
    result = library.measure(function, truth, "f32", **keywords)
    assert (result.inputs, result.exhaustive) == (2**32, True)
    assert result.max_ulp >= least_ulp
    worst = max((each for each in result.worst if each.ulp is not None), key=lambda each: each.ulp)
    if math.isfinite(worst.got):
        assert worst.ulp == pytest.approx(true_ulp(getattr(mpmath, truth), worst, "f32"), rel=1e-6)
    return result


def test_torch_exp(gpu):
    result = assert_whole_sweep_finds(gpu, gpu.xp.exp, "exp", 1.9305)
    assert result.max_ulp == pytest.approx(1.931, abs=0.0005)
    assert result.worst[0].args == (float.fromhex("-0x1.bcc73p+3"),)


def test_triton_exp(gpu, triton_kernels):
    assert_whole_sweep_finds(gpu, triton_kernels.exp, "exp", 63.775)
    at_worst = gpu.measure(triton_kernels.exp, "exp", "f32", at="0x1.6018ap+6")
    assert at_worst.max_ulp == pytest.approx(63.78, abs=0.005)


def test_jax_tanh():
    library = library_named("jax-cuda")
    assert_whole_sweep_finds(library, library.xp.tanh, "tanh", 5.3845)
    at_worst = library.measure(library.xp.tanh, "tanh", "f32", at="0x1.4a3bcp+2")
    assert at_worst.max_ulp == pytest.approx(5.385, abs=0.0005)


def test_torch_i0_overflows_early(gpu):
    result = gpu.measure(gpu.xp.special.i0, "bessel_i0", "f32", max_ulp=64, range="finite")
    assert result.status == "fail" and result.exhaustive and result.failed > 650_000
    assert math.isinf(result.worst[0].got) and abs(result.worst[0].args[0]) > 88.72
    assert gpu.measure(gpu.xp.special.i0, "bessel_i0", "f32", max_ulp=64, range=(-88.72, 88.72)).status == "pass"
    beyond = gpu.measure(gpu.xp.special.i0, "bessel_i0", "f32", max_ulp=64, range=(88.73, 91))
    assert beyond.failed == beyond.inputs


def test_torch_gelu_has_no_correct_digit(gpu):
    gelu = gpu.xp.nn.functional.gelu
    sample = gpu.measure(gelu, "gelu", "f32", at="-0x1.458decp+3").worst[0]
    assert abs(sample.got - sample.expected) >= abs(sample.expected) > 0
    assert sample.ulp == pytest.approx(true_ulp(lambda x: x * mpmath.ncdf(x), sample, "f32"), rel=1e-6)
    result = gpu.measure(gelu, "gelu", "f32", max_ulp=4)
    assert (result.status, result.exhaustive) == ("fail", True)
    assert result.max_ulp >= sample.ulp * (1 - 1e-6)
