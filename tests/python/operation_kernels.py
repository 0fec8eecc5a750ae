"""Right and wrong ways to compute each tensor operation, in NumPy. Each takes arrays of one type, and returns it."""

import numpy as np

LOG2E = np.log2(np.e)
RIGHT = {}


def wide(x):
    return x.astype("f8" if x.dtype == "f8" else "f4")


def right(truth):
    def register(function):
        def kernel(*arrays, **options):
            return function(*map(wide, arrays), arrays[0].dtype, **options).astype(arrays[0].dtype)

        RIGHT[function.__name__] = truth, kernel
        return kernel

    return register


def in_order(x):
    return np.cumsum(x, -1)[..., -1]


def blocks(x, size):
    return [x[..., first : first + size] for first in range(0, x.shape[-1], size)]


def welford(x):
    """The mean and the variance, one term at a time."""
    mean = np.zeros_like(x[:, 0])
    squares = np.zeros_like(mean)
    for count, term in enumerate(x.T, 1):
        delta = term - mean
        mean = mean + delta / x.dtype.type(count)
        squares = squares + delta * (term - mean)
    return mean[:, None], squares[:, None] / x.shape[1]


@right("sum")
def pairwise_sum(x, _):
    return np.ascontiguousarray(x).sum(-1)


@right("sum")
def backward_sum(x, _):
    return in_order(x[:, ::-1])


@right("sum")
def kahan_sum(x, _):
    total = lost = np.zeros_like(x[:, 0])
    for block in blocks(x, 64):
        term = block.sum(-1) - lost
        lost = ((total + term) - total) - term
        total = total + term
    return total


@right("mean")
def mean_by_reciprocal(x, _):
    return in_order(x) * x.dtype.type(1 / x.shape[1])


@right("mean")
def mean_of_quotients(x, _):
    return (x / x.shape[1]).sum(-1)


@right("mean")
def running_mean(x, _):
    return welford(x)[0]


@right("max")
def max_that_keeps_nan(x, _):
    return x.max(-1)


@right("max")
def max_that_drops_nan(x, _):
    return np.fmax.reduce(x, -1)


@right("cumsum")
def sequential_scan(x, _):
    return np.cumsum(x, -1)


@right("cumsum")
def doubling_scan(x, _):
    distance = 1
    while distance < x.shape[1]:
        x = np.concatenate([x[:, :distance], x[:, distance:] + x[:, :-distance]], -1)
        distance *= 2
    return x


def shifted(x):
    return x - x.max(-1, keepdims=True)


def online(x, block, guards_mask=True):
    """The maximum, and the sum of the exponentials."""
    top = np.full_like(x[:, :1], -np.inf)
    total = np.zeros_like(top)
    for part in blocks(x, block):
        new_top = np.maximum(top, part.max(-1, keepdims=True))
        shift = np.where(new_top == -np.inf, 0, new_top) if guards_mask else new_top
        total = total * np.exp(top - shift) + np.exp(part - shift).sum(-1, keepdims=True)
        top = new_top
    return top, total


@right("softmax")
def two_pass_softmax(x, _):
    e = np.exp(shifted(x))
    return e / in_order(e)[:, None]


@right("softmax")
def online_softmax(x, _):
    top, total = online(x, 1 if x.shape[1] < 200 else 32)
    return np.exp(x - top) / total


@right("softmax")
def softmax_by_exp2_stored_in_its_type(x, dtype):
    e = wide(np.exp2(shifted(x) * x.dtype.type(LOG2E)).astype(dtype))
    return e * (1 / e.sum(-1, keepdims=True))


@right("softmax")
def softmax_with_zeros_for_a_masked_row(x, _):
    e = np.exp(shifted(x))
    return np.where(x.max(-1, keepdims=True) == -np.inf, 0, e / e.sum(-1, keepdims=True))


@right("log_softmax")
def two_pass_log_softmax(x, _):
    return shifted(x) - np.log(in_order(np.exp(shifted(x))))[:, None]


