"""The whole site, for any results folder."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from mkdocs.commands.build import build
from mkdocs.config import load_config

from bench.errors import BenchError
from bench.report.contents import site_pages
from bench.report.page import SOURCE
from bench.report.plugin import CellboardPlugin
from bench.results.folders import hide_from_git
from bench.results.grouping import without_cards

# Lists the files that a build wrote, which are all that the next build may delete.
MANIFEST = ".cellboard-site"


def build_site(results: Path, out: Path, contributions: Path | None = None) -> None:
    """Write the site of `results` to `out`: a new or empty folder, or an earlier build."""
    if not results.is_dir():
        raise BenchError(f"There is no results folder at {results}.")
    if out.exists() and not out.is_dir():
        raise BenchError(f"{out} is a file. Choose a folder for the site.")
    if out.exists() and any(out.iterdir()) and not (out / MANIFEST).exists():
        raise BenchError(
            f"{out} holds files that are not a site built by this command. "
            "Choose a new or empty folder."
        )
    private = bool(without_cards(results))
    if private and any(out.resolve().is_relative_to(SOURCE / name) for name in ("docs", "site")):
        raise BenchError(f"{out} would be published with Cellboard's site. Choose another folder.")
    # MkDocs empties the folder that it is given, so it never gets the user's.
    with TemporaryDirectory() as scratch:
        config = load_config(str(SOURCE / "mkdocs.yml"), site_dir=scratch)
        cast(CellboardPlugin, config.plugins["cellboard"]).pages = site_pages(
            results, contributions
        )
        build(config)
        if private:
            hide_from_git(Path(scratch))
        _replace(Path(scratch), out)


def _replace(built: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    manifest = out / MANIFEST
    earlier = set(manifest.read_text().splitlines()) if manifest.exists() else set()
    for name in sorted(earlier & _entries(out), reverse=True):
        path = out / name
        if path.is_file():
            path.unlink()
        elif not any(path.iterdir()):
            path.rmdir()
    manifest.write_text("\n".join(sorted(_entries(built))))
    for name in sorted(_entries(built)):
        if (built / name).is_dir():
            (out / name).mkdir(exist_ok=True)
        else:
            shutil.copyfile(built / name, out / name)


def _entries(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}
