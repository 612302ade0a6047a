import jsonschema
import pytest
import yaml

from bench.contributions.cards import ContributionCard, runnable_card
from bench.errors import BenchError

CARD = """\
id: mine
name: Mine
type: integration
command: [Rscript, embed.R, "{counts.mtx}", "{embedding.csv}", "{rate}"]
"""


def runnable(tmp_path, text):
    (tmp_path / "card.yaml").write_text(text)
    return runnable_card(tmp_path / "card.yaml")


def test_a_card_runs_in_its_folder_with_its_values_as_typed(tmp_path):
    card = runnable(tmp_path, CARD + "version: 1.10\ntime_limit: 60\nparameters: {rate: 1.0e-3}")
    assert (card.folder, card.revision, card.time_limit) == (tmp_path, "1.10", 60)
    assert (card.type, card.parameters, card.function) == ("integration", {"rate": "1.0e-3"}, None)


def test_a_method_that_saw_labels_runs_unranked(tmp_path):
    assert runnable(tmp_path, CARD + "saw: {labels: yes}").type == "sees-labels"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CARD + "folder: elsewhere", "Unknown field 'folder'"),
        (CARD + "time_limit: 0", "time_limit: .* greater than 0"),
        (CARD + "saw: {batches: false}", "has the type zero-shot"),
        (CARD + "parameters: {rate: [1, 2]}", "one word or number"),
        (CARD.replace("mine", "harmony"), "built-in method 'harmony'"),
        (CARD.replace("mine", "../mine"), "can't be an id"),
        (CARD.split("command")[0], "no command"),
        (CARD.split("command")[0] + "command: python embed.py", "list of arguments"),
        ("just words", "A card holds fields"),
        (CARD + "#" * 64_000, "Too large"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_bad_card_is_refused(tmp_path, text, message):
    with pytest.raises(BenchError, match=message):
        runnable(tmp_path, text)


def test_the_schema_takes_what_submit_writes(submitted):
    schema = ContributionCard.model_json_schema()
    card = yaml.safe_load(submitted.card.read_text())
    jsonschema.validate(card, schema)
    for change in ({"id": "../pca"}, {"rescored": True}, {"paper": "javascript:1"}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(card | change, schema)