@right("log_softmax")
def online_log_softmax(x, _):
    top, total = online(x, 16)
    return (x - top) - np.log2(total) * x.dtype.type(np.log(2))


@right("logsumexp")
def online_logsumexp(x, _):
    top, total = online(x, 16)
    return top + np.log(total)


@right("logsumexp")
def chain_of_logaddexp(x, _):
    return np.logaddexp.reduce(x, -1)


@right("layer_norm")
def two_pass_layer_norm(x, weight, bias, _, eps=1e-5):
    centred = x - in_order(x)[:, None] / x.shape[1]
    return centred / np.sqrt(in_order(centred * centred)[:, None] / x.shape[1] + eps) * weight + bias


@right("layer_norm")
def welford_layer_norm(x, weight, bias, _):
    mean, variance = welford(x)
    inverse = 1 / np.sqrt(variance + 1e-5)
    return (x * inverse - mean * inverse) * weight + bias


@right("layer_norm")
def layer_norm_scaled_in_its_type(x, weight, bias, dtype):
    normalised = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
    return normalised.astype(dtype) * weight.astype(dtype) + bias.astype(dtype)


@right("rms_norm")
def plain_rms_norm(x, weight, _):
    return x / np.sqrt(in_order(x * x)[:, None] / x.shape[1] + 1e-5) * weight


@right("rms_norm")
def rms_norm_scaled_in_its_type(x, weight, dtype):
    return (x * (1 / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5))).astype(dtype) * weight.astype(dtype)


@right("matmul")
def library_matmul(a, b, _):
    return a @ b


@right("matmul")
def split_matmul(a, b, _):
    return sum(a[:, first::3] @ b[first::3] for first in range(3))


def scores_of(q, k, causal, ahead=0):
    scores = q @ k.swapaxes(-1, -2) * q.dtype.type(q.shape[-1] ** -0.5)
    return np.where(np.tri(*scores.shape[-2:], ahead, bool), scores, -np.inf) if causal else scores


@right("attention")
def plain_attention(q, k, v, dtype, causal=False, ahead=0):
    e = np.exp(shifted(scores_of(q, k, causal, ahead)))
    return wide((e / e.sum(-1, keepdims=True)).astype(dtype)) @ v


@right("attention")
def flash_attention(q, k, v, dtype, causal=False, rescales=True):
    scores = scores_of(q, k, causal) * q.dtype.type(LOG2E)
    top = np.full_like(q[..., :1], -np.inf)
    total = np.zeros_like(top)
    out = np.zeros_like(q)
    for first in range(0, k.shape[2], 16):
        part = scores[..., first : first + 16]
        new_top = np.maximum(top, part.max(-1, keepdims=True))
        p, factor = np.exp2(part - new_top), np.exp2(top - new_top)
        total = total * factor + p.sum(-1, keepdims=True)
        out = out * (factor if rescales else 1) + wide(p.astype(dtype)) @ v[:, :, first : first + 16]
        top = new_top
    return out / total


# The wrong ones.


def unshifted_softmax(x):
    e = np.exp(wide(x))
    return (e / e.sum(-1, keepdims=True)).astype(x.dtype)


def unguarded_online_softmax(x):
    top, total = online(wide(x), 32, guards_mask=False)
    return (np.exp(wide(x) - top) / total).astype(x.dtype)


def softmax_wrong_at_few_widths(x):
    return two_pass_softmax(x) if x.shape[1] % 17 != 5 else softmax_without_last_term(x)


def softmax_without_last_term(x):
    e = np.exp(shifted(wide(x)))
    return (e / e[:, : max(1, x.shape[1] - 1)].sum(-1, keepdims=True)).astype(x.dtype)


def log_softmax_by_logsumexp(x):
    return x - online_logsumexp(x)


def one_pass_layer_norm(x, weight, bias, clamps=True):
    mean = wide(x).mean(-1, keepdims=True)
    variance = (wide(x) ** 2).mean(-1, keepdims=True) - mean * mean
    variance = np.maximum(variance, 0) if clamps else variance
    return ((wide(x) - mean) / np.sqrt(variance + 1e-5) * wide(weight) + wide(bias)).astype(x.dtype)


