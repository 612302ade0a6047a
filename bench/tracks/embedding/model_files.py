"""Where a method's weights are: in a user's folder, in the cache, or still to be downloaded."""

import hashlib
import shutil
import tarfile
from collections.abc import Generator
from contextlib import closing
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, cast
from urllib.parse import urlsplit
from zipfile import ZipFile

from filelock import FileLock

from bench.embedders.catalog import MethodCard
from bench.embedders.weights import Weights
from bench.errors import BenchError, Unavailable
from bench.runner.identity import identity
from bench.storage import cache_dir, replacing, sha256
from bench.web import opened

_ADVICE = "If you have a copy, name its folder with --weights."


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
        return _cached(weights)
    except Unavailable:
        raise
    except Exception as error:  # The hub's client, archives and disks fail in many ways.
        raise Unavailable(f"Can't download {weights.source}: {error}. {_ADVICE}") from error


def content_hash(weights: Weights, folder: Path) -> str:
    digest = hashlib.sha256()
    for name in sorted(weights.files):
        try:
            digest.update(bytes.fromhex(sha256(folder / name)))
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


def _cached(weights: Weights) -> Path:
    folder = cache_dir("weights") / identity(source=weights.identity)
    with FileLock(folder.with_suffix(".lock")):
        if _lacking(weights, folder):
            (_from_hub if weights.hub_revision else _from_address)(weights, folder)
    return _holding(weights, folder, weights.source)


def _from_hub(weights: Weights, folder: Path) -> None:
    """The hub's client has a cache of its own, which a cluster's workers may not share."""
    from huggingface_hub import hf_hub_download

    repository = urlsplit(weights.source).path.strip("/")
    for name in _lacking(weights, folder):
        # At a fixed commit, a file that is in the hub's cache needs no network.
        path = hf_hub_download(repository, name, revision=weights.hub_revision)
        with replacing(folder / name) as scratch:
            shutil.copyfile(path, scratch)


def _from_address(weights: Weights, folder: Path) -> None:
    with closing(_published_files(weights.source)) as files:
        for path, content in files:
            if path.name in weights.files and len(path.parts) <= 2:
                with replacing(folder / path.name) as scratch, scratch.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
                if not _lacking(weights, folder):
                    return


def _published_files(address: str) -> Generator[tuple[PurePosixPath, IO[bytes]], None, None]:
    """The file at `address`, or each file in it if it is an archive."""
    with opened(address, advice=_ADVICE) as body:
        name = PurePosixPath(urlsplit(address).path).name
        if name.endswith(".tar.gz"):
            # Read as it arrives: SCimilarity's holds tens of gigabytes that we don't need.
            with tarfile.open(fileobj=body, mode="r|*") as tar:
                for member in tar:
                    if member.isfile() and (content := tar.extractfile(member)):
                        yield PurePosixPath(member.name), content
        elif name.endswith(".zip"):
            with TemporaryFile(dir=cache_dir("weights")) as whole:
                shutil.copyfileobj(body, whole)
                with ZipFile(whole) as archive:
                    for entry in archive.namelist():
                        yield PurePosixPath(entry), archive.open(entry)
        else:
            yield PurePosixPath(name), cast(IO[bytes], body)
