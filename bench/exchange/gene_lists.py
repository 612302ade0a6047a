"""A list of genes, as a person or a program saved it, matched to a dataset's gene ids."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import zip_longest
from pathlib import Path

from bench.datasets.files.faults import reading
from bench.datasets.files.sheets import as_text, is_parquet, read_parquet
from bench.datasets.files.text import TextRow, open_table
from bench.errors import BenchError

ENDINGS = (".txt", ".csv", ".tsv", ".parquet")
MOST_BYTES = 20_000_000

# As `bench select`, scanpy and Seurat head the column that marks the chosen genes.
_MARKS = ("selected", "highly_variable", "variable")
_ANSWERS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True)
_ANSWERS |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False)
# R and pandas head an unnamed column with x, V1 or 0. Gene17, though, is a gene.
_HEADING = re.compile(
    r"|x|v1|0|ids?|names?|index|value|#.*|.*(gene|feature|symbol|marker|ensembl|hvg)(.*\D)?", re.I
)
_TITLE = re.compile(r"(?=.* ).*\b[A-Za-z][a-z]{3,}\b")
# What a spreadsheet makes of MARCH1, SEPT2, oct-1 or 2310009E13.
_MANGLED = re.compile(
    r"\d\d?[-/. ]+[a-z]{3,4}\.?([- ]\d+)?|[a-z]{3}[-/. ]+\d\d"
    r"|\d+[-/.]\d+[-/.]\d+.*|[34]\d{4}|[\d.,]+E\+\d+",
    re.I,
)


def read_gene_list(path: Path, gene_ids: Collection[str], *, of: str = "reference") -> list[str]:
    """The genes that the file selects, in its order, and spelled as in `gene_ids`.

    Each row names one gene, in any letter case. All are selected, unless a column marks some.
    `of` is what messages call the data.
    """
    if path.stat().st_size > MOST_BYTES:
        raise BenchError(f"{path} is too large: a gene list may have {MOST_BYTES / 1e6:g} MB.")
    known = _spellings(gene_ids)
    rows = _rows(path, known, f"the {of}'s gene ids (such as {next(iter(gene_ids))!r})")
    columns = list(zip_longest(*(row.fields for row in rows), fillvalue=""))
    at = max(range(len(columns)), key=lambda at: len(_genes_in(columns[at], known)))
    header, rows = _split_header(rows, at, known)

    genes = _genes(path, rows, at, known, of)
    columns = list(zip_longest(*(row.fields for row in rows), fillvalue=""))
    for column in columns:
        others = [
            field for field, gene in zip(column, genes, strict=True) if _find(field, known) != gene
        ]
        if 2 * len(_genes_in(others, known)) > len(_genes_in(column, known)):
            raise BenchError(f"{path} has several genes in a row. Give it one on each.")
    selected = _selected(path, header, rows, columns)
    if not any(selected):
        raise BenchError(f"{path} marks no gene as selected.")
    return [gene for gene, chosen in zip(genes, selected, strict=True) if chosen]


def _spellings(gene_ids: Collection[str]) -> dict[str, str]:
    """Each id by itself, and by its lower case unless two ids share that."""
    by_folded = defaultdict(list)
    for gene in gene_ids:
        by_folded[gene.casefold()].append(gene)
    folded = {name: genes[0] for name, genes in by_folded.items() if len(genes) == 1}
    return folded | {gene: gene for gene in gene_ids}


def _find(name: str, known: dict[str, str]) -> str | None:
    return known.get(name) or known.get(name.casefold())


def _genes_in(fields: Collection[str], known: dict[str, str]) -> set[str]:
    """Genes called T or NA don't make a column of answers one of genes."""
    names = (field for field in fields if field.casefold() not in (*_ANSWERS, "na"))
    return {gene for name in names if (gene := _find(name, known))}


def _rows(path: Path, known: dict[str, str], wanted: str) -> list[TextRow]:
    if not is_parquet(path):
        with open_table(path, lambda field: bool(_genes_in([field], known)), wanted) as table:
            rows = [*table.above, table.landmark, *table.below]
        # One row that ends after its gene makes a table of tabs pass for a single column.
        return [TextRow(row.line, "\t".join(row.fields).split("\t")) for row in rows]
    with reading(path):
        text = as_text(read_parquet(path, []))
    rows = [
        TextRow(line, row) for line, row in enumerate([list(text), *text.to_numpy().tolist()], 1)
    ]
    if not any(_genes_in(row.fields, known) for row in rows):
        raise BenchError(f"{path} doesn't have {wanted}.")
    return rows


def _field(row: TextRow, at: int) -> str:
    return row.fields[at] if at < len(row.fields) else ""


def _split_header(
    rows: list[TextRow], at: int, known: dict[str, str]
) -> tuple[list[str], list[TextRow]]:
    """The headings, and the rows below. A misspelled first gene must not pass for a heading."""
    first = next(index for index, row in enumerate(rows) if _genes_in([_field(row, at)], known))
    for index in reversed(range(first)):
        name, header = _field(rows[index], at), [each.casefold() for each in rows[index].fields]
        if re.split("[ ;|]", name)[0] in known.values() or _MANGLED.fullmatch(name):
            continue
        if _HEADING.fullmatch(name) or _TITLE.match(name) or set(header) & set(_MARKS):
            # R's write.table leaves out the heading of the row names.
            short = len(header) == len(rows[first].fields) - 1 and not _HEADING.fullmatch(header[0])
            return [""] * short + header, rows[index + 1 :]
    return [], rows


def _genes(path: Path, rows: list[TextRow], at: int, known: dict[str, str], of: str) -> list[str]:
    lines: dict[str, int] = {}
    strangers = [row for row in rows if not _find(_field(row, at), known)]
    if strangers:
        raise BenchError(_why_unknown(path, strangers, at, of, is_first=strangers[0] is rows[0]))
    for row in rows:
        gene = _find(row.fields[at], known) or ""
        if (first := lines.setdefault(gene, row.line)) != row.line:
            raise BenchError(f"{path} has {gene!r} twice, on lines {first} and {row.line}.")
    return list(lines)


def _why_unknown(path: Path, rows: list[TextRow], at: int, of: str, *, is_first: bool) -> str:
    names = [f"{_field(row, at)[:40]!r} (line {row.line})" for row in rows]
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
    if any(_MANGLED.fullmatch(_field(row, at)) for row in rows):
        hint = "A spreadsheet seems to have turned names into dates or numbers: open it as text."
    else:
        hint = f"Use the gene ids of the {of}."
        hint += " A heading must be called 'gene'." * is_first
    return f"{path} has what is not a gene of the {of}: {listed}. {hint}"


def _selected(
    path: Path, header: list[str], rows: list[TextRow], columns: list[tuple[str, ...]]
) -> list[bool]:
    for mark in (mark for mark in _MARKS if mark in header):
        answers = [_field(row, header.index(mark)) for row in rows]
        for row, answer in zip(rows, answers, strict=True):
            if answer.casefold() not in _ANSWERS:
                raise BenchError(
                    f"Line {row.line} of {path} has {answer[:40]!r} under {mark!r}, which must be "
                    "true or false."
                )
        return [_ANSWERS[answer.casefold()] for answer in answers]
    for at, column in enumerate(columns):
        if {_ANSWERS.get(field.casefold() or "no") for field in column} == {True, False}:
            raise BenchError(
                f"Column {at + 1} of {path} may mark which genes are selected. If so, call it "
                "'selected'; if not, remove it."
            )
    return [True] * len(rows)
