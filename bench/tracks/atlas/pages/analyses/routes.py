"""The routes on one scale, scVI's (the paper's Figure 6)."""

import pandas as pd

from bench.metrics.atlas.catalog import SCORED
from bench.report.wording import counted, route_name, signed
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.collection import keyed
from bench.tracks.atlas.pages.advice import cautions
from bench.tracks.atlas.pages.analyses.analysis import Analysis, Shown
from bench.tracks.atlas.pages.figure import (
    SHOWN_SCORES,
    Figure,
    by_rank,
    mean_scores,
    one_decimal,
    three_decimals,
    up_to,
)
from bench.tracks.atlas.pages.view import AtlasView
from bench.tracks.atlas.ranking import OVERALL, category_scores, score_ranks
from bench.tracks.atlas.scaling import raw_values

SCVI = "scvi"
_PAIR = ["dataset", "entry"]


def shared_scores(scvi: RouteBoard, route: str) -> pd.DataFrame:
    """The stored scores of scVI and another route, of the metrics that both have on a dataset."""
    scores = scvi.collection.scores
    scores = scores[scores["dataset"].isin(scvi.datasets) & scores["route"].isin([SCVI, route])]
    # A contribution's scores may be unchecked, and here they would move everyone's mean.
    entries = scvi.entries.index[scvi.entries["method"].isin(selector_cards())]
    scores = scores[scores["entry"].isin(entries) & scores["metric"].isin(SCORED)]
    routes = scores["route"].where(scores["value"].notna())
    return scores[routes.groupby([scores["dataset"], scores["metric"]]).transform("nunique") == 2]


def paired(scvi: RouteBoard, route: str) -> pd.DataFrame:
    """Category scores on scVI's range, of the entries that have them along both routes."""
    table = keyed(category_scores(shared_scores(scvi, route), range_of=SCVI)).dropna(subset=OVERALL)
    return table[table.duplicated(_PAIR, keep=False)]


def less_scvi(table: pd.DataFrame) -> pd.DataFrame:
    """From `paired` scores or ranks: by dataset and entry, the other route's less scVI's."""
    indexed = table.set_index(_PAIR)
    is_scvi = (indexed["route"] == SCVI).to_numpy()
    scores = indexed[list(SHOWN_SCORES)]
    return (scores[~is_scvi] - scores[is_scvi]).reset_index()


def _show(view: AtlasView, board: RouteBoard) -> Shown | None:
    scvi = next((each for each in view.boards if each.route == SCVI), None)
    if not scvi or board is scvi or (table := paired(scvi, board.route)).empty:
        return None
    name, places = route_name(board.route), score_ranks(table)
    order = scvi.standings.index[scvi.standings.index.isin(table["entry"])]

    def by_entry(rows: pd.DataFrame) -> pd.DataFrame:
        return mean_scores(rows, "entry").reindex(order)

    def by_route(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
        return {
            route_name(each): by_entry(rows[rows["route"] == each]) for each in (board.route, SCVI)
        }

    raw = keyed(raw_values(shared_scores(scvi, board.route))).merge(table[_PAIR].drop_duplicates())
    means = raw.groupby(["metric", "route"])["value"].mean().unstack().rename(columns=route_name)
    means = means.assign(Difference=means[name] - means[route_name(SCVI)]).rename_axis(columns=None)
    means = means.reindex(pd.Index(SCORED, name="metric")).dropna(how="all")
    gains = less_scvi(table)
    figures = [
        Figure(
            f"{name} less scVI, by category",
            f"The mean difference over {counted(len(gains), 'pair')} of runs, each of one selector "
            "on one dataset. A metric that only one route has there is left out of both.",
            {"Mean": view.heatmap(mean_scores(gains, "dataset"), up_to(1), signed)},
        ),
        Figure(
            "Raw values",
            "Means over the same runs, which no range magnifies. Some metrics depend on the "
            "embedding's width, which is 30 for Symphony and 10 for the others.",
            {"Raw": view.heatmap(means, lambda v: up_to(0.25)(v * [0, 0, 1]), three_decimals)},
        ),
        Figure(
            "Scores on scVI's range",
            "Means over datasets, in the order of scVI's board. Orange is below 0.",
            {"Difference": view.heatmap(by_entry(gains), up_to(1), signed)}
            | {each: view.heatmap(own, up_to(1)) for each, own in by_route(table).items()},
        ),
        Figure(
            "Ranks",
            "Within each route, on scVI's range; 1 is best. A gain is how many places higher a "
            f"selector stands along {name} than along scVI.",
            {
                "Gain": view.heatmap(
                    -by_entry(less_scvi(places)), up_to(len(order) / 2), lambda v: signed(v, 1)
                )
            }
            | {
                each: view.heatmap(own, by_rank, one_decimal)
                for each, own in by_route(places).items()
            },
        ),
    ]
    datasets = sorted(set(table["dataset"]))
    return Shown(datasets, figures, (board.route, SCVI), list(cautions(scvi.only(*datasets))))


ROUTES = Analysis(
    "routes",
    "Routes compared",
    "Does the route matter more than the genes? Each board is scaled by its own route's "
    "baselines, so boards don't compare. Here scVI's ranges scale them all.",
    "scVI and another route on one dataset",
    "--route scvi --route scanvi --route symphony",
    _show,
)
