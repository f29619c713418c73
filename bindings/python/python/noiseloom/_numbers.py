"""Checks of whole numbers, made here as the extension could only say that one overflowed."""

import operator
from collections.abc import Iterable
from typing import SupportsIndex

from .errors import Error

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
    return tuple(whole(what, value, within, error) for value in values)
