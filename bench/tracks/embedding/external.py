"""Runs a method that lives elsewhere: a command that reads counts and writes an embedding."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import numpy as np
from anndata import AnnData

from bench.embedders.catalog import MethodCard
from bench.embedders.command import COUNTS_FILES, EMBEDDING_FILES, REPORT_FILE, files_named, filled
from bench.embedders.embedding import Embedding
from bench.errors import BenchError
from bench.exchange.counts import write_counts
from bench.exchange.embeddings import read_embedding
from bench.terminal.escapes import plain

# The command gets these variables alone: none of our Python's, and none that may hold a token.
_PASSED_ON = re.compile(
    r"PATH|HOME|USER|LANG|LC_\w+|TMPDIR|LD_LIBRARY_PATH|R_LIBS\w*|CUDA_VISIBLE_DEVICES|\w+_THREADS"
)


def run_command(card: MethodCard, counts: AnnData) -> Embedding:
    assert card.command
    with TemporaryDirectory(prefix="cellboard-") as scratch:
        files = {
            name: Path(scratch, name) for name in (*COUNTS_FILES, *EMBEDDING_FILES, REPORT_FILE)
        }
        [source] = files_named(card.command, COUNTS_FILES)
        [target] = files_named(card.command, EMBEDDING_FILES)
        write_counts(counts, files[source])
        fillings = card.all_parameters | files
        _execute(card, [filled(argument, fillings) for argument in card.command])
        if not files[target].exists():
            raise BenchError(f"The command ended without writing {target}.")
        values = read_embedding(files[target], counts.obs_names)
        return _with_report(values, files[REPORT_FILE])


def _with_report(values: np.ndarray, path: Path) -> Embedding:
    """A faulty report is remarked on, and is no reason to lose the embedding."""
    try:
        report = _unboxed(json.loads(path.read_bytes())) if path.exists() else {}
        # R writes an empty list for nothing.
        if not isinstance(report := report or {}, dict):
            raise ValueError("it must be a JSON object")
        if not isinstance(libraries := report.get("libraries") or {}, dict):
            raise ValueError("'libraries' must be names with versions")
    except ValueError as error:
        return Embedding(values, f"The command's {REPORT_FILE} was left out: {error}.")
    return Embedding(
        values,
        note=str(report.get("note") or ""),
        device=str(report.get("device") or "cpu"),
        libraries={name: str(version) for name, version in libraries.items()},
    )


def _unboxed(value: object) -> Any:
    """R writes a single value as a list of one."""
    if isinstance(value, dict):
        return {key: _unboxed(each) for key, each in value.items()}
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _execute(card: MethodCard, arguments: list[str]) -> None:
    # Not a pipe, whose end would come only when the command's background processes had ended too.
    with TemporaryFile("w+", errors="replace") as messages:
        try:
            status = subprocess.call(
                arguments,
                cwd=card.folder,
                env={name: os.environ[name] for name in filter(_PASSED_ON.fullmatch, os.environ)},
                stdin=subprocess.DEVNULL,
                stderr=messages,
                timeout=card.time_limit,
            )
        except subprocess.TimeoutExpired:
            status = None
        messages.seek(0)
        sys.stderr.write(said := messages.read())
    if status is None:
        raise BenchError(f"The command passed its time limit of {card.time_limit:g} s.")
    if status:
        last_words = " ".join(" ".join(plain(said).strip().splitlines()[-3:]).split())[-300:]
        raise BenchError(f"The command ended with status {status}. {last_words}")
