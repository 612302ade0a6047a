"""A contributor's embedding files: found, downloaded, and put in order for scoring."""

from collections import defaultdict
from pathlib import Path

import pandas as pd
import requests

from bench.contributions.cards import SubmittedEmbedding
from bench.contributions.scores import Score
from bench.datasets.catalog import dataset_cards
from bench.datasets.load import load_dataset
from bench.errors import BenchError, Unavailable
from bench.exchange.embeddings import read_embedding
from bench.exchange.formats import READERS
from bench.storage import sha256
from bench.tracks.embedding.cells import Cells, arrange

_SECONDS_OF_SILENCE = 30


def embedding_files(folder: Path) -> dict[str, list[Path]]:
    """The files in a folder that could be embeddings, by their names without the ending."""
    if not folder.is_dir():
        raise BenchError(f"There is no folder of embeddings at {folder}.")
    files = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in READERS and not path.name.startswith("."):
            files[path.stem.casefold()].append(path)
    return dict(files)


def describe(dataset: str, path: Path) -> dict[str, object]:
    """The card's entry for this file."""
    return {
        "fingerprint": dataset_cards()[dataset].fingerprint,
        "file_type": path.suffix.lower().removeprefix("."),
        "size": path.stat().st_size,
        "sha256": sha256(path),
    }


def refuse_swapped(path: Path, expected: SubmittedEmbedding, *, origin: object) -> None:
    if (size := path.stat().st_size) != expected.size:
        fault = f"it has {size:,} bytes, and the card says {expected.size:,}"
    elif (digest := sha256(path)) != expected.sha256:
        fault = f"its SHA-256 is {digest}, and the card says {expected.sha256}"
    else:
        return
    raise BenchError(f"{origin} is not the embedding that was submitted: {fault}.")


def download(url: str, expected: SubmittedEmbedding, target: Path) -> None:
    """requests speaks only HTTP and HTTPS, after a redirect too."""
    try:
        with (
            requests.get(url, stream=True, timeout=_SECONDS_OF_SILENCE) as response,
            target.open("wb") as file,
        ):
            response.raise_for_status()
            for chunk in response.iter_content(2**16):
                if file.tell() + len(chunk) > expected.size:
                    raise BenchError(
                        f"{url} is not the embedding that was submitted: it has more than the "
                        f"{expected.size:,} bytes that the card says."
                    )
                file.write(chunk)
    except requests.RequestException as error:
        raise Unavailable(f"Can't download {url}: {error}") from error
    refuse_swapped(target, expected, origin=url)


def read_cells(files: dict[str, Path]) -> dict[str, Cells]:
    """Each dataset's cells, ready to score. All files are read first, and all faults told."""
    cells, faults = {}, []
    for dataset, path in files.items():
        obs = load_dataset(dataset).obs
        try:
            values = read_embedding(path, obs.index)
            cells[dataset] = arrange(str(path), values, obs["label"], obs["batch"])
        except BenchError as error:
            faults.append(str(error))
    if faults:
        raise BenchError("\n".join(faults))
    return cells


def as_scores(dataset: str, table: pd.DataFrame) -> list[Score]:
    return [
        Score(
            dataset,
            row.seed,
            row.metric,
            row.value if row.status == "ok" else None,
            row.status,
            " ".join(row.note.split()),
        )
        for row in table.itertuples()
    ]
