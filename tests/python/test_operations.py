"""Tensor operations: every right kernel passes, and every wrong one fails with its cause."""

from functools import partial

import ml_dtypes  # noqa: F401
import numpy as np
import operation_kernels as kernels
import pytest

import ulpgate

TYPES = ["f16", "bf16", "f32", "f64"]
SHAPES = {
    "matmul": [(3, 7, 5), (33, 1001, 17), (8, 4099, 8)],
    "attention": [(1, 2, 5, 16), (2, 1, 67, 64), (1, 1, 200, 32)],
    "rows": [(5, 1), (9, 4), (6, 33), (8, 257), (4, 3001)],
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def measure(kernel, truth, dtype, **keywords):
    keywords.setdefault("shapes", SHAPES.get(truth, SHAPES["rows"]))
    return ulpgate.measure(kernel, truth, dtype, effort="quick", **keywords)


@pytest.mark.parametrize("name", kernels.RIGHT)
def test_a_right_kernel_passes_strongly(name):
    truth, kernel = kernels.RIGHT[name]
    # Those that loop over the terms in Python get shorter rows.
    is_slow = name in ("running_mean", "welford_layer_norm", "online_softmax")
    keywords = {"shapes": [(16, 4), (16, 33), (40, 257)]} if is_slow else {}
    for seed, dtype in enumerate(TYPES):
        result = measure(kernel, truth, dtype, seed=seed, **keywords)
        assert result.status == "pass", str(result)
        strength = result.tensor["strength"]
        assert strength["shapes_where_zeros_pass"] == strength["shapes_where_dropped_term_passes"] == 0


@pytest.mark.parametrize("kernel", [kernels.plain_attention, kernels.flash_attention])
@pytest.mark.parametrize("dtype", TYPES)
def test_causal_attention_passes_only_as_causal(kernel, dtype):
    assert measure(partial(kernel, causal=True), "attention", dtype, causal=True).status == "pass"
    assert measure(kernel, "attention", dtype, causal=True, shapes=[(1, 1, 5, 16)]).status == "fail"


WRONG = [
    (kernels.unshifted_softmax, "softmax", "f32", "maximum"),
    (kernels.unshifted_softmax, "softmax", "bf16", "maximum"),
    (kernels.unguarded_online_softmax, "softmax", "f16", "-inf - -inf"),
    (kernels.softmax_without_last_term, "softmax", "bf16", "term"),
    (kernels.log_softmax_by_logsumexp, "log_softmax", "f32", "maximum"),
    (kernels.one_pass_layer_norm, "layer_norm", "f32", "E[x^2] - E[x]^2"),
    (kernels.one_pass_layer_norm, "layer_norm", "f16", "E[x^2] - E[x]^2"),
    (kernels.one_pass_layer_norm, "layer_norm", "bf16", "E[x^2] - E[x]^2"),
    (kernels.one_pass_layer_norm, "layer_norm", "f64", "E[x^2] - E[x]^2"),
    (kernels.unbiased_layer_norm, "layer_norm", "f32", "n - 1"),
    (partial(kernels.two_pass_layer_norm, eps=1e-6), "layer_norm", "f32", "eps=1e-06"),
    (kernels.rms_norm_with_f16_squares, "rms_norm", "f16", "f16"),
    (kernels.rms_norm_without_a_reduction, "rms_norm", "bf16", ""),
    (kernels.rms_norm_with_eps_outside, "rms_norm", "bf16", "eps"),
    (kernels.scan_with_narrow_carry, "cumsum", "f16", "bits"),
    (kernels.sum_of_narrow_parts, "sum", "bf16", "bits"),
    (kernels.sum_that_zeroes_infinities, "sum", "f32", ""),
    (kernels.max_from_zero, "max", "f32", "finite number"),
    (kernels.matmul_without_tail, "matmul", "bf16", "the last term of"),
    (kernels.matmul_without_strides, "matmul", "f16", "strides"),
    (kernels.matmul_of_narrow_parts, "matmul", "f16", "11"),
    (kernels.matmul_of_narrow_parts, "matmul", "bf16", "8"),
    (kernels.tf32_matmul, "matmul", "f32", "TF32"),
    (kernels.attention_without_last_key, "attention", "bf16", "the last key"),
    (partial(kernels.flash_attention, rescales=False), "attention", "f16", "rescale"),
    (np.zeros_like, "softmax", "f16", ""),
]


@pytest.mark.parametrize(("kernel", "truth", "dtype", "cause"), WRONG)
def test_a_wrong_kernel_fails_with_its_cause_and_an_input_that_repeats_it(kernel, truth, dtype, cause):
    result = measure(kernel, truth, dtype)
    assert result.status == "fail"
    assert cause in result.tensor.get("likely_cause", ""), str(result)
    saved = result.tensor["saved_input"]
    assert ulpgate.measure(kernel, truth, dtype, at=saved).status == "fail"
    sound = next(kernel for name, kernel in kernels.RIGHT.values() if name == truth)
    assert ulpgate.measure(sound, truth, dtype, at=saved).failed == 0


@pytest.mark.parametrize("ahead", [1, -1])
def test_a_causal_mask_that_is_off_by_one_is_named(ahead):
    result = measure(partial(kernels.plain_attention, causal=True, ahead=ahead), "attention", "bf16", causal=True)
    assert "off by one" in result.tensor["likely_cause"]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("shape", [(8, 768), (4, 4096)])
def test_a_cancelling_variance_fails_even_at_one_long_width(dtype, shape):
    assert measure(kernels.one_pass_layer_norm, "layer_norm", dtype, shapes=shape).status == "fail"


@pytest.mark.parametrize(
    ("kernel", "truth", "dtype", "shape", "keywords"),
    [
        (kernels.layer_norm_that_centres_its_padding, "layer_norm", "bf16", (4, 12000), {}),
        (kernels.layer_norm_that_centres_its_padding, "layer_norm", "f32", (4, 4088), {}),
        (kernels.layer_norm_with_a_bf16_mean, "layer_norm", "f32", (4, 8192), {}),
        (kernels.softmax_whose_maximum_skips_a_term, "softmax", "f32", (4, 1024), {}),
        (kernels.mean_of_a_narrow_sum, "mean", "f16", (4, 4096), {}),
        (kernels.attention_through_f16, "attention", "bf16", (1, 1, 64, 64), {}),
        (kernels.attention_with_a_small_mask, "attention", "f32", (1, 1, 64, 64), {"causal": True}),
        (kernels.fp8_matmul_through_f16, "matmul", "e4m3", (16, 4096, 16), {"result": "bf16", "scales": "row"}),
    ],
)
def test_a_fault_shows_at_one_fixed_shape(kernel, truth, dtype, shape, keywords):
    assert measure(kernel, truth, dtype, shapes=shape, **keywords).status == "fail"


def test_a_finite_range_leaves_out_infinities_and_nans():
    def scan_by_product(x):
        return x @ np.tri(x.shape[1], dtype="f4").T

    assert "range=finite" in measure(scan_by_product, "cumsum", "f32", shapes=(8, 33)).tensor["likely_cause"]
    assert measure(scan_by_product, "cumsum", "f32", shapes=(8, 33), range="finite").status == "pass"


def test_a_fixed_width_does_not_meet_the_most_rows():
    sizes = []
    measure(lambda x: sizes.append(x.size) or x.sum(-1), "sum", "f32", shapes=(None, 1000))
    assert sum(size > 1_000_000 for size in sizes) == 2 and max(sizes) < 5_000_000


@pytest.mark.parametrize("shapes", ["few", (None, 4096)])
def test_a_kernel_that_stops_after_its_first_rows_fails(shapes):
    def one_wave(x):
        return np.where(np.arange(len(x)) < 2112, x.sum(-1), 0)

    assert "more rows than blocks" in measure(one_wave, "sum", "f32", shapes=shapes).tensor["likely_cause"]


def test_a_budgets_range_takes_back_no_promise_to_repeat(tmp_path):
    path, random = tmp_path / "budgets.json", np.random.default_rng(0)
    entry = '{"cases": "check/*", "range": {"x": [50, "inf"]}, "accumulator_bits": 24}'
    path.write_text(f'{{"schema": "ulpgate.budgets/1", "budgets": [{entry}]}}')
    shuffled = lambda x: random.permuted(x, axis=-1).sum(-1)  # noqa: E731
    assert measure(shuffled, "sum", "f32", shapes=(40, 100), budgets=path).status == "pass"
    assert "other bits" in measure(shuffled, "sum", "f32", shapes=(40, 100), budgets=path, repeatable=True).reason


def test_the_usual_shapes_find_a_fault_at_one_width_in_17():
    result = ulpgate.measure(kernels.softmax_wrong_at_few_widths, "softmax", "f32", effort="quick")
    assert result.status == "fail"
    assert all(int(each["check"].split("x")[2].split(",")[0]) % 17 == 5 for each in result.case["worst"][:3])


@pytest.mark.parametrize("place", [0, 517, 1000])
def test_every_position_of_a_row_is_visited(place):
    def kernel(x, weight):
        squares = np.delete(kernels.wide(x), place, -1) ** 2
        return (kernels.wide(x) / np.sqrt(squares.sum(-1, keepdims=True) / 1001 + 1e-5) * weight).astype(x.dtype)

    assert measure(kernel, "rms_norm", "bf16", shapes=(3, 1001)).status == "fail"


def test_the_declared_arithmetic_decides():
    def in_its_type(x):
        e = np.exp(kernels.shifted(x))
        return e / kernels.wide(e).sum(-1, keepdims=True).astype(x.dtype)

    assert "intermediate_bits=8" in measure(in_its_type, "softmax", "bf16").tensor["likely_cause"]
    assert measure(in_its_type, "softmax", "bf16", intermediate_bits=8).status == "pass"
    assert measure(kernels.tf32_matmul, "matmul", "f32", input_bits=11).status == "pass"
    assert measure(kernels.matmul_of_narrow_parts, "matmul", "f16", accumulator_bits=11).status == "pass"
    assert measure(kernels.matmul_without_tail, "matmul", "f16", accumulator_bits=11).status == "fail"


def test_a_check_that_could_not_fail_is_no_pass():
    def zeros(x):
        return np.where(np.isfinite(x).all(-1), 0, x.sum(-1)).astype(x.dtype)

    assert measure(zeros, "mean", "bf16", accumulator_bits=8, shapes=(4, 1001)).status != "pass"
    result = measure(kernels.mean_of_quotients, "mean", "bf16", accumulator_bits=8)
    assert (result.status, "even zeros" in result.reason) == ("measured", True)


def test_options_reach_the_truth():
    assert measure(partial(kernels.two_pass_layer_norm, eps=1e-6), "layer_norm", "f16", eps=1e-6).status == "pass"
    assert measure(partial(kernels.two_pass_layer_norm, eps=1e-6), "layer_norm", "f16").status == "fail"
    doubled = lambda q, k, v: kernels.plain_attention(2 * q, k, v)  # noqa: E731
    assert measure(doubled, "attention", "f32", scale=0.5, shapes=(1, 1, 9, 16)).status == "pass"
    assert measure(doubled, "attention", "f32", shapes=(1, 1, 9, 16)).status == "fail"


@pytest.mark.parametrize("scales", ["tensor", "row"])
def test_fp8_factors_with_scales(scales):
    def scaled(a, b, scale_a, scale_b):
        assert (str(a.dtype), str(b.dtype), scale_a.dtype) == ("float8_e4m3fn", "float8_e5m2", "f4")
        return (a.astype("f4") @ b.astype("f4") * scale_a * scale_b).astype("bfloat16")

    keywords = {"result": "bf16", "scales": scales}
    result = measure(scaled, "matmul", ("e4m3", "e5m2"), **keywords)
    assert (result.id, result.status) == (f"check/user/matmul/e4m3_e5m2/to_bf16/{scales}_scales", "pass")
    one_scale = lambda a, b, scale_a, scale_b: scaled(a, b, scale_a, scale_a[:1])  # noqa: E731
    assert measure(one_scale, "matmul", ("e4m3", "e5m2"), **keywords).status == "fail"


def test_shapes_and_layouts_confine_the_calls():
    seen = set()

    def kernel(a, b):
        assert a.flags.c_contiguous
        seen.add((*a.shape, b.shape[1]))
        return a @ b

    measure(kernel, "matmul", "f32", shapes=["few", (None, range(16, 257, 16), 8)], layouts="contiguous")
    assert len(seen) > 5
    assert all(k % 16 == 0 and k <= 256 and n == 8 for _, k, n in seen)


def test_each_library_gets_shaped_arrays(library):
    def total(x):
        return x.sum(-1)

    keywords = {"xp": library.xp, "device": library.device, "shapes": [(3, 5), (2, 70)]}
    assert measure(total, "sum", "f32", **keywords).status == "pass"
    assert measure(lambda x: total(x[:, 1:]), "sum", "f32", **keywords).status == "fail"
    assert measure(lambda a, b: (b.T @ a.T).T, "matmul", "f64", **keywords | {"shapes": (3, 5, 4)}).status == "pass"


def test_a_failure_reads_well_and_its_line_repeats_it():
    with pytest.raises(AssertionError) as raised:
        ulpgate.assert_accurate(kernels.unshifted_softmax, "softmax", "f32", shapes=(4, 33), effort="quick")
    message = str(raised.value)
    assert "call     softmax of 4x33, with " in message
    assert "likely cause: " in message
    with pytest.raises(AssertionError, match="with the saved input"):
        eval(message.partition("repeat   ")[2], {"ulpgate": ulpgate, "unshifted_softmax": kernels.unshifted_softmax})


def test_a_baseline_holds_an_operation():
    before = measure(kernels.library_matmul, "matmul", "f32", input_bits=11)
    assert measure(kernels.library_matmul, "matmul", "f32", input_bits=11, baseline=before).status == "pass"
    assert measure(kernels.tf32_matmul, "matmul", "f32", input_bits=11, baseline=before).status == "fail"


@pytest.mark.parametrize(
    ("truth", "keywords", "message"),
    [
        ("softmax", {"max_ulp": 2}, "takes no tolerance"),
        ("softmax", {"eps": 1e-5}, "softmax takes no eps"),
        ("softmax", {"range": (0, 1)}, "takes no range"),
        ("softmax", {"shapes": [(1, 2, 3)]}, "has the 2 extents rows, n"),
        ("softmax", {"shapes": [128, 256]}, "a list of tuples"),
        ("softmax", {"shapes": (0, 4)}, "from 1 to"),
        ("softmax", {"shapes": (4, 1 << 30)}, "too large"),
        ("softmax", {"layouts": ["strided"]}, "unknown layout"),
        ("softmax", {"accumulator_bits": 24.5}, "whole number"),
        ("softmax", {"at": "nowhere"}, "nowhere/x.npy: cannot be read"),
        ("exp", {"causal": True}, "is for a tensor operation"),
    ],
)
def test_bad_keywords_are_refused(truth, keywords, message):
    with pytest.raises(ValueError, match=message):
        ulpgate.measure(kernels.two_pass_softmax, truth, "f32", **keywords)


def test_a_result_of_another_shape_is_named():
    with pytest.raises(ValueError, match=r"the shape \(5,\), and must have \(3,\)"):
        measure(lambda x: x.sum(0), "sum", "f32", shapes=(3, 5))
