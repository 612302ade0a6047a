"""What `bench.compare` returns."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bench.tracks.embedding.comparison.tables import verdict_text
from bench.tracks.embedding.comparison.verdict import Verdict

if TYPE_CHECKING:
    from bench.tracks.embedding.comparison.figure import ShownFigure


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Printed, it gives the verdict and the standings. A notebook shows its figure."""

    verdict: Verdict
    scores: pd.DataFrame
    label_scores: pd.DataFrame
    controls: pd.DataFrame
    embeddings: dict[str, np.ndarray]
    warnings: dict[str, str]
    remarks: list[str]

    @property
    def standings(self) -> pd.DataFrame:
        return self.verdict.standings.copy()

    @property
    def best(self) -> list[str]:
        return list(self.verdict.best)

    @property
    def sentence(self) -> str:
        return self.verdict.sentence

    @property
    def notes(self) -> list[str]:
        return [*self.warnings.values(), *self.remarks, *self.verdict.notes]

    def figure(self) -> "ShownFigure":
        """A matplotlib figure, which pyplot knows nothing of."""
        from bench.tracks.embedding.comparison.figure import draw

        return draw(self.verdict)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the figure, as the name's ending says: `.png`, `.pdf` or `.svg`."""
        from bench.tracks.embedding.comparison.figure import save

        save(self.verdict, Path(path).expanduser())

    def __repr__(self) -> str:
        return verdict_text(self.verdict, self.notes)

    def _repr_png_(self) -> bytes:
        return self.figure()._repr_png_()

    def _repr_html_(self) -> str:
        source = f"data:image/png;base64,{b64encode(self._repr_png_()).decode()}"
        picture = f'<img src="{source}" alt="{escape(self.sentence)}" style="max-width: 100%">'
        # A notebook reads what stands between two $ as a formula, but not in a <pre>.
        notes = (f'<pre style="white-space: pre-wrap">{escape(note)}</pre>' for note in self.notes)
        return "\n".join([picture, *notes])
