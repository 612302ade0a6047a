"""Whether a contribution's scores or genes are another row's."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from math import inf

from bench.contributions.problems import Finding, Weight
from bench.contributions.stored import Result
from bench.datasets.catalog import dataset_cards

# On the published boards, two methods that differ at all differ by more than this in some score.
_SAME_SCORE = 0.015
_FEWEST_METRICS = 5
# There, two selectors can agree on 99% of their genes. But none that is unsupervised agrees with
# `wilcoxon` on more than 63%, and neither list then holds more than 95% of the other.
_SAME_GENES = 0.995
_SUPERVISED_GENES, _HELD, _LIKE_SIZE = 0.75, 0.98, 0.35


def copies(own: list[Result], others: list[Result], vouched: Collection[str]) -> Iterator[Finding]:
    """Only a copy of one of the `vouched` methods is flagged: of the rest, either may be first."""
    # With one batch, methods that differ only in how they correct batches rightly coincide.
    own = [row for row in own if dataset_cards()[row.field.dataset].batches != 1] or own
    own, others = ([row for row in rows if not _keeps_most_genes(row)] for rows in (own, others))
    on_field = defaultdict(list)
    for other in others:
        on_field[other.field].append(other)
    pairs = [(row, other) for row in own for other in on_field[row.field]]

    if taken := [pair for pair in pairs if _takes_supervised_genes(*pair)]:
        yield Finding(
            f"Its genes were chosen with the cell types, by the look of them: they are largely "
            f"those of {_sources(taken)}. {_closest_genes(taken)}",
            Weight.SAW_LABELS if any(b.method in vouched for _, b in taken) else Weight.DOUBT,
        )
        return
    same_genes = [pair for pair in pairs if _agreement(*pair) >= _SAME_GENES]
    if same := same_genes or [pair for pair in pairs if _same_scores(*pair)]:
        sources = [other for _, other in same if other.method in vouched]
        weight = Weight.DOUBT
        if 2 * len({other.field for other in sources}) >= len(own):
            with_labels = all(other.saw_labels for other in sources)
            weight = Weight.SAW_LABELS if with_labels else Weight.FLAG
        what = "genes copy" if same_genes else f"scores copy, to within {_SAME_SCORE},"
        yield Finding(f"Its {what} those of {_sources(same)}.", weight)
    elif listed := [(row, other) for row, other in pairs if _agreement(row, other) > 0]:
        yield Finding(_closest_genes(listed), Weight.NOTE)


def _keeps_most_genes(row: Result) -> bool:
    """Any two such lists are alike."""
    return 2 * len(row.genes) > (dataset_cards()[row.field.dataset].genes or inf)


def _same_scores(row: Result, other: Result) -> bool:
    shared = row.values.keys() & other.values.keys()
    return len(shared) >= _FEWEST_METRICS and all(
        abs(row.values[metric] - other.values[metric]) <= _SAME_SCORE for metric in shared
    )


def _agreement(row: Result, other: Result) -> float:
    """The genes in both lists, as a share of their mean length."""
    return 2 * len(row.gene_set & other.gene_set) / (len(row.genes) + len(other.genes) or 1)


def _takes_supervised_genes(row: Result, other: Result) -> bool:
    """Also a large part of a supervised list, or all of one with some padding."""
    if row.saw_labels or not other.saw_labels or not (agreement := _agreement(row, other)):
        return False
    shorter, longer = sorted([len(row.genes), len(other.genes)])
    held = len(row.gene_set & other.gene_set) / shorter
    return agreement >= _SUPERVISED_GENES or (held >= _HELD and shorter >= _LIKE_SIZE * longer)


def _sources(pairs: list[tuple[Result, Result]]) -> str:
    fields: dict[str, dict[str, None]] = defaultdict(dict)
    for _, other in pairs:
        fields[other.method][other.field.dataset] = None
    return ", and of ".join(f"{method} on {', '.join(each)}" for method, each in fields.items())


def _closest_genes(pairs: list[tuple[Result, Result]]) -> str:
    row, other = max(pairs, key=lambda pair: _agreement(*pair))
    return (
        f"The most similar list is that of {other.method} on {row.field.dataset}, whose "
        f"{len(other.genes):,} genes include {len(row.gene_set & other.gene_set):,} of its "
        f"{len(row.genes):,}."
    )
