"""Says whom the best methods beat, and by what."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from bench.ranking.ranks import DECIMALS
from bench.ranking.repeats import Repeats
from bench.ranking.words import listed

_SMALL = 0.05
# By whether a metric is one of batch mixing: what a gain comes by, and what a loss is a cost in.
_GAINS = {True: "mixing batches", False: "keeping cell types apart"}
_COSTS = {True: "batch mixing", False: "biology"}


def who_beats_whom(
    best: Sequence[str],
    beaten: Sequence[str],
    repeats: Repeats,
    values: pd.DataFrame,
    name: Callable[[str], str],
) -> str:
    """Each of `beaten` loses to one of `best` at least. The first of them gets a reason."""

    def winners_over(rival: str) -> list[str]:
        return [method for method in best if repeats.leads["verdict"][method, rival] == "better"]

    def beat(winners: Sequence[str]) -> str:
        if len(winners) == len(best):
            return {1: "It beats", 2: "Both beat"}.get(len(best), "They all beat")
        return f"{listed(map(name, winners))} {'beats' if len(winners) == 1 else 'beat'}"

    next_best, *others = beaten
    winners = winners_over(next_best)
    text = f"{beat(winners)} {name(next_best)}{_reason(winners, next_best, repeats, values)}."
    if by_all := [rival for rival in others if len(winners_over(rival)) == len(best)]:
        also = {1: "It also beats", 2: "Both also beat"}.get(len(best), "They also beat")
        text += f" {also} {listed(map(name, by_all))}."
    if by_some := [rival for rival in others if rival not in by_all]:
        text += f" At least one of the best beats {listed(map(name, by_some))}."
    return text


def _reason(winners: Sequence[str], rival: str, repeats: Repeats, values: pd.DataFrame) -> str:
    """For batch mixing and for biology, the largest difference on the side that prevails.

    It is quoted from the whole data's scores, as the winners' mean. It counts only if the repeats
    find it clear, and in the same direction, for every winner.
    """
    signs = {"better": 1, "worse": -1}
    clear = pd.DataFrame(
        {own: repeats.differences(own, rival)["verdict"].map(signs) for own in winners}
    ).T
    gaps = (values.loc[list(winners)] - values.loc[rival])[clear.columns].round(DECIMALS)
    gaps = gaps.mean()[(np.sign(gaps) == clear).all() & (clear.nunique() == 1)]
    votes = np.sign(gaps) * repeats.weights[gaps.index]
    gains, costs = [], []
    for of_batch in _GAINS:
        own = [m for m in gaps.index if (repeats.families.of_metric[m] == "batch") == of_batch]
        side, counted = votes[own].sum(), gaps[own][votes[own] != 0]
        if side > 0:
            gains.append(f"{_GAINS[of_batch]} {_quoted(counted, counted.idxmax())}")
        elif side < 0:
            cost = "a small cost" if -counted.min() < _SMALL else "a cost"
            costs.append(f" at {cost} in {_COSTS[of_batch]} {_quoted(counted, counted.idxmin())}")
    return f", by {' and '.join(gains)}{''.join(costs)}" if gains else ""


def _quoted(gaps: pd.Series, metric: str) -> str:
    gap = gaps[metric]
    digits = f"{abs(gap):.2f}" if abs(gap) >= 0.01 else f"{abs(gap):.1g}"
    return f"({metric} {'+' if gap > 0 else '−'}{digits})"
