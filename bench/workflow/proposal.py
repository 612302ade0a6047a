"""Merges what the runners hand back into the published results, and describes the change."""

from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path
from types import SimpleNamespace

from bench.contributions.check import check
from bench.contributions.review import literal, rank_tables
from bench.contributions.rows import with_contributions
from bench.results.load import TrackResults, load_results
from bench.results.merge import Merged, Record, merge
from bench.results.schema import job_name
from bench.results.store import Store
from bench.terminal.output import console
from bench.track import tracks
from bench.workflow.handover import noted_pins, pin_scored

_LONGEST_TEXT = 60_000
"""GitHub takes 65,536 characters for a pull request."""


def propose(store: Store, shards: list[Path], contributions: Path) -> str:
    """The text of the pull request, in Markdown. `shards` are all that were planned."""
    returned = [folder for folder in shards if (folder / store.track).is_dir()]
    pins, before = noted_pins(returned), _board(store, contributions)
    merged = merge(returned, store.root).get(store.track, Merged())
    pinned = pin_scored(pins, store)
    lines = [
        *_account(merged, [folder.name for folder in shards if folder not in returned]),
        *_pins(pinned),
        *_failures(merged.added, store),
        "## Rank changes\n",
        *_rank_changes(before, _board(store, contributions)),
    ]
    text = "\n".join(lines)
    if len(text) > _LONGEST_TEXT:
        return text[:_LONGEST_TEXT].rpartition("\n")[0] + "\n\nThe rest is too long to show."
    return text


def _board(store: Store, contributions: Path) -> TrackResults:
    results = load_results(store.root, store.track)
    return with_contributions(results, check(contributions, store.root).sound.values())


def _account(merged: Merged, lost: list[str]) -> Iterator[str]:
    yield f"New jobs: {merged.tally}.\n"
    if lost:
        yield f"These shards returned nothing: {', '.join(lost)}.\n"
    yield (
        "A shard that failed or ran out of time leaves jobs undone, and its log says which. "
        "Once this is merged, running the workflow again does only those.\n"
    )


def _pins(datasets: list[str]) -> Iterator[str]:
    if datasets:
        yield (
            f"Read for the first time: {', '.join(f'`{name}`' for name in datasets)}. Their cards "
            "now pin their checksums, fingerprints and sizes. Check the sizes against the source, "
            "and correct any card or page that still calls them untried.\n"
        )


def _failures(added: list[Record], store: Store) -> Iterator[str]:
    failed = [SimpleNamespace(**record) for record in added if record["status"] == "failed"]
    notes = [*(f"{job_name(job)}: {job.note}" for job in failed), *store.stale_warnings()]
    if notes:
        yield "## Failed jobs\n\nThe cause may be a runner's time or memory, and not the method.\n"
        yield from (f"- {literal(' '.join(note.split()))}" for note in notes)
        yield ""


def _rank_changes(before: TrackResults, after: TrackResults) -> list[str]:
    """A track that takes no contributions has no words for them, so its boards are compared."""
    if tracks()[after.track].contribution:
        return list(rank_tables(before, after)) or ["None."]
    changes = list(unified_diff(_printed(before), _printed(after), "before", "after", lineterm=""))
    return ["```diff", *changes, "```"] if changes else ["None."]


def _printed(results: TrackResults) -> list[str]:
    with console.capture() as printed:
        tracks()[results.track].show_boards(results)
    return printed.get().splitlines()
