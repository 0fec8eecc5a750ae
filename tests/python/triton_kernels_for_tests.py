"""Apart from test_gpu.py, since a Triton kernel looks its names up in its module."""

import torch
import triton
import triton.language as tl

BLOCK = 1024


@triton.jit
def _kernel(source, target, length, IS_EXP: tl.constexpr, BLOCK: tl.constexpr):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(source + places, mask=places < length)
    if IS_EXP:
        y = tl.exp(x)
    else:
        y = x * -1.0  # Triton's -x is 0 - x, which loses a zero's sign
    tl.store(target + places, y, mask=places < length)


def _launch(x, blocks, is_exp):
    out = torch.empty_like(x)
    _kernel[(max(blocks, 1),)](x, out, len(x), is_exp, BLOCK)
    return out


def exp(x):
    return _launch(x, triton.cdiv(len(x), BLOCK), True)


def negate(x):
    return _launch(x, triton.cdiv(len(x), BLOCK), False)


def negate_whole_blocks(x):
    return _launch(x, len(x) // BLOCK, False)
