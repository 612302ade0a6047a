import subprocess
import sys

from bench.embedders.catalog import bridged_cards, method_cards, runnable_cards
from tests.embedders.pretrained import tiny


def test_the_models_that_we_have_not_run_are_left_out_by_default_and_cite_their_source():
    untried = {each: card for each, card in runnable_cards().items() if not card.runs_by_default}
    assert untried.keys() == set(tiny.WRITERS) | bridged_cards().keys()
    for card in untried.values():
        assert card.paper.startswith("https://") and card.code.startswith("https://")


def test_cards_with_weights_state_their_pretraining_and_pin_a_commit():
    for card in method_cards().values():
        if card.weights:
            assert card.pretraining
            assert len(card.weights.hub_revision or "") == 40 * (
                "huggingface" in card.weights.source
            )


def test_the_list_needs_no_heavy_import():
    script = "import sys, bench.embedders.catalog as c; c.runnable_cards(); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "scanpy", "torch"} & set(imported)
