"""The explorer as the JSON that its script loads."""

from collections.abc import Mapping

import pandas as pd

from bench.report.explorer.model import Explorer, listed
from bench.report.page import as_json
from bench.report.wording import VERDICTS

_OF_A_ROW = ("id", "name", "type", "ranked", "baseline", "in_field")


def explorer_files(
    url: str, explorer: Explorer | None, downloads: Mapping[str, pd.DataFrame]
) -> dict[str, str | bytes]:
    """The `files` of a board's page: its explorer's JSON, and the tables to download."""
    files = {f"{url}{name}.parquet": t.to_parquet(index=False) for name, t in downloads.items()}
    return files | ({f"{url}explorer.json": payload(explorer)} if explorer else {})


def payload(explorer: Explorer) -> str:
    return as_json(
        {
            "name": explorer.name,
            "unit": explorer.unit,
            "scale": explorer.scale,
            "layers": list(explorer.layers),
            "verdicts": VERDICTS,
            "rows": [
                {key: getattr(row, key) for key in _OF_A_ROW}
                | {"badges": [badge.name for badge in row.badges]}
                for row in explorer.rows
            ],
            "units": [
                {key: getattr(unit, key) for key in ("id", "name", "warning", "one_fit")}
                for unit in explorer.units
            ],
            "groups": [
                {"id": group.id, "weight": group.weight, "values": listed(group.values)}
                for group in explorer.weighted
            ],
            "columns": [
                vars(column)
                | {
                    "group": column.group.id,
                    "shaded": column.group.hue is not None,
                    "values": listed(column.values),
                }
                for column in explorer.columns
            ],
            "presets": [
                vars(preset) | {"uncertainty": [row._asdict() for row in preset.uncertainty]}
                for preset in explorer.presets
            ],
        }
    )
