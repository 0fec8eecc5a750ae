"""Tensor operations that only a GPU can show: Triton's kernels, tensor cores, and more than 2^32 elements."""

from functools import partial

import pytest
from libraries import library_named

HEADS_OF_64 = [(None, None, None, 64)]


@pytest.fixture
def gpu(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return library_named("torch-cuda")


@pytest.fixture
def kernels(gpu):
    pytest.importorskip("triton")
    import triton_operations_for_tests

    return triton_operations_for_tests


@pytest.mark.parametrize("dtype", ["f16", "bf16", "f32"])
def test_an_online_softmax_needs_its_guard(gpu, kernels, dtype):
    gpu.assert_accurate(kernels.online_softmax, "softmax", dtype, effort="quick")
    result = gpu.measure(partial(kernels.online_softmax, guarded=False), "softmax", dtype, effort="quick")
    assert "-inf - -inf" in result.tensor["likely_cause"]


def test_an_index_of_32_bits_fails_at_full_effort(gpu, kernels):
    keywords = {"effort": "full", "shapes": ["few", (None, None)]}
    assert not gpu.assert_accurate(kernels.online_softmax, "softmax", "bf16", **keywords).case.get("warnings")
    result = gpu.measure(partial(kernels.online_softmax, index=kernels.tl.uint32), "softmax", "bf16", **keywords)
    assert "overflows 32 bits" in result.tensor["likely_cause"]


@pytest.mark.parametrize("dtype", ["f16", "bf16"])
def test_a_matmul_equals_the_model_and_needs_its_tail(gpu, kernels, dtype):
    result = gpu.assert_accurate(kernels.matmul, "matmul", dtype, effort="quick")
    assert "equals the model" in result.tensor["probes"][0]
    result = gpu.measure(partial(kernels.matmul, with_tail=False), "matmul", dtype, effort="quick")
    assert "ignores the last" in result.tensor["likely_cause"]


def test_tf32_must_be_declared(gpu, kernels):
    gpu.assert_accurate(kernels.matmul, "matmul", "f32", effort="quick")
    in_tf32 = partial(kernels.matmul, precision="tf32")
    assert "TF32" in gpu.measure(in_tf32, "matmul", "f32", effort="quick").tensor["likely_cause"]
    gpu.assert_accurate(in_tf32, "matmul", "f32", effort="quick", input_bits=11)


def test_hoppers_fp8_sums_must_be_declared(gpu, kernels):
    if gpu.xp.cuda.get_device_capability() != (9, 0):
        pytest.skip("it is not a Hopper GPU")
    kernel, keywords = partial(kernels.matmul, result=gpu.xp.float32), {"result": "f32", "effort": "quick"}
    assert "accumulator_bits=14" in gpu.measure(kernel, "matmul", "e4m3", **keywords).tensor["likely_cause"]
    result = gpu.measure(kernel, "matmul", "e4m3", accumulator_bits=14, **keywords)
    assert result.failed == 0 and "Hopper's wgmma" in result.tensor["probes"][0]


@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize("dtype", ["f16", "bf16"])
def test_flash_attention_must_rescale(gpu, kernels, dtype, causal):
    keywords = {"causal": causal, "shapes": HEADS_OF_64, "effort": "quick"}
    gpu.assert_accurate(partial(kernels.flash_attention, causal=causal), "attention", dtype, **keywords)
    wrong = partial(kernels.flash_attention, causal=causal, rescales=False)
    assert "rescale" in gpu.measure(wrong, "attention", dtype, **keywords).tensor["likely_cause"]
