"""What is particular to a tensor operation's keywords."""

import operator
from typing import Any

from ulpgate._arrays.library import ArrayLibrary

ROWWISE = ("sum", "mean", "max", "cumsum", "logsumexp", "softmax", "log_softmax", "layer_norm", "rms_norm")
OPERATIONS = (*ROWWISE, "matmul", "attention")


def _extent_text(extent: Any) -> str:
    if extent is None:
        return "*"
    if isinstance(extent, range):
        return f"{extent[0]}:{extent[-1]}:{extent.step}"
    return str(operator.index(extent))


def shapes_text(shapes: Any) -> str:
    """As the command line has it."""
    try:
        # A tuple of extents is one shape.
        is_one = isinstance(shapes, str) or (
            isinstance(shapes, tuple) and not isinstance(shapes[0], tuple | list | str)
        )
        items = [shapes] if is_one else list(shapes)
        if items:
            return ",".join(each if isinstance(each, str) else "x".join(map(_extent_text, each)) for each in items)
    except (TypeError, IndexError):
        pass
    raise ValueError(
        f'shapes is "few", or a list of tuples, in which each extent is a number, a range or None; not {shapes!r}'
    )


def suited_to(library: ArrayLibrary, options: dict[str, Any]) -> dict[str, Any]:
    if options["truth"] not in OPERATIONS:
        return options
    options = dict(options)
    if library.compiles_for_each_shape:
        options["shapes"] = ",".join(filter(None, ["few", options.get("shapes")]))
    if not library.has_strides and options.setdefault("layouts", ["contiguous"]) != ["contiguous"]:
        raise ValueError(f'the arrays of {library.name} have no strides, so their only layout is "contiguous"')
    return options
