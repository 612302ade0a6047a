"""Where a method's weights are: in a user's folder, in the cache, or still to be downloaded."""

import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pooch
from filelock import FileLock

from bench.embedders.catalog import MethodCard
from bench.embedders.weights import Weights
from bench.errors import BenchError, Unavailable
from bench.runner.identity import identity
from bench.storage import cache_dir


def with_own_weights(card: MethodCard, folder: Path) -> MethodCard:
    """The card, with the weights in `folder` in place of the published ones."""
    if not card.weights:
        raise BenchError(f"{card.name} has no pretrained weights.")
    folder = _holding(card.weights, folder.resolve(), str(folder))
    own = {"folder": folder, "sha256": content_hash(card.weights, folder)}
    return card.model_copy(update={"weights": card.weights.model_copy(update=own)})


def locate(weights: Weights) -> Path:
    """The folder that holds the weights' files, after downloading them if need be."""
    if weights.folder:
        if content_hash(weights, weights.folder) != weights.sha256:
            raise Unavailable(f"The weights in {weights.folder} changed during the run.")
        return weights.folder
    if weights.by_hand:
        raise Unavailable(
            f"Download {', '.join(weights.files)} from {weights.source}, "
            "and name their folder with --weights."
        )
    try:
        return _from_hub(weights) if weights.hub_revision else _from_address(weights)
    except Unavailable:
        raise
    except Exception as error:  # HTTP clients, archives and disks fail in many ways.
        raise Unavailable(
            f"Can't download {weights.source}: {error}. "
            "If you have a copy, name its folder with --weights."
        ) from error


def content_hash(weights: Weights, folder: Path) -> str:
    digest = hashlib.sha256()
    for name in sorted(weights.files):
        try:
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise Unavailable(f"The weights can't be read: {error}") from error
    return digest.hexdigest()


def _lacking(weights: Weights, folder: Path) -> list[str]:
    return [name for name in weights.files if not (folder / name).is_file()]


def _holding(weights: Weights, folder: Path, described: str) -> Path:
    """`folder`, or its one subfolder that has the files, as an unpacked archive does."""
    if not (lacking := _lacking(weights, folder)):
        return folder
    inner = [each for each in sorted(folder.glob("*")) if not _lacking(weights, each)]
    if len(inner) > 1:
        raise Unavailable(f"{described} holds several models. Name one: {inner[0]}, {inner[1]}.")
    if not inner:
        raise Unavailable(f"{described} lacks {', '.join(lacking)}.")
    return inner[0]


def _from_hub(weights: Weights) -> Path:
    from huggingface_hub import snapshot_download

    repository = urlsplit(weights.source).path.strip("/")
    folder = snapshot_download(
        repository, revision=weights.hub_revision, allow_patterns=list(weights.files)
    )
    return _holding(weights, Path(folder), weights.source)


def _from_address(weights: Weights) -> Path:
    folder = cache_dir("weights") / identity(source=weights.source, files=weights.files)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if _lacking(weights, folder):
            with TemporaryDirectory(dir=folder.parent) as scratch:
                _download(weights.source, Path(scratch))
                found = _holding(weights, Path(scratch), weights.source)
                folder.mkdir(exist_ok=True)
                for name in weights.files:
                    (found / name).replace(folder / name)
    return folder


def _download(address: str, folder: Path) -> None:
    file = folder / Path(urlsplit(address).path).name
    pooch.HTTPDownloader(timeout=30)(address, file, None)
    if file.name.endswith(".zip"):
        shutil.unpack_archive(file, folder)
    elif file.name.endswith(".tar.gz"):
        shutil.unpack_archive(file, folder, filter="data")
