"""A user's own data is never published, and is never hard to find."""

import shutil

import pytest
from mkdocs.config import load_config
from mkdocs.exceptions import PluginError
from typer.testing import CliRunner

from bench.cli import app
from bench.errors import BenchError
from bench.report.build import build_site
from bench.report.contents import site_pages
from bench.report.page import SOURCE


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_published_build_refuses_data_with_no_card(tmp_path, made_up):
    def pages():
        plugins = {"cellboard": {"results": str(tmp_path / "results")}}
        return load_config(str(SOURCE / "mkdocs.yml"), plugins=plugins).plugins["cellboard"].pages

    made_up.write(tmp_path / "results", "skin", "pca")
    made_up.write(tmp_path / "results", "patients", "pca")
    with pytest.raises(PluginError, match=r"embedding/patients to .* my-results"):
        pages()
    shutil.rmtree(tmp_path / "results" / "embedding" / "patients")
    assert "tissue/skin/" in [page.url for page in pages()]


def test_rank_reads_the_users_folder_or_points_to_it(tmp_path, made_up):
    def printed(*options):
        return CliRunner().invoke(app, ["rank", *options], catch_exceptions=False).output

    made_up.write(tmp_path / "my-results", "patients", "pca")
    assert "Dataset: patients" in printed()
    made_up.write(tmp_path / "results", "skin", "pca")
    assert "Dataset: patients" not in printed() and "--results my-results" in printed()
    assert "my-results" not in printed("--results", "results")


def test_site_points_to_the_users_folder(tmp_path, made_up):
    made_up.write(tmp_path / "my-results", "patients", "pca")
    made_up.write(tmp_path / "results", "skin", "pca")
    done = CliRunner().invoke(app, ["site", "--out", "board"], catch_exceptions=False)
    assert "bench site --out board --results my-results" in done.output
    assert [path.name for path in tmp_path.glob("board/tissue/*/")] == ["skin"]
    assert not (tmp_path / "board" / ".gitignore").exists()


def test_the_site_of_a_users_data_is_kept_from_git_and_from_the_manual(built, results):
    assert (built / ".gitignore").read_text() == "*\n"
    with pytest.raises(BenchError, match="would be published"):
        build_site(results, SOURCE / "docs" / "mine")


def test_scores_whose_rerun_failed_are_flagged(tmp_path, made_up):
    made_up.write(tmp_path, "skin", "pca")
    made_up.write(tmp_path, "skin", "pca", gap=("failed", "<b>Out of memory."), job="later")
    ranked = CliRunner().invoke(app, ["rank", "--results", "."], catch_exceptions=False)
    assert "the latest run failed" in ranked.output
    for page in site_pages(tmp_path):
        if page.url in ("", "explorer/"):
            assert "The failure: &lt;b&gt;Out of memory." in page.html()
