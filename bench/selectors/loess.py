"""Quadratic loess of one variable, as R's `loess` computes it by default.

Like R's, it fits at a few vertices and joins them with cubics. Unlike the Fortran behind R and
scikit-misc, it accepts heavily tied points, which every small batch has.
"""

import numpy as np
from scipy.interpolate import CubicHermiteSpline

_DEGREE = 2
_POINTS_BETWEEN_VERTICES = 0.2  # As a share of the span.
_MARGIN = 0.005  # As a share of the range of x.


def loess(x: np.ndarray, y: np.ndarray, span: float) -> np.ndarray:
    """The fitted value at each point."""
    distinct, place, repeats = np.unique(x, return_inverse=True, return_counts=True)
    ascending = y.argsort()  # So that the sums round alike in any order of the points.
    heights = np.bincount(place[ascending], y[ascending]) / repeats
    if len(distinct) <= _DEGREE + 1:
        return heights[place]
    margin = _MARGIN * np.ptp(distinct)
    most = int(len(x) * (span * _POINTS_BETWEEN_VERTICES))
    vertices = [distinct[0] - margin, *_cuts(distinct, repeats, most), distinct[-1] + margin]
    n_near = int(len(x) * span + 1e-5)
    fits = [_value_and_slope(distinct - vertex, heights, repeats, n_near) for vertex in vertices]
    return CubicHermiteSpline(vertices, *np.transpose(fits))(distinct)[place]


def _cuts(distinct: np.ndarray, repeats: np.ndarray, most: int) -> list[float]:
    """Halve the points, never between tied ones, until no part has more than `most`."""
    if repeats.sum() <= most or len(distinct) == 1:
        return []
    # Of two places as near the middle, R takes the later.
    cut = 1 + np.abs(repeats.cumsum()[:-1] - (repeats.sum() + 1) // 2 - 0.25).argmin()
    return [
        *_cuts(distinct[:cut], repeats[:cut], most),
        distinct[cut - 1],
        *_cuts(distinct[cut:], repeats[cut:], most),
    ]


def _value_and_slope(
    offsets: np.ndarray, heights: np.ndarray, repeats: np.ndarray, n_near: int
) -> tuple[float, float]:
    """At offset 0, of the parabola through the `n_near` nearest points with tricube weights."""
    distances = np.abs(offsets)
    nearest = distances.argsort()
    radius = distances[nearest[repeats[nearest].cumsum().searchsorted(n_near)]]
    # Where ties leave too few distinct points for a parabola, the window widens to hold enough.
    if radius <= (needed := distances[nearest[_DEGREE]]) * 1.001:
        radius = needed * 1.5
    near = distances < radius
    weights = repeats[near] * (1 - (distances[near] / radius) ** 3) ** 3
    roots = np.sqrt(weights)
    powers = np.vander(offsets[near] / radius, _DEGREE + 1, increasing=True)
    value, slope, _ = np.linalg.lstsq(powers * roots[:, None], heights[near] * roots)[0]
    return value, slope / radius
