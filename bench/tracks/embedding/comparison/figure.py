"""A verdict as a figure for a paper: methods by metrics, beside their ranks and ties.

Everything is placed in inches from the top left, so the figure grows with its content.
"""

import textwrap
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import style
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from bench.errors import BenchError
from bench.metrics.embedding.catalog import FAMILIES, METRICS
from bench.storage import replacing
from bench.terminal.escapes import plain
from bench.tracks.embedding.comparison.tables import score_texts, standing_text
from bench.tracks.embedding.comparison.verdict import CONTROL, RANKED, Verdict

FORMATS = (".png", ".pdf", ".svg")

# Whatever the user's own settings. Text stays editable, and a name with a $ is no formula.
_SETTINGS = {"font.size": 8, "text.parse_math": False, "pdf.fonttype": 42, "svg.fonttype": "none"}
_STYLE: Any = ["default", _SETTINGS]
_INK, _GREY, _BLUE, _BAND = "#141c2b", "#626b7a", "#1b5fb4", "#fff3d1"
_SHADES = LinearSegmentedColormap.from_list("", ["#f3f7fd", "#7fb1ee"])
# A column's scores must differ by this much to get the whole range of shades.
_FULL_RANGE = 0.1
_HEADINGS = {
    "clustering": "Clusters match cell types",
    "local": "Neighbours share a type",
    "separation": "Separation",
    "batch": "Batches mix",
}
_SUSPECT = (
    "† Seems to have seen the cell types, or they were made from its clusters: its scores "
    "flatter it."
)
_CELL, _GAP, _LINE, _RANKS, _LETTER = 0.52, 0.14, 0.145, 1.7, 0.068
_NAME_LETTERS = 30


