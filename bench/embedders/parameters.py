"""The values that the built-in methods' parameters may take, and how a row is named after them."""

import hashlib
import math
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from bench.errors import BenchError

# Any other parameter is a whole number from 1.
_FROM_ZERO = ("seed", "theta", "fewest_genes")
_FRACTIONAL = ("theta",)
_FROM_TWO = ("n_genes", "n_components")
_LARGEST = 2**31 - 1


def checked(name: str, value: Any) -> int | float:
    """A built-in method's number, as an int if it is whole, so that 4 and 4.0 are one job."""
    least = 0 if name in _FROM_ZERO else 2 if name in _FROM_TWO else 1
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or value < least or (value % 1 and name not in _FRACTIONAL):
        kind = "number" if name in _FRACTIONAL else "whole number"
        raise BenchError(f"{name} must be a {kind}, {least} or more, and not {value!r}.")
    if value > _LARGEST:
        raise BenchError(f"{name} can be {_LARGEST:,} at most.")
    return float(value) if value % 1 else int(value)


def spelled(chosen: Mapping[str, Any]) -> list[str]:
    """Each parameter as a row's name shows it.

    >>> spelled({"theta": 0.5, "genes": Path("lists/markers.txt")})
    ['genes=markers.txt', 'theta=0.5']
    """
    return [f"{name}={_shown(chosen[name])}" for name in sorted(chosen)]


def as_id(words: Iterable[str]) -> str:
    """An id is part of a page's address."""
    return re.sub(r"[^\w.=+-]+", "_", "-".join(words))


def _shown(value: Any) -> str:
    if value is None:
        return "auto"
    if isinstance(value, list):
        return f"list-{hashlib.sha256(repr(value).encode()).hexdigest()[:6]}"
    return value.name if isinstance(value, Path) else str(getattr(value, "id", value))
