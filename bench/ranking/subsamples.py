"""Seeded subsamples that hold the same share of every stratum, for repeating a comparison."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Subsamples:
    """Draws from the rows of `strata`, whose index holds their ids.

    Its columns define the strata, the most important first. Each value of the first column, and
    each stratum within it, gets its share of a subsample, rounded up or down at random. So every
    row has the same chance, and one that is alone in its stratum is in some subsamples only: kept
    in all, its luck would pass for a difference that repeats.

    Neither the order of the rows (given unique ids) nor the strata's spelling changes a draw.

    >>> strata = pd.DataFrame({"kind": list("aaaaaabb")})
    >>> strata["kind"][Subsamples(strata).draw(0)].tolist()
    ['a', 'a', 'a', 'b']
    """

    strata: pd.DataFrame
    wanted_share: float = 0.5
    cap: int | None = None
    """The most rows in a subsample."""
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.size < len(self.strata):
            raise ValueError(f"{self.size} of {len(self.strata)} rows are no subsample.")

    @property
    def size(self) -> int:
        size = int(round(self.wanted_share * len(self.strata), 6))
        return size if self.cap is None else min(size, self.cap)

    @property
    def share(self) -> float:
        """What a subsample really holds, after rounding and the cap."""
        return self.size / len(self.strata)

    def draw(self, repeat: int) -> np.ndarray:
        """The positions of one subsample's rows, in rising order."""
        random = np.random.default_rng([self.seed, repeat])
        total = len(self.strata)
        keys = []
        for _, column in self.strata.items():
            codes, names = pd.factorize(column.iloc[self._by_id], use_na_sentinel=False)
            keys.append(random.permutation(len(names))[codes])
        # Line the rows up by stratum, shuffled within each, and take them at even steps.
        line = self._by_id[np.lexsort([random.random(total), *reversed(keys)])]
        steps = (np.arange(self.size) * total + random.integers(total)) // self.size
        return np.sort(line[steps])

    @cached_property
    def _by_id(self) -> np.ndarray:
        return np.argsort(np.asarray(self.strata.index, dtype=str), kind="stable")
