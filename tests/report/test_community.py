"""A contribution's way onto the site: the manual's own example, from export to the badges."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from bench.datasets.catalog import dataset_card
from bench.embedders.catalog import bridged_cards
from bench.report.contents import site_pages
from bench.report.page import SOURCE

BIN = Path(sys.executable).parent
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (SOURCE / "docs/contributing.md").read_text(), re.S)
SHUFFLE = """
path = "embeddings/pancreas-mouse.csv"
pd.read_csv(path, index_col=0).sample(frac=1, random_state=0).to_csv(path)
"""
CARD = "contributions/root-svd/method.yaml"
SCORES = "contributions/root-svd/scores.csv"


def run(folder, command, status=0):
    program, *arguments = shlex.split(command)
    done = subprocess.run([BIN / program, *arguments], cwd=folder, capture_output=True, text=True)
    output = done.stdout + done.stderr
    assert done.returncode == status and "Traceback" not in output, output
    return output


@pytest.fixture(scope="module")
def example(tmp_path_factory, made_up):
    """A checkout in which the example was followed, and what its commands printed."""
    folder = tmp_path_factory.mktemp("author")
    fingerprint = dataset_card("pancreas-mouse").fingerprint
    for method in ("pca", "harmony"):
        made_up.write(folder / "results", "pancreas-mouse", method, fingerprint=fingerprint)
    printed = ""
    for language, code in BLOCKS:
        if language == "python":
            subprocess.run([sys.executable, "-c", code + SHUFFLE], cwd=folder, check=True)
        else:
            printed += "".join(run(folder, line) for line in code.splitlines())
    return folder, printed


@pytest.fixture
def checkout(example, tmp_path):
    return shutil.copytree(example[0], tmp_path / "checkout")


def edit_card(checkout, **fields):
    card = yaml.safe_load((checkout / CARD).read_text())
    (checkout / CARD).write_text(yaml.safe_dump(card | fields))


def rendered(checkout):
    pages = site_pages(checkout / "results", checkout / "contributions")
    return {page.url: page.html() for page in pages}


def test_the_example_is_ranked_and_passes_the_check(example):
    assert re.search(r"– +root-svd +zero-shot, community .* would be no\. \d", example[1])
    assert "Contributions: 1. Errors: 0." in example[1]


def test_badges_from_submission_to_a_later_edit(checkout, made_up, web_root, server, visit):
    def publish(stage):
        run(checkout, f"bench site --out {web_root / stage}")
        page = visit("explorer/", site=f"{server}{stage}/")
        row = page.locator('tr[data-method="root-svd"]')
        scores = pd.read_parquet(web_root / stage / "explorer/scores.parquet")
        asw = scores.query("method == 'root-svd' and metric == 'ASW'")["value"].mean()
        return page, row.locator(".badge").all_inner_texts(), asw

    edit_card(checkout, name="<b id=live>Root</b> SVD", summary=made_up.markup, licence="<i>")
    scores = pd.read_csv(checkout / SCORES)
    true = scores.query("metric == 'ASW'")["value"].mean()
    scores["value"] += 0.004 * (scores["metric"] == "ASW")
    scores.to_csv(checkout / SCORES, index=False)
    page, badges, asw = publish("submitted")
    assert badges == ["community"] and asw == pytest.approx(true + 0.004)

    run(checkout, "bench verify root-svd --embeddings embeddings")
    page, badges, asw = publish("verified")
    assert badges == ["community", "rescored"] and asw == pytest.approx(true)
    jobs = pd.read_parquet(web_root / "verified/explorer/jobs.parquet").set_index("method")
    assert jobs["badges"].to_dict() == {"harmony": "", "pca": "", "root-svd": "community rescored"}
    assert page.get_by_text("proves the arithmetic, not that the labels went unused").is_visible()
    page.get_by_role("link", name="Root</b> SVD").click()
    page.wait_for_url("**/method/root-svd/")
    assert page.locator("h1 .badge").all_inner_texts() == badges
    assert page.locator(".lede").inner_text() == made_up.markup
    assert not page.locator("#live").count()

    scores.assign(note="Edited.").to_csv(checkout / SCORES, index=False)
    assert publish("edited")[1] == ["community"]


def test_typed_scores_win_nothing(checkout):
    scores = pd.read_csv(checkout / SCORES)
    scores.assign(value=1.0).to_csv(checkout / SCORES, index=False)
    pages = rendered(checkout)
    assert "Root SVD" not in pages["tissue/"]
    assert "Root SVD" not in re.search(r"<p data-answer.*", pages[""])[0]
    assert not [url for url, html in pages.items() if re.search(r"\bnan\b|<NA>|NaT", html)]


def test_one_that_saw_labels_has_a_page_and_no_rank(checkout):
    edit_card(checkout, saw={"labels": True})
    assert "It has no rank" in rendered(checkout)["method/root-svd/"]


def test_the_maintainers_run_keeps_the_card_and_drops_the_badge(checkout, made_up):
    fingerprint = dataset_card("pancreas-mouse").fingerprint
    edit_card(checkout, id="flaky", command=["run", "{counts.mtx}", "{embedding.csv}"], version="7")
    (checkout / SCORES).write_text((checkout / SCORES).read_text().replace("root-svd", "flaky"))
    (checkout / CARD).parent.rename(checkout / "contributions/flaky")
    made_up.write(checkout / "results", "pancreas-mouse", "flaky", fingerprint=fingerprint)
    page = rendered(checkout)["method/flaky/"]
    assert "badge-community" not in page and "<dt>Version</dt><dd>7</dd>" in page
    assert "--method contributions/flaky/method.yaml" in page


def test_neither_build_publishes_a_stale_row(checkout):
    edit_card(checkout, protocol=0)
    for name in ("mkdocs.yml", "docs", "site"):
        (checkout / name).symlink_to(SOURCE / name)
    for command in ("bench site --out _site", "mkdocs build"):
        assert re.search(r"method.yaml:\d+: error: Stale protocol", run(checkout, command, 1))
        assert not list(checkout.glob("_site/**/index.html"))


def test_the_wanted_page_lists_what_has_no_results(built):
    listed = re.findall(r'data-wanted="(.*?)"', (built / "wanted/index.html").read_text())
    assert bridged_cards().keys() | {"scanorama"} <= set(listed)
    assert len(listed) == len(set(listed)) and "pca" not in listed


def test_the_schema_is_published(built):
    schema = json.loads((built / "method.schema.json").read_text())
    assert schema["required"] == ["id", "name", "type"]
