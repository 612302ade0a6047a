"""`bench.compare`: runs what has to be run, scores everything, and tests the leads."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from anndata import AnnData
from joblib import cpu_count

from bench.datasets.cells import missing_remarks, named_columns
from bench.datasets.files.load import from_memory
from bench.datasets.files.obsm import passed_over
from bench.embedders.catalog import UNRANKED_TYPES
from bench.terminal.escapes import plain
from bench.tracks.embedding.audit import label_warnings
from bench.tracks.embedding.cells import choose_embeddings, groups
from bench.tracks.embedding.comparison.entries import Entries, Methods, choose_entries
from bench.tracks.embedding.comparison.result import Comparison
from bench.tracks.embedding.comparison.verdict import (
    REPEATS,
    Verdict,
    check_repeats,
)
from bench.tracks.embedding.comparison.work import Work
from bench.tracks.embedding.progress import progress_of
from bench.tracks.embedding.ranking import WEIGHTING
from bench.tracks.embedding.scoring import by_method, seed_list


def compare(
    adata: AnnData,
    methods: Methods | None = None,
    *,
    label: str,
    batch: str | Sequence[str] | None = None,
    weights: Mapping[str, float] | None = None,
    saw_labels: str | Iterable[str] = (),
    repeats: int = REPEATS,
    controls: bool = True,
    layer: str | None = None,
    seeds: int | Sequence[int] = 1,
    exact: bool = False,
    dataset: str | None = None,
    threads: int | None = None,
) -> Comparison:
    """Say which embedding of your cells is best, and whether its lead is real.

    All are scored and ranked as by `score` and `rank`. They are then scored again on the same
    random halves of the cells, and a lead counts only if it stands out from the halves' spread.
    That covers other cells of these samples: not other donors, or another training run.

    Parameters
    ----------
    adata
        It is not changed. Cells with no label or no batch are embedded, but not scored.
    methods
        A list, or a dict that names them. Each is a key of `adata.obsm`; or else a method's id;
        an id with parameters, such as `("harmony", {"theta": 6})`; a function from an AnnData of
        counts and `obs["batch"]` to an array; or an array. A method that raises fails alone. By
        default, the embeddings in `obsm`.
    label, batch
        Columns of `adata.obs`. Given several for `batch`, each combination is a batch.
    weights
        By family of metrics. Those not named keep theirs: `clustering` 0.325, `local` 0.325,
        `separation` 0.1 and `batch` 0.25. Only the ratios matter.
    saw_labels
        The names of embeddings that were made with the labels. They are shown, and not ranked.
        So is a method that is known to use them, such as `"scanvi"`.
    repeats
        The number of halves: 5 or more, or 0 to test no lead.
    controls
        Whether to score the two controls.
    layer
        Where the counts are, for methods that are run. By default, the layer `counts`, X or raw.
    seeds, exact, dataset, threads
        As for `score`.

    Returns
    -------
    Comparison
        `print` it for the verdict. `standings` has a row for each method, best first: `method,
        position, aggregate_rank, low, high, tied_with_best, share_won`, each family's rank, and a
        `status`. `best` names those tied for best, `sentence` is the verdict, and `notes` is what
        else to know. `scores` and `controls` are tables like that of `score`, and `label_scores`
        has the scores of each cell type. `embeddings` holds the arrays by name, with rows in
        `adata`'s order. `figure()` draws it all, and `save(path)` writes that as PNG, PDF or SVG.

    Examples
    --------
    >>> noise = np.random.default_rng(0).normal(size=(200, 5))
    >>> obsm = {"X_clear": noise + np.repeat([[0], [9]], 100, axis=0), "X_noise": noise}
    >>> adata = AnnData(obs={"type": ["B"] * 100 + ["T"] * 100}, obsm=obsm)
    >>> result = compare(adata, ["X_noise", "X_clear"], label="type")
    >>> result.best, result.standings["tied_with_best"].tolist()
    (['X_clear'], [True, False])
    """
    weighting = WEIGHTING.reweighted(weights or {})
    check_repeats(repeats)
    remarks = missing_remarks(adata.obs, named_columns(label, batch))
    if methods is None:
        methods, others = choose_embeddings(adata, None)
        remarks += passed_over(others)
    entries = choose_entries(adata, methods, saw_labels)
    labels, batches = groups(adata, label, batch)
    if entries.to_run:
        counts = from_memory(adata, label=label, batch=batch, layer=layer)
        # No method can embed a cell with no counts, so it is scored for none.
        labels = labels.where(np.isin(np.arange(adata.n_obs), counts.uns["file_rows"]), "")
        remarks += [remark for remark in counts.uns["remarks"] if remark not in remarks]
        if empty := adata.n_obs - counts.n_obs:
            remarks.append(f"Cells with no counts ({empty:,}) are taken as having no label.")

    rivals = [name for name in entries.sources if entries.method_type(name) not in UNRANKED_TYPES]
    rivals = rivals if repeats and len(rivals) > 1 else []
    pieces = len(entries.to_run) + len(entries.sources) + len(rivals) + 2 * controls
    with progress_of(pieces) as progress:
        work = Work(labels, batches, seed_list(seeds), exact, threads or cpu_count(), progress)
        work.take(entries.ready)
        for name, card in entries.to_run.items():
            work.run(name, card, counts)
        for name in work.cells:
            work.score(name, work.cells[name])
        halves = work.repeat([name for name in rivals if name in work.cells], repeats)
        table = partial(work.table, adata=adata, dataset=dataset)
        scores = table(entries.sources)
        types = scores["method"].map(entries.method_type)
        verdict = Verdict(scores.assign(method_type=types), halves, weighting)
        order = verdict.roles.index

        names = work.score_controls(order) if controls else {}
        for_scale = table(names) if names else scores[:0]
        progress.show("All embeddings", "Checking whether they saw the labels")
        unvouched = _unvouched(entries, work)
        suspects = label_warnings(adata, unvouched, label=label, batch=batch, threads=work.threads)

    for warning in suspects.values():
        warnings.warn(plain(warning), stacklevel=2)
    shown = pd.concat([verdict.scores, for_scale.assign(method_type="control")], ignore_index=True)
    return Comparison(
        verdict=Verdict(shown, halves, weighting, names, list(suspects)),
        # With their types, `rank` and `plot` leave the same methods unranked.
        scores=verdict.scores if types.isin(UNRANKED_TYPES).any() else scores,
        label_scores=by_method({name: work.tables[name]["labels"] for name in entries.sources}),
        controls=for_scale,
        embeddings={n: work.embeddings[n] for n in entries.sources if n in work.embeddings},
        warnings=suspects,
        remarks=remarks,
    )


def _unvouched(entries: Entries, work: Work) -> dict[str, np.ndarray]:
    """The ranked embeddings that no built-in method made: we can't know what they have seen."""
    built_in = {name for name, card in entries.to_run.items() if not card.is_own}
    return {
        name: values
        for name, values in work.embeddings.items()
        if name not in built_in and entries.method_type(name) not in UNRANKED_TYPES
    }
