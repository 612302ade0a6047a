"""Building the site: for any results, and without harm to the folder that it is built in."""

import re
import subprocess
import sys
from html import unescape
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest

from bench.embedders.catalog import method_cards
from bench.errors import BenchError
from bench.report.build import build_site
from bench.report.contents import site_pages
from bench.report.page import SOURCE, slug
from bench.report.scatter import Point, pareto_front


def rendered(results):
    return {page.url: page.html() for page in site_pages(results)}


def test_every_link_is_relative_and_leads_somewhere(built):
    pages = list(built.rglob("index.html"))
    assert len(pages) > 25
    for page in pages:
        for attribute, address in re.findall(r' (href|src)="([^"]*)"', page.read_text()):
            parts = urlsplit(unescape(address))
            if parts.scheme:
                assert attribute == "href" and parts.scheme in ("http", "https"), (page, address)
            else:
                assert not parts.path.startswith("/"), (page, address)
                assert (page.parent / unquote(parts.path)).exists(), (page, address)


def test_every_written_page_is_in_the_manual(built):
    page = (built / "site" / "index.html").read_text()
    for written in (SOURCE / "docs").glob("*.md"):
        assert written.stem == "site" or f'href="../{written.stem}/" class="md-nav__link' in page


def test_the_tables_download_as_parquet(built, board):
    for name in ("scores", "ranks", "standings"):
        table = pd.read_parquet(built / "explorer" / f"{name}.parquet")
        assert table.to_csv(index=False) == getattr(board, name).to_csv(index=False)


@pytest.mark.parametrize(
    "jobs",
    [
        [("skin", "pca", None)],
        [("mine", "odd/../Id", None)],
        [("skin", "control-random", None)],
        [("skin", "pca", "failed")],
        [("skin", "human-only", "undefined"), ("skin", "peeks", None)],
        [("skin", "pca", None), ("cell-lines", "combat", None)],
        [("skin", "harmony", "failed"), ("skin", "combat", None), ("cell-lines", "pca", "failed")],
    ],
)
def test_sparse_results_render(tmp_path, made_up, jobs):
    for dataset, method, status in jobs:
        made_up.write(tmp_path, dataset, method, batches=1, gap=status and (status, "A reason."))
    pages = rendered(tmp_path)
    for dataset, method, _ in jobs:
        assert f"method/{slug(method)}/" in pages["explorer/"]
        assert {f"method/{slug(method)}/", f"tissue/{dataset}/"} <= pages.keys()
    assert not [url for url, html in pages.items() if re.search(r"\bnan\b|<NA>|NaT", html)]


def test_only_web_addresses_become_links(tmp_path, made_up, monkeypatch):
    changes = {"paper": "javascript:alert(1)", "code": 'https://example.org/"><b id="live">'}
    monkeypatch.setitem(method_cards(), "pca", method_cards()["pca"].model_copy(update=changes))
    made_up.write(tmp_path, "skin", "pca")
    page = rendered(tmp_path)["method/pca/"]
    assert "<dd>javascript:alert(1)</dd>" in page
    assert 'href="https://example.org/&#34;&gt;&lt;b' in page


def test_a_rebuild_removes_its_own_old_pages_and_nothing_else(tmp_path, made_up):
    made_up.write(tmp_path / "results", "skin", "pca")
    out = tmp_path / "site"
    build_site(tmp_path / "results", out)
    (out / "tissue" / "skin" / "notes.txt").write_text("mine")
    (tmp_path / "empty").mkdir()
    build_site(tmp_path / "empty", out)
    assert not (out / "method" / "pca").exists()
    assert [path.name for path in (out / "tissue" / "skin").iterdir()] == ["notes.txt"]
    assert "no results yet" in (out / "explorer" / "index.html").read_text()


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BenchError, match="new or empty folder"):
        build_site(tmp_path, tmp_path)
    with pytest.raises(BenchError, match="is a file"):
        build_site(tmp_path, tmp_path / "index.html")
    with pytest.raises(BenchError, match="no results folder"):
        build_site(tmp_path / "typo", tmp_path / "site")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_damaged_table_is_named_and_no_site_is_written(tmp_path, made_up):
    made_up.write(tmp_path / "results", "skin", "pca")
    (tmp_path / "results" / "embedding" / "skin" / "scores.parquet").write_text("cut off")
    with pytest.raises(BenchError, match=r"scores\.parquet is damaged"):
        build_site(tmp_path / "results", tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_the_build_imports_no_scientific_stack(tmp_path, made_up):
    made_up.write(tmp_path / "results", "skin", "pca")
    script = (
        "import sys, pathlib; from bench.report.build import build_site;"
        "build_site(pathlib.Path('results'), pathlib.Path('site'));"
        "assert not {'scanpy', 'numba', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_ids_get_safe_and_distinct_folders():
    ids = ["pca", "PCA", "p.c.a", "p c a", "../pca", "", "é", "x" * 300, "x" * 301]
    slugs = list(map(slug, ids))
    assert slugs[0] == "pca"
    assert len(set(slugs)) == len(ids)
    assert all(re.fullmatch(r"[a-z0-9_-]{1,70}", each) for each in slugs)


def test_the_pareto_front_by_hand():
    places = {"a": (1, 5), "b": (2, 3), "twin": (2, 3), "slower": (3, 3), "worse": (2, 4)}
    points = [Point(name, "", x, y, True) for name, (x, y) in (places | {"c": (9, 1)}).items()]
    points.append(Point("partial", "", 0, 0, False))
    assert [point.name for point in pareto_front(points)] == ["a", "b", "twin", "c"]
