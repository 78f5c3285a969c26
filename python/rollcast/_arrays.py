"""Turns what users pass into the arrays that C++ reads. Those that fit already are not copied."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InvalidArgument


def host_array(given: Any) -> NDArray[Any]:
    """NumPy refuses a PyTorch tensor that has gradients, is on a GPU or is of bfloat16."""
    if hasattr(given, "detach"):
        given = (given.double() if given.is_floating_point() else given).detach().cpu()
    array = np.asarray(given)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"expected real numbers; got {type(given).__name__} of {array.dtype}")
    return array


def reals(given: Any) -> NDArray[np.float64]:
    return np.ascontiguousarray(host_array(given), dtype=np.float64)


def flags(given: Any) -> NDArray[np.uint8]:
    array = host_array(given)
    if not np.isin(array, (0, 1)).all():
        raise InvalidArgument("the mask has other values than true and false")
    return np.ascontiguousarray(array, dtype=np.uint8)


def indices(given: Any, what: str) -> NDArray[np.uint32]:
    array = np.atleast_1d(host_array(given))
    with np.errstate(invalid="ignore"):
        narrow = np.ascontiguousarray(array, dtype=np.uint32)
    if narrow is not array and (wrong := array[narrow != array]).size:
        raise InvalidArgument(f"one of the {what} is {wrong[0]}; expected whole numbers from 0")
    return narrow
