"""A selector's `<dataset>.txt`: the genes that were scored, one on each line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from bench.contributions.cards import ContributionCard
from bench.contributions.problems import Problem
from bench.contributions.stored import stored_rows
from bench.storage import sha256

FILE_TYPE = "txt"

_MOST_TOLD = 10


def list_path(folder: Path, dataset: str) -> Path:
    return folder / f"{dataset}.{FILE_TYPE}"


def list_bytes(genes: Iterable[str]) -> bytes:
    return "".join(f"{gene}\n" for gene in genes).encode()


def read_list(
    folder: Path, dataset: str, card: ContributionCard, results: Path | None
) -> tuple[list[str], list[Problem]]:
    """The genes, and their faults. An unknown gene is found if `results` has the dataset."""
    if not (path := list_path(folder, dataset)).exists():
        return [], [Problem(path, 0, "There is no such file. bench submit writes it.")]
    genes = path.read_text(encoding="utf-8", errors="replace").splitlines()
    submitted = card.datasets[dataset]
    known = _reference_genes(results, dataset, card) if results else frozenset()
    faults = list(_faults(genes, known))[:_MOST_TOLD]
    as_submitted = submitted.file_type, submitted.size, submitted.sha256
    if as_submitted != (FILE_TYPE, path.stat().st_size, sha256(path)):
        faults.append((0, "This is not the list that the card describes. Submit it again."))
    return genes, [Problem(path, line, message) for line, message in faults]


def _faults(genes: list[str], known: frozenset[str]) -> Iterator[tuple[int, str]]:
    lines: dict[str, int] = {}
    for line, gene in enumerate(genes, 1):
        if (first := lines.setdefault(gene, line)) != line:
            yield line, f"{gene[:60]!r} repeats line {first}."
        elif known and gene not in known:
            yield line, f"{gene[:60]!r} is not a gene of the reference."


def _reference_genes(results: Path, dataset: str, card: ContributionCard) -> frozenset[str]:
    """The genes of the baseline `all`, if published."""
    rows = stored_rows(results, dataset, card.rules)
    return next((row.gene_set for row in rows if row.method == "all"), frozenset())