class ShownFigure(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows it even if pyplot was never used."""
        picture = BytesIO()
        _write(self, picture, "png", dpi=110)
        return picture.getvalue()


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise BenchError(f"A figure's name must end in .png, .pdf or .svg, unlike {path.name!r}.")


def save(verdict: Verdict, path: Path) -> None:
    check_format(path)
    with replacing(path) as scratch:
        _write(draw(verdict), scratch, path.suffix.lower()[1:], dpi=300)


def _write(figure: Figure, target: Path | BytesIO, form: str, dpi: int) -> None:
    with style.context(_STYLE):
        figure.savefig(target, format=form, dpi=dpi, bbox_inches="tight", pad_inches=0.12)


def draw(verdict: Verdict) -> ShownFigure:
    with style.context(_STYLE):
        sheet = _Sheet(verdict)
        left = sheet.ranks(sheet.names() + _GAP)
        return sheet.finished(sheet.scores(left + _GAP))


class _Sheet:
    """Draws one part after another. Each is given its left edge, and returns its right one."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict, self.figure = verdict, ShownFigure(figsize=(1, 1))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(1, 0))
        self.axes.set_axis_off()
        roles = verdict.roles
        self.ranked = roles == RANKED
        marks = np.where(roles.index.isin(verdict.suspects), "†", "")
        self.labels = roles.index.to_series().map(verdict.name).map(_wrapped) + marks
        self.heights = 0.1 + _LINE * (self.labels.str.count("\n") + 1)
        apart = np.diff(np.select([self.ranked, roles == CONTROL], [0, 2], 1), prepend=0) != 0
        bottoms = (self.heights + 0.08 * apart).cumsum()
        self.middles, self.bottom = bottoms - self.heights / 2, bottoms.iloc[-1]

    def text(self, x: float, y: float, text: str, **options: Any) -> float:
        """Returns its width."""
        drawn = self.axes.text(x, y, text, **{"va": "center", "color": _INK, **options})
        return drawn.get_window_extent().width / self.figure.dpi

    def box(self, x: float, method: str, width: float, colour: Any, edge: str = "none") -> None:
        height = self.heights[method]
        corner = x, self.middles[method] - height / 2
        self.axes.add_patch(Rectangle(corner, width, height, fc=colour, ec=edge, zorder=0))

    def names(self) -> float:
        positions = self.verdict.standings.set_index("method")["position"].dropna()
        widths = []
        for method, y in self.middles.items():
            weight = "bold" if self.verdict.tested and method in self.verdict.best else "normal"
            colour = _INK if self.ranked[method] else _GREY
            self.text(0.2, y, str(positions.get(method, "")), ha="right", color=_GREY)
            widths.append(self.text(0.3, y, self.labels[method], weight=weight, color=colour))
        return 0.3 + max(widths)

    def ranks(self, left: float) -> float:
        verdict, count = self.verdict, max(self.ranked.sum(), 2)
        rows = verdict.standings.set_index("method", drop=False)

        def at(rank: Any) -> Any:
            return left + 0.08 + (rank - 1) / (count - 1) * (_RANKS - 0.16)

        self.heading(left, _RANKS + 0.4, "Aggregate rank", "1 is best")
        ticks = MaxNLocator(5, integer=True, steps=[1, 2, 5]).tick_values(1, count)
        for tick in {1, *(tick for tick in ticks if count / 8 + 1 < tick <= count)}:
            self.text(at(tick), -0.11, f"{tick:.0f}", ha="center", color=_GREY, size=7)
            down = [0, self.heights[self.ranked].sum()]
            self.axes.plot([at(tick)] * 2, down, color="#d5dae2", linewidth=0.5)
        right = left + _RANKS + 0.4 + 0.8 * verdict.tested
        for method, y in self.middles.items():
            if not self.ranked[method]:
                why = f"Not ranked: {verdict.roles[method]}"
                self.text(at(1), y, why, color=_GREY, style="italic", size=7)
                continue
            row, tied = rows.loc[method], verdict.tested and method in verdict.best
            colour = _BLUE if tied else _GREY
            self.axes.plot(at(np.array([row.low, row.high], float)), [y, y], color=colour)
            self.axes.plot(
                at(row.aggregate_rank), y, "o", color=colour, mfc=colour if tied else "w", ms=4.5
            )
            self.text(left + _RANKS + 0.36, y, f"{row.aggregate_rank:.2f}", ha="right")
            if tied:
                self.box(0, method, right, _BAND)
                self.text(left + _RANKS + 0.46, y, standing_text(verdict, row), size=7)
        return right

    def scores(self, left: float) -> float:
        verdict = self.verdict
        shown = verdict.values.notna() | verdict.failed
        values = verdict.values[self.ranked]
        spread = (values.max() - values.min()).clip(lower=_FULL_RANGE)
        shades = 1 - (values.max() - values) / spread
        texts = score_texts(verdict, 3).replace("^-", "−", regex=True)
        weights = pd.Series(verdict.weighting.weights)[
            list(dict.fromkeys(METRICS[metric].family for metric in shown if shown[metric].any()))
        ]
        for family in (family for family in FAMILIES if family in weights):
            own = [m for m in METRICS.values() if m.family == family and shown[m.id].any()]
            # A heading over one column needs more room than the column's numbers.
            width = max(_CELL, (len(_HEADINGS[family]) * _LETTER + 0.05) / len(own))
            share = f"weight {weights[family] / (weights.sum() or 1):.1%}".replace(".0%", "%")
            self.heading(left, width * len(own), _HEADINGS[family], share)
            for metric in own:
                middle = left + width / 2
                self.text(middle, -0.11, metric.id + "*" * (not metric.scored), ha="center", size=7)
                for method, y in self.middles.items():
                    shade = shades[metric.id].get(method, np.nan)
                    self.box(left, method, width, _SHADES(shade) if shade >= 0 else "#f4f4f4", "w")
                    colour = _INK if self.ranked[method] else _GREY
                    self.text(middle, y, texts.at[method, metric.id], ha="center", color=colour)
                left += width
            left += _GAP / 2
        return left

    def heading(self, left: float, width: float, title: str, detail: str) -> None:
        self.text(left + width / 2, -0.48, title, ha="center", weight="bold")
        self.text(left + width / 2, -0.33, detail, ha="center", color=_GREY, size=7)
        self.axes.plot([left + 0.02, left + width - 0.02], [-0.23] * 2, color=_INK, linewidth=0.6)

    def finished(self, width: float) -> ShownFigure:
        """With the verdict above and the key below, and cut to size."""
        verdict = self.verdict
        key = ["Scores: higher is better, and darker within a column."]
        key += ["* Not part of the rank."] * bool(verdict.values["iLISI"].notna().any())
        key += [_SUSPECT] * bool(verdict.suspects)
        key += [
            "Bars: 95% intervals, which can overlap where a lead is real.",
            verdict.covers,
        ] * verdict.tested
        title = textwrap.wrap(plain(verdict.sentence), int(width / _LETTER * 0.8))
        key = textwrap.wrap(" ".join(key), int(width / _LETTER * 1.15))
        top, bottom = -0.72 - 0.18 * len(title), self.bottom + 0.12 + _LINE * len(key)
        self.text(0, top, "\n".join(title), va="top", size=10)
        self.text(0, self.bottom + 0.12, "\n".join(key), va="top", size=7, color=_GREY)
        self.axes.set(xlim=(0, width), ylim=(bottom, top))
        self.figure.set_size_inches(width, bottom - top)
        return self.figure


def _wrapped(name: str) -> str:
    """In full, since long names often differ only at their end."""
    return textwrap.fill(plain(name), _NAME_LETTERS)
