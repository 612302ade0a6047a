"""From score tables to standings, the sentence and the figure."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import bench
from bench.errors import BenchError
from bench.tracks.embedding.comparison.figure import draw, save
from bench.tracks.embedding.comparison.tables import verdict_text
from bench.tracks.embedding.comparison.verdict import SAMPLE, Verdict
from bench.tracks.embedding.ranking import SCORED, WEIGHTING

MIXED = {"kBET": 0.41, "BRAS": 0.1, "CiLISI": 0.2, "ARI": 0.03, "GC": 0.01}


def verdict_of(gains, *, noise=0.002, seed=0, types=None, **options):
    """Every score is 0.5, plus the method's gain on that metric. The repeats add noise."""
    random = np.random.default_rng(seed)
    rows = [
        (method, metric, 0.5 + own.get(metric, 0), (types or {}).get(method))
        for method, own in gains.items()
        for metric in SCORED
    ]
    scores = pd.DataFrame(rows, columns=["method", "metric", "value", "method_type"])
    repeats = pd.concat(scores.assign(repeat=repeat, share=0.5) for repeat in range(20))
    repeats["value"] += random.normal(0, noise, len(repeats))
    return Verdict(scores.assign(status="ok", note=""), repeats, **options)


def everywhere(gain):
    return dict.fromkeys(SCORED, gain)


def test_the_sentence_names_the_tie_the_gain_and_its_cost():
    own = {"kBET": 0.41, "BRAS": 0.1, "CiLISI": 0.2, "NMI": -0.02}
    heavy = WEIGHTING.reweighted({"batch": 0.5})
    verdict = verdict_of({"PCA": {}, "Harmony": own, "scVI": own}, weighting=heavy)
    assert verdict.sentence == (
        "Harmony and scVI are tied for best. Both beat PCA, by mixing batches (kBET +0.41) at a "
        "small cost in biology (NMI −0.02)."
    )
    assert "20 random halves" in verdict.covers and "not other donors" in verdict.covers


def test_noisy_clustering_does_not_hide_an_undoubted_win_on_batch_mixing():
    verdict = verdict_of({"a": {"kBET": 0.4, "BRAS": 0.1, "CiLISI": 0.2}, "b": {}})
    repeats = verdict.repeats.reset_index(drop=True)
    # A lucky clustering lifts all five of its metrics: on real data, by 0.02 or 0.03.
    luck = np.outer(np.repeat([1, -1], 10), [0.05, 0]).repeat(len(SCORED))
    repeats["value"] += luck * repeats["metric"].isin(SCORED[:5])
    assert Verdict(verdict.scores, repeats).best == ["a"]


def test_a_tie_between_the_better_rank_and_the_better_mean_score_is_explained():
    verdict = verdict_of({"PCA": everywhere(0.02), "Harmony": {"kBET": 0.41, "CiLISI": 0.2}})
    assert verdict.sentence == (
        "PCA and Harmony are tied for best. PCA ranks first, but Harmony has the higher mean "
        "score, by mixing batches (kBET +0.39) at a small cost in biology (ARI −0.02)."
    )


def test_one_winner_gets_a_reason_against_the_next_best():
    verdict = verdict_of({"c": everywhere(-0.2), "b": {}, "a": MIXED}, names={"a": "Mine"})
    assert verdict.sentence == (
        "Mine is best. It beats b, by mixing batches (kBET +0.41) and keeping cell types apart "
        "(ARI +0.03). It also beats c."
    )


def test_a_hair_on_every_metric_is_a_tie_and_the_intervals_say_so_too():
    verdict = verdict_of({"a": everywhere(0.0001), "b": {}})
    first, second = verdict.standings.itertuples()
    assert (first.aggregate_rank, second.aggregate_rank, verdict.best) == (1, 2, ["a", "b"])
    assert first.high >= second.low


@pytest.mark.parametrize("seed", range(12))
def test_order_positions_intervals_ties_and_words_agree(seed):
    random = np.random.default_rng(seed)
    names = [f"m{number}" for number in range(random.integers(2, 6))]

    def drawn():
        return {
            n: dict(zip(SCORED, random.normal(-0.01 * i, 0.02, 12), strict=True))
            for i, n in enumerate(names)
        }

    verdict = verdict_of(drawn(), noise=0.005, seed=seed)
    if seed % 2:  # The whole data disagrees with its halves.
        verdict = Verdict(verdict_of(drawn()).scores, verdict.repeats)
    table = verdict.standings
    ranks = bench.rank(verdict.scores.assign(dataset="mine")).set_index("method")["aggregate_rank"]
    assert table["aggregate_rank"].tolist() == ranks[table["method"]].tolist() == sorted(ranks)
    assert table["position"].tolist() == table["aggregate_rank"].rank(method="min").tolist()
    assert table["aggregate_rank"].between(table["low"], table["high"]).all()
    tied = table[: len(verdict.best)]
    assert tied["method"].tolist() == verdict.best and tied["low"].max() <= tied["high"].min()
    opening = verdict.sentence.split(" best.")[0]
    assert [name for name in table["method"] if name in opening] == verdict.best
    assert all(name in verdict.sentence for name in names)
    assert table["share_won"].sum() == pytest.approx(1)


