"""Whether a base can test anything: before crafting, MultiK must find its number of cell types."""

from dataclasses import dataclass

import pandas as pd

from bench.tracks.crafted.protocol import UNCRAFTED


@dataclass(frozen=True)
class BaseCheck:
    found: dict[str, int]
    """By selector, its number of clusters on the uncrafted base. Controls take no part."""
    cell_types: int

    @property
    def failed(self) -> dict[str, int]:
        return {selector: k for selector, k in self.found.items() if k != self.cell_types}

    @property
    def invalid(self) -> bool:
        return bool(self.found) and self.failed == self.found

    @property
    def caveat(self) -> str:
        """Empty if every selector passed."""
        if not self.found:
            return (
                "This ranking is unchecked: no selector has a result on the uncrafted base, so the "
                "test may be invalid here. To check it, repeat the run with --design uncrafted."
            )
        if self.invalid:
            counts = " or ".join(map(str, sorted(set(self.found.values()))))
            return (
                "The test is invalid here, so there is no ranking by MultiK and DiProPerm. With "
                f"nothing crafted, the base has {self.cell_types} cell types, but no selector "
                f"finds that many clusters: they find {counts}. One more cluster would therefore "
                "say nothing of the crafted cells. For that ranking, choose a uniform host and "
                "distinct cell types with --host, --keep and --keep-batch, and another folder with "
                "--results."
            )
        if self.failed:
            counts = ", ".join(f"{selector} ({k})" for selector, k in self.failed.items())
            return (
                f"With nothing crafted, the base has {self.cell_types} cell types. These selectors "
                f"find another number of clusters, so they rank last by MultiK: {counts}."
            )
        return ""


def check_base(values: pd.DataFrame) -> BaseCheck:
    """From `CraftedBoard.values`."""
    rows = values[(values["design"] == UNCRAFTED) & (values["method_type"] != "control")]
    rows = rows.dropna(subset=["k_low", "k_true"]).set_index("method").sort_index()
    return BaseCheck(rows["k_low"].astype(int).to_dict(), int(max(rows["k_true"], default=0)))
