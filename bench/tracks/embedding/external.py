"""Runs a method that lives elsewhere: a command that reads counts and writes an embedding."""

import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from anndata import AnnData

from bench.embedders.catalog import MethodCard
from bench.embedders.command import COUNTS_FILES, EMBEDDING_FILES, REPORT_FILE, files_named
from bench.embedders.embedding import Embedding
from bench.errors import BenchError
from bench.exchange.counts import write_counts
from bench.exchange.embeddings import read_embedding

# The command gets these variables alone: none of our Python's, and none that may hold a token.
_PASSED_ON = re.compile(
    r"PATH|HOME|USER|LANG|LC_\w+|TMPDIR|LD_LIBRARY_PATH|R_LIBS\w*|CUDA_VISIBLE_DEVICES|\w+_THREADS"
)


def command_identity(card: MethodCard) -> list[str]:
    """The arguments, and the content of any that is a file, so that an edited script runs again."""
    arguments = card.command or ()
    paths = (card.folder / argument for argument in arguments[1:] if len(argument) < 256)
    scripts = [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths if path.is_file()]
    return [*arguments, *scripts]


def run_command(card: MethodCard, counts: AnnData) -> Embedding:
    assert card.command
    with TemporaryDirectory(prefix="cellboard-") as scratch:
        files = {
            name: Path(scratch, name) for name in (*COUNTS_FILES, *EMBEDDING_FILES, REPORT_FILE)
        }
        [source] = files_named(card.command, COUNTS_FILES)
        [target] = files_named(card.command, EMBEDDING_FILES)
        write_counts(counts, files[source])
        fillings = card.parameters | files
        _execute(card, [_filled(argument, fillings) for argument in card.command])
        if not files[target].exists():
            raise BenchError(f"The command ended without writing {target}.")
        values = read_embedding(files[target], counts.obs_names)
        report = json.loads(files[REPORT_FILE].read_bytes()) if files[REPORT_FILE].exists() else {}
    return Embedding(
        values,
        note=str(report.get("note", "")),
        device=str(report.get("device", "cpu")),
        libraries=report.get("libraries", {}),
    )


def _filled(argument: str, fillings: dict[str, object]) -> str:
    return re.sub(r"\{([\w.]+)\}", lambda match: str(fillings.get(match[1], match[0])), argument)


def _execute(card: MethodCard, arguments: list[str]) -> None:
    try:
        finished = subprocess.run(
            arguments,
            cwd=card.folder,
            env={name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            errors="replace",
            timeout=card.time_limit,
        )
    except subprocess.TimeoutExpired:
        raise BenchError(f"The command passed its time limit of {card.time_limit:g} s.") from None
    sys.stderr.write(finished.stderr)
    if finished.returncode:
        last_words = " ".join(" ".join(finished.stderr.strip().splitlines()[-3:]).split())[-300:]
        raise BenchError(f"The command ended with status {finished.returncode}. {last_words}")
