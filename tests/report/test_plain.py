"""The board that a track gets until it has its own, tried on made-up embedding results."""

import re

import pytest

from bench.report import plain
from bench.results.load import load_results
from bench.tracks.embedding.board import boards

FAILED, UNDEFINED = ("failed", "Out of memory."), ("undefined", "Not for mice.")


@pytest.fixture
def awkward(tmp_path, made_up):
    for dataset in ("skin", "cell-lines", "pancreas-mouse", "mine"):
        for method in ("pca", "harmony", "flaky", "human-only"):
            gap = {"flaky": FAILED, "human-only": UNDEFINED}.get(method)
            batches = 1 if dataset == "cell-lines" else 2
            made_up.write(tmp_path, dataset, method, batches=batches, gap=dataset == "skin" and gap)
    return tmp_path


def test_it_ranks_as_the_embedding_track_does(awkward):
    results = load_results(awkward, "embedding")
    for ours, theirs in zip(plain.plain_boards(results), boards(results.tables), strict=True):
        expected = theirs.standings.set_index("method")
        assert ours.standings["mean"].to_dict() == expected["mean_aggregate_rank"].to_dict()
        assert ours.standings["position"].to_dict() == expected["position"].to_dict()


@pytest.mark.parametrize("gap", [FAILED, UNDEFINED])
def test_results_with_no_value_are_shown(tmp_path, made_up, gap):
    made_up.write(tmp_path, "skin", "pca", gap=gap)
    results = load_results(tmp_path, "embedding")
    assert plain.show_boards(results)[0].empty
    [page] = plain.site(results).pages
    assert gap[1] in page.html() and not re.search(r"\bnan\b|<NA>", page.html())
