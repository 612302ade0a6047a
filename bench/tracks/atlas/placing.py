"""Where a contributed gene selector can be ranked, and where it stands."""

import pandas as pd

from bench.contributions.placing import Places, Placing
from bench.contributions.scores import Field
from bench.results.load import TrackResults
from bench.tracks.atlas.ranking import OVERALL, at_own_size, category_scores, ranks
from bench.tracks.atlas.scaling import FIELD, baseline_ranges


def _scaled_fields(published: TrackResults) -> set[Field]:
    return {Field(*row) for row in baseline_ranges(published.tables["scores"])[FIELD].to_numpy()}


def _places(results: TrackResults) -> Places:
    """The baselines alone set the scale, so a selector moves no score but its own."""
    if not results.badges:
        return {}
    table = at_own_size(category_scores(results.tables["scores"]))
    table = table.assign(position=ranks(table)[OVERALL])
    return {
        str(Field(dataset, route)): {
            row.method: "no overall score"
            if pd.isna(row.position)
            else f"{row.position:g} of {rows['position'].count()} ({row.overall:.2f})"
            for row in rows[rows["method"].isin(results.badges)].itertuples()
        }
        for (dataset, route), rows in table.groupby(FIELD)
    }


PLACING = Placing(_scaled_fields, _places, "Position, and overall score; a higher score is better.")