def test_controls_and_those_that_saw_the_labels_are_shown_and_not_ranked():
    gains = {"floor": everywhere(-0.4), "seen": everywhere(0.4), "a": MIXED, "b": {}}
    verdict = verdict_of(gains, types={"floor": "control", "seen": "sees-labels"})
    table = verdict.standings.set_index("method")
    assert table["status"].to_dict() == {"a": "ranked", "b": "ranked", "seen": "saw the labels"}
    assert table["position"].isna().tolist() == [False, False, True]
    assert verdict.best == ["a"] and list(verdict.values.index) == ["a", "b", "seen", "floor"]


def test_no_lead_is_called_unless_every_ranked_method_has_its_repeats():
    whole = verdict_of({"a": MIXED, "b": {}})
    for repeats in (whole.repeats[:0], whole.repeats.query("method == 'a' or repeat < 4")):
        verdict = Verdict(whole.scores, repeats)
        assert not verdict.tested and not verdict.covers and "may be chance" in verdict.sentence
        assert verdict.standings["tied_with_best"].isna().tolist() == [False, True]
        assert "beaten" not in verdict_text(verdict, [])


def test_repeats_on_other_cells_are_not_compared_as_if_paired():
    whole = verdict_of({"a": MIXED, "b": {}})
    samples = whole.repeats.query("metric == 'ARI'").assign(metric=SAMPLE, value=1.0)
    assert Verdict(whole.scores, pd.concat([whole.repeats, samples])).best == ["a"]
    samples["value"] += samples["method"] == "b"
    verdict = Verdict(whole.scores, pd.concat([whole.repeats, samples]))
    assert not verdict.tested and "not all drawn in the same way" in verdict.sentence


def test_it_says_which_metrics_the_halves_were_too_small_for():
    whole = verdict_of({"a": MIXED, "b": {}})
    verdict = Verdict(whole.scores, whole.repeats.query("metric != 'kBET'").assign(share=0.025))
    assert "each with 2.5%" in verdict.covers and "too few cells for kBET" in verdict.covers
    assert "kBET" not in verdict.sentence


def test_each_note_is_said_once_with_whom_it_is_about():
    whole = verdict_of({"a": {}, "b": {}})
    scores = whole.scores.assign(note="Two cells left out").set_index(["method", "metric"])
    scores.loc[("a", "kBET"), "note"] = "An estimate; Two cells left out"
    notes = Verdict(scores.reset_index(), whole.repeats).notes
    assert notes[0].endswith(": Two cells left out") and notes[1:] == ["kBET of a: An estimate"]


def test_the_figure_is_saved_in_three_formats_and_names_stay_text(tmp_path):
    name = r"$\alpha$ & <b> for $5"
    verdict = verdict_of({name: MIXED, "b": {}})
    for ending, start in {"png": b"\x89PNG", "PDF": b"%PDF", "svg": b"<?xml"}.items():
        save(verdict, tmp_path / f"figure.{ending}")
        assert (tmp_path / f"figure.{ending}").read_bytes().startswith(start)
    texts = set(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())
    assert {name, "kBET", "0.910", "Batches mix", "best"} <= texts
    with pytest.raises(BenchError, match=r"\.png, \.pdf or \.svg"):
        save(verdict, tmp_path / "figure.docx")


@pytest.mark.parametrize("count", [1, 2, 20])
def test_no_text_in_the_figure_overlaps_another_or_its_edge(count):
    names = [
        f"{'A very long name for a method, ' * (number % 3)}{number}" for number in range(count)
    ]
    figure = draw(verdict_of({name: everywhere(-0.001 * i) for i, name in enumerate(names)}))
    boxes = [text.get_window_extent() for text in figure.axes[0].texts if text.get_text()]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert max(box.x1 for box in boxes) <= figure.bbox.x1 + 1


def test_a_verdict_and_its_figure_need_no_scientific_stack_and_no_pyplot():
    code = (
        "import sys, bench.tracks.embedding.comparison.figure\n"
        "assert not {'numba', 'scanpy', 'torch', 'anndata', 'matplotlib.pyplot'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
