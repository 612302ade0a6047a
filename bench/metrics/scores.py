"""What a metric returns, and what a suite makes of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bench.errors import BenchError, NotApplicable, Unavailable


@dataclass(frozen=True)
class Measurement:
    value: float
    per_label: np.ndarray | None = None
    """By label code; NaN where a label has no value."""
    note: str = ""


@dataclass(frozen=True)
class Score:
    metric: str
    seed: int
    value: float
    """NaN unless the status is ok."""
    status: Literal["ok", "undefined", "failed"]
    note: str = ""
    """Why there is no value, or a remark on it."""
    per_label: np.ndarray | None = None
    """By label code, NaN where a label has no value. None for a metric that keeps none."""


def attempt(
    metric: str, measure: Callable[[], Measurement], *, blank: np.ndarray | None = None
) -> Score:
    """A metric that raises fails alone, or is undefined. `blank` is then its `per_label`."""
    try:
        found = measure()
    except Unavailable:
        raise
    except NotApplicable as error:
        return Score(metric, 0, np.nan, "undefined", str(error), blank)
    except Exception as error:
        return Score(metric, 0, np.nan, "failed", why_failed(error), blank)
    return Score(metric, 0, float(found.value), "ok", found.note, found.per_label)


def why_failed(error: Exception) -> str:
    """Our own errors explain themselves. Any other needs its type."""
    return str(error) if isinstance(error, BenchError) else f"{type(error).__name__}: {error}"
