"""What every method returns."""

from dataclasses import dataclass, field

import numpy as np

ONE_BATCH = "one batch, so nothing was corrected"


@dataclass(frozen=True)
class Embedding:
    values: np.ndarray
    """Cells × dimensions, in the order of the input's cells."""
    note: str = ""
    device: str = "cpu"
    state: dict[str, np.ndarray] = field(default_factory=dict)
    """Trained weights, for a method that starts from this one."""
    libraries: dict[str, str] = field(default_factory=dict)
    """The versions that made it."""
