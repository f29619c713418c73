"""Checks of numbers, made here as the extension would not say which argument is wrong."""

import math
import operator
from collections.abc import Iterable
from typing import SupportsFloat, SupportsIndex

from .errors import Error

U8 = range(2**8)
U32 = range(2**32)
I32 = range(-(2**31), 2**31)
U64 = range(2**64)


def whole(what: str, value: SupportsIndex, within: range, error: type[Error]) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be a whole number, not {value!r}") from None
    if number not in within:
        raise error(f"{what} must be from {within.start} to {within.stop - 1}, not {number}")
    return number


def wholes(
    what: str, values: Iterable[SupportsIndex], within: range, error: type[Error]
) -> tuple[int, ...]:
    try:
        items = iter(values)
    except TypeError:
        raise TypeError(f"{what} must be a list of whole numbers, not {values!r}") from None
    return tuple(whole(what, value, within, error) for value in items)


def real(what: str, value: SupportsFloat, error: type[Error]) -> float:
    try:
        # Unlike `float`, this does not read text.
        return math.ldexp(value, 0)
    except TypeError:
        raise TypeError(f"{what} must be a number, not {value!r}") from None
    except OverflowError:
        raise error(f"{what} is too large") from None
