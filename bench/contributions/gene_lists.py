"""A selector's `<dataset>.txt`: the genes that were scored, one on each line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bench.contributions.cards import ContributionCard
from bench.contributions.problems import Problem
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
    submitted, stored = card.datasets[dataset], results and results / card.track / dataset
    known = _reference_genes(stored, submitted.fingerprint) if stored else set()
    faults = list(_faults(genes, known))[:_MOST_TOLD]
    as_submitted = submitted.file_type, submitted.size, submitted.sha256
    if as_submitted != (FILE_TYPE, path.stat().st_size, sha256(path)):
        faults.append((0, "This is not the list that the card describes. Submit it again."))
    return genes, [Problem(path, line, message) for line, message in faults]


def _faults(genes: list[str], known: set[str]) -> Iterator[tuple[int, str]]:
    lines: dict[str, int] = {}
    for line, gene in enumerate(genes, 1):
        if (first := lines.setdefault(gene, line)) != line:
            yield line, f"{gene[:60]!r} repeats line {first}."
        elif known and gene not in known:
            yield line, f"{gene[:60]!r} is not a gene of the reference."


def _reference_genes(stored: Path, fingerprint: str) -> set[str]:
    """The genes of the baseline `all`, if published. A `Store` would slow the check down."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def of_all(table: str, column: str) -> Any:
        with pq.ParquetFile(stored / f"{table}.parquet") as file:
            rows = file.read(["method", column])
        return rows[column][rows["method"].to_pylist().index("all")].as_py()

    try:
        return set(of_all("genes", "genes") if of_all("jobs", "fingerprint") == fingerprint else ())
    except (OSError, ValueError, pa.ArrowException):
        return set()
