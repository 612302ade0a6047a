"""Which results folder is published, and where a user's own results go instead."""

from pathlib import Path

PUBLISHED = Path("results")
PRIVATE = Path("my-results")


def is_published(folder: Path) -> bool:
    """Whether a folder is, or lies in, the results of a checkout, however its path is spelled."""
    real = folder.resolve()
    checkouts = filter(_is_checkout, {Path.cwd(), *folder.absolute().parents, *real.parents})
    published = [each / PUBLISHED for each in checkouts]
    # A file system may ignore case.
    spelled = Path(str(real).casefold())
    return any(spelled.is_relative_to(str(each.resolve()).casefold()) for each in published)


def folder_to_read(named: Path | None, track: str = "") -> Path:
    """The folder that was named, or else the published one, unless only the user's has results."""
    if named:
        return named
    only_private = (PRIVATE / track).is_dir() and not (PUBLISHED / track).is_dir()
    return PRIVATE if only_private else PUBLISHED


def pointer_to_private(shown: Path, command: str, track: str = "") -> str | None:
    """What to tell a user whose own results `command` passed over, because it read `shown`."""
    if shown != PUBLISHED or not any(PRIVATE.glob(f"{track or '*'}/*/jobs.parquet")):
        return None
    return f"Your own results are in {PRIVATE}. To see them, run: {command} --results {PRIVATE}"


def hide_from_git(folder: Path) -> None:
    """The folder then ignores itself, in whichever repository it lies."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (rules := folder / ".gitignore").exists():
        rules.write_text("*\n")


def _is_checkout(folder: Path) -> bool:
    config = folder / "mkdocs.yml"
    return config.is_file() and b"cellboard" in config.read_bytes()