def rms_norm_with_f16_squares(x, weight):
    return (wide(x) / np.sqrt(wide(x * x).mean(-1, keepdims=True) + 1e-5) * wide(weight)).astype(x.dtype)


def rms_norm_without_a_reduction(x, weight):
    return (wide(x) / np.sqrt(wide(x) ** 2 + 1e-5) * wide(weight)).astype(x.dtype)


def rms_norm_with_eps_outside(x, weight):
    return (wide(x) / (np.sqrt((wide(x) ** 2).mean(-1, keepdims=True)) + 1e-5) * wide(weight)).astype(x.dtype)


def scan_with_narrow_carry(x):
    parts = [np.zeros_like(x[:, :1])]
    for block in blocks(wide(x), 1024):
        parts.append((np.cumsum(block, -1) + wide(parts[-1][:, -1:])).astype(x.dtype))
    return np.concatenate(parts[1:], -1)


def sum_of_narrow_parts(x):
    return sum(wide(wide(block).sum(-1).astype(x.dtype)) for block in blocks(x, 1024)).astype(x.dtype)


def sum_that_zeroes_infinities(x):
    total = pairwise_sum(x)
    return np.where(np.isinf(total), 0, total)


def max_from_zero(x):
    return np.maximum(x.max(-1), 0)


def matmul_without_tail(a, b):
    kept = max(a.shape[1] // 8 * 8, min(a.shape[1], 999))
    return library_matmul(a[:, :kept], b[:kept])


def matmul_without_strides(a, b):
    return library_matmul(np.lib.stride_tricks.as_strided(a, strides=(a.shape[1] * a.itemsize, a.itemsize)), b)


def matmul_of_narrow_parts(a, b):
    parts = [library_matmul(a[:, first : first + 512], b[first : first + 512]) for first in range(0, len(b), 512)]
    return sum(map(wide, parts)).astype(a.dtype)


def tf32_matmul(a, b):
    a, b = ((np.ascontiguousarray(each).view("u4") + 0x1000 & 0xFFFFE000).view("f4") for each in (a, b))
    return a @ b


def attention_without_last_key(q, k, v):
    kept = max(1, k.shape[2] - 1)
    return plain_attention(q, k[:, :, :kept], v[:, :, :kept])


def layer_norm_that_centres_its_padding(x, weight, bias):
    mean = wide(x).mean(-1, keepdims=True)
    padded = np.pad(wide(x), [(0, 0), (0, -x.shape[1] % 1024)])
    variance = ((padded - mean) ** 2).sum(-1, keepdims=True) / x.shape[1]
    return ((wide(x) - mean) / np.sqrt(variance + 1e-5) * wide(weight) + wide(bias)).astype(x.dtype)


def layer_norm_with_a_bf16_mean(x, weight, bias):
    centred = x - x.mean(-1, keepdims=True).astype("bfloat16").astype("f4")
    return centred / np.sqrt(x.var(-1, keepdims=True) + 1e-5) * weight + bias


def unbiased_layer_norm(x, weight, bias):
    squares = x.var(-1, keepdims=True) * x.shape[1]
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(squares / max(1, x.shape[1] - 1) + 1e-5) * weight + bias


def softmax_whose_maximum_skips_a_term(x):
    e = np.exp(x - np.delete(x, 171, -1).max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def mean_of_a_narrow_sum(x):
    return (wide(pairwise_sum(x)) / x.shape[1]).astype(x.dtype)


def attention_through_f16(q, k, v):
    return plain_attention(*(each.astype("f2") for each in (q, k, v))).astype(q.dtype)


def attention_with_a_small_mask(q, k, v):
    e = np.exp(shifted(scores_of(q, k, False) - np.float32(1000) * (1 - np.tri(q.shape[2], dtype="f4"))))
    return e / e.sum(-1, keepdims=True) @ v


def fp8_matmul_through_f16(a, b, scale_a, scale_b):
    return (wide((wide(a) @ wide(b)).astype("f2")) * scale_a * scale_b).astype("bfloat16")
