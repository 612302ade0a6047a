"""The tutorial, run as a notebook would run it."""

import re
from pathlib import Path

import matplotlib
from matplotlib import pyplot

DOCS = Path(__file__).parents[1] / "docs"


def words(text):
    """In any order and without the figures, which other versions of the libraries move a little."""
    return sorted(re.findall(r"[A-Za-z]+", text))


def test_the_tutorial_runs_and_gives_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    page, names = (DOCS / "tutorial.md").read_text(encoding="utf-8"), {}
    cells = re.findall(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", page, re.S)
    assert len(cells) >= 5
    for code, shown in cells:
        exec(code, names)
        printed = capsys.readouterr().out
        assert words(printed.split("\n")[0].split(".")[0]) == words(
            shown.split("\n")[0].split(".")[0]
        ), printed
        assert len(printed.splitlines()) == len(shown.splitlines()), printed
    pyplot.close("all")

    adata, result = names["adata"], names["result"]
    assert result.standings["status"].tolist() == ["ranked"] * 6 and not result.warnings
    assert "Harmony" in result.best[0] and "PCA" not in result.best
    assert adata.obsm["X_umap"].shape == (adata.n_obs, 2)
    pictures = re.findall(r"\]\(images/(.*?)\)", page)
    assert sorted(pictures) == sorted(path.name for path in tmp_path.glob("*.*g"))
    assert all((DOCS / "images" / name).exists() for name in pictures)
