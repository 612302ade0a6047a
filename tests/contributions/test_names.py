"""Any name is taken, unless it looks like another method's."""

import pytest

from bench.contributions.names import imitated, valid_name
from bench.embedders.catalog import method_cards

OTHERS = [(card.id, card.name) for card in method_cards().values()]
OTHERS += [("beta", "β-VAE"), ("atlas", "细胞图谱"), ("hindi", "कमल"), ("kana", "カス")]
ACCEPTED = ["α-VAE", "scγNet", "Müller’s net", "单细胞模型", "Клетка", "Søren™", "कमला", "ガス"]  # noqa: RUF001


@pytest.mark.parametrize("name", [*ACCEPTED, "Harmony 改", "세포", "نموذج", "Net\xa02", "Net 🧬"])
def test_names_in_any_script_are_taken(name):
    assert valid_name(name) == name
    assert imitated(name, OTHERS) is None


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("Harm\N{CYRILLIC SMALL LETTER O}ny", "harmony"),
        ("\N{GREEK CAPITAL LETTER ETA}armony", "harmony"),
        ("Har\N{ZERO WIDTH SPACE}møny\N{HANGUL FILLER}", "harmony"),
        ("\u0420\u0421\u0410", "pca"),
        ("\N{FULLWIDTH LATIN CAPITAL LETTER P}\N{LATIN LETTER SMALL CAPITAL C}A", "pca"),
        ("s\N{GREEK LUNATE SIGMA SYMBOL}V\N{LATIN SMALL LETTER DOTLESS I}", "scvi"),
        ("β VAE", "beta"),
        ("细胞 图谱", "atlas"),
    ],
)
def test_a_look_alike_is_found(name, model):
    assert imitated(name, OTHERS) == model


@pytest.mark.parametrize("name", ["\N{RIGHT-TO-LEFT OVERRIDE}ynomraH", "Net\x1b[2J", "a\nb"])
def test_control_characters_are_refused(name):
    with pytest.raises(ValueError, match="control character"):
        valid_name(name)


def test_submit_shows_a_refused_name_as_typed_and_names_no_unwritten_file(submitted, cli):
    name = "Harm\N{GREEK SMALL LETTER OMICRON}ny"
    options = f"--name {name} --type zero-shot --embeddings embeddings"
    for method in ("new", "mine"):
        printed = cli(f"submit {method} {options}", status=1)
        assert f"The name '{name}' looks like that of the method 'harmony'" in printed
        assert "method.yaml" not in printed
