"""A contribution's folder, and what it may hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench.contributions.cards import ContributionCard
from bench.contributions.problems import Finding, Problem, Weight
from bench.contributions.scores import ScoreRow

CARD_FILE = "method.yaml"
SCORES_FILE = "scores.csv"

MOST_FILES = 50
MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Contribution:
    """One that passed the check."""

    card: ContributionCard
    scores: list[ScoreRow]
    hashes: dict[str, str]
    """The SHA-256 of the card and of the scores, by file name."""
    genes: dict[str, list[str]] = field(default_factory=dict)
    """A selector's lists, by dataset. The card has their hashes."""
    findings: tuple[Finding, ...] = ()

    @property
    def flagged(self) -> bool:
        return any(finding.weight >= Weight.FLAG for finding in self.findings)

    @property
    def method_type(self) -> str:
        """The card's, unless the evidence says that it saw the labels."""
        caught = any(finding.weight is Weight.SAW_LABELS for finding in self.findings)
        return self.card.rules.label_type if caught else self.card.method_type


def unsafe_entries(folder: Path) -> Iterator[Problem]:
    """Whatever is not a small plain file, found without opening anything or following a link."""
    if folder.is_symlink():
        yield Problem(folder, 0, "A contribution may not be a symlink.")
        return
    if not folder.is_dir():
        yield Problem(folder, 0, "A contribution is a folder, named by its id.")
        return
    entries = sorted(folder.iterdir())
    if len(entries) > MOST_FILES:
        yield Problem(folder, 0, f"A contribution may hold {MOST_FILES} files, not {len(entries)}.")
    for path in entries:
        if path.is_symlink():
            yield Problem(path, 0, "A contribution may hold no symlink.")
        elif not path.is_file():
            yield Problem(path, 0, "A contribution may hold only plain files, and no folders.")
        elif path.name.casefold().startswith(".git"):
            yield Problem(path, 0, "A contribution may not change how Git shows its files.")
        elif (size := path.stat().st_size) > MOST_BYTES:
            yield Problem(path, 0, f"Too large: {size:,} bytes; a file may have {MOST_BYTES:,}.")
