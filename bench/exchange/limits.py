"""How large an embedding may be."""

from bench.errors import BenchError

MOST_BYTES = 4 * 10**9
MOST_DIMENSIONS = 10_000


def refuse_large(file: object, size: int) -> None:
    if size > MOST_BYTES:
        raise BenchError(
            f"{file} is too large: an embedding's file may hold {MOST_BYTES / 1e9:g} GB, packed "
            "or unpacked."
        )


def refuse_wide(file: object, dimensions: int) -> None:
    if dimensions > MOST_DIMENSIONS:
        raise BenchError(
            f"{file} has {dimensions:,} dimensions, and an embedding may have {MOST_DIMENSIONS:,}."
        )
