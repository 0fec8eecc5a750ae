"""Tensor operations as Triton's users write them, each with a switch for a fault."""

import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["n", "row_stride", "stride"])
def _softmax(x, out, n, row_stride, stride, INDEX: tl.constexpr, GUARDED: tl.constexpr, BLOCK: tl.constexpr):
    row = tl.program_id(0).to(INDEX)
    x += (row * row_stride.to(INDEX)).to(tl.int64)
    out += (row * n.to(INDEX)).to(tl.int64)
    top, total = -float("inf"), 0.0
    for first in range(0, n, BLOCK):
        places = first + tl.arange(0, BLOCK)
        logits = tl.load(x + places * stride, places < n, -float("inf")).to(tl.float32)
        new_top = tl.maximum(top, tl.max(logits))
        shift = tl.where(GUARDED & (new_top == -float("inf")), 0.0, new_top)
        total = total * tl.exp(top - shift) + tl.sum(tl.exp(logits - shift))
        top = new_top
    for first in range(0, n, BLOCK):
        places = first + tl.arange(0, BLOCK)
        logits = tl.load(x + places * stride, places < n).to(tl.float32)
        tl.store(out + places, tl.exp(logits - top) / total, places < n)


def online_softmax(x, index=tl.int64, guarded=True):
    out = x.new_empty(x.shape)
    _softmax[(len(x),)](x, out, x.shape[1], *x.stride(), index, guarded, 256)
    return out


@triton.jit(do_not_specialize=["m", "k", "n", "end", "a_row", "a_term", "b_term", "b_column"])
def _matmul(a, b, out, m, k, n, end, a_row, a_term, b_term, b_column, PRECISION: tl.constexpr):
    rows = tl.program_id(0).to(tl.int64) * 64 + tl.arange(0, 64)[:, None]
    columns = tl.program_id(1) * 64 + tl.arange(0, 64)[None, :]
    total = tl.zeros((64, 64), tl.float32)
    for first in range(0, end, 32):
        terms = first + tl.arange(0, 32)
        left = tl.load(a + rows * a_row + terms[None, :] * a_term, (rows < m) & (terms[None, :] < k), 0.0)
        right = tl.load(b + terms[:, None] * b_term + columns * b_column, (terms[:, None] < k) & (columns < n), 0.0)
        total = tl.dot(left, right, total, input_precision=PRECISION)
    tl.store(out + rows * n + columns, total, (rows < m) & (columns < n))


def matmul(a, b, precision="ieee", with_tail=True, result=None):
    (m, k), n = a.shape, b.shape[1]
    out = torch.empty((m, n), dtype=result or a.dtype, device=a.device)
    end = k if with_tail or k < 32 else k - k % 32
    _matmul[(triton.cdiv(m, 64), triton.cdiv(n, 64))](a, b, out, m, k, n, end, *a.stride(), *b.stride(), precision)
    return out


@triton.jit(do_not_specialize=["n"])
def _attention(q, k, v, out, n, CAUSAL: tl.constexpr, RESCALES: tl.constexpr, D: tl.constexpr):
    head = tl.program_id(0).to(tl.int64) * n * D + tl.arange(0, D)[None, :]
    rows = tl.program_id(1) * 64 + tl.arange(0, 64)[:, None]
    queries = tl.load(q + head + rows * D, rows < n, 0.0)
    top = tl.full((64,), -float("inf"), tl.float32)
    total = tl.zeros((64,), tl.float32)
    sums = tl.zeros((64, D), tl.float32)
    for first in range(0, n, 64):
        keys = first + tl.arange(0, 64)
        places, inside = head + keys[:, None] * D, keys[:, None] < n
        scores = tl.dot(queries, tl.trans(tl.load(k + places, inside, 0.0))) * (D**-0.5 * 1.4426950408889634)
        seen = (keys[None, :] <= rows) if CAUSAL else (keys[None, :] < n)
        scores = tl.where(seen, scores, -float("inf"))
        new_top = tl.maximum(top, tl.max(scores, 1))
        weights, shrink = tl.exp2(scores - new_top[:, None]), tl.exp2(top - new_top)
        if RESCALES:
            sums *= shrink[:, None]
        sums = tl.dot(weights.to(queries.dtype), tl.load(v + places, inside, 0.0), sums)
        total, top = total * shrink + tl.sum(weights, 1), new_top
    tl.store(out + head + rows * D, sums / total[:, None], rows < n)


def flash_attention(q, k, v, causal=False, rescales=True):
    q, k, v = q.contiguous(), k.contiguous(), v.contiguous()
    batch, heads, n, d = q.shape
    out = torch.empty_like(q)
    _attention[(batch * heads, triton.cdiv(n, 64))](q, k, v, out, n, causal, rescales, d)
    return out
