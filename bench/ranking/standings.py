"""TEMPORARY: old addresses, until the pages import these from their own modules."""

from bench.ranking.leads import FEWEST_GROUPS as FEWEST_UNITS_FOR_VERDICT
from bench.ranking.means import RESAMPLES
from bench.tracks.embedding.ranking import standings

__all__ = ["FEWEST_UNITS_FOR_VERDICT", "RESAMPLES", "standings"]
