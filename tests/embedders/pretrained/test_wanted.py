import subprocess
import sys

from bench.embedders.catalog import method_cards
from bench.embedders.wanted import wanted_cards
from tests.embedders.pretrained import tiny


def test_every_model_that_we_have_not_run_is_wanted():
    wanted = wanted_cards()
    assert {each for each, card in wanted.items() if card.has_loader} == set(tiny.WRITERS)
    assert wanted.keys() & method_cards().keys() == set(tiny.WRITERS)
    assert {"uce", "scfoundation", "scgpt-finetuned"} <= wanted.keys()
    for card in wanted.values():
        assert card.paper.startswith("https://") and card.code.startswith("https://")


def test_cards_with_weights_state_their_pretraining_and_pin_a_commit():
    for card in method_cards().values():
        if card.weights:
            assert card.pretraining
            assert len(card.weights.hub_revision or "") == 40 * (
                "huggingface" in card.weights.source
            )


def test_the_list_needs_no_heavy_import():
    script = "import sys, bench.embedders.wanted as w; w.wanted_cards(); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "scanpy", "torch"} & set(imported)
