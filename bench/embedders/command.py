"""How a card spells a command: a list of arguments, some of which name the files to exchange."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

COUNTS_FILES = ("counts.h5ad", "counts.mtx")
EMBEDDING_FILES = ("embedding.csv", "embedding.parquet", "embedding.h5ad")
REPORT_FILE = "report.json"

DEFAULT_TIME_LIMIT = 6 * 3600.0


def files_named(command: tuple[str, ...], files: tuple[str, ...]) -> list[str]:
    """Which of `files` appear, in braces, in the command."""
    return [file for file in files if any(f"{{{file}}}" in argument for argument in command)]


def filled(argument: str, fillings: Mapping[str, object]) -> str:
    """The argument, with each known name in braces replaced by its value."""
    return re.sub(r"\{([\w.]+)\}", lambda match: str(fillings.get(match[1], match[0])), argument)


def _as_arguments(command: object) -> tuple[str, ...]:
    if not isinstance(command, list | tuple):
        raise ValueError("must be a list of arguments, since no shell splits it")
    if not all(isinstance(argument, str) for argument in command):
        raise ValueError('needs quotes around numbers and braces, as in "30" and "{counts.h5ad}"')
    return tuple(command)


def _exchanging_files(command: tuple[str, ...]) -> tuple[str, ...]:
    for files in (COUNTS_FILES, EMBEDDING_FILES):
        if len(files_named(command, files)) != 1:
            raise ValueError(f"must name one of {', '.join(f'{{{file}}}' for file in files)}")
    return command


Command = Annotated[
    tuple[str, ...], BeforeValidator(_as_arguments), AfterValidator(_exchanging_files)
]
