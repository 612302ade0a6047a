"""One stored table on disk, written so that any damage to it is noticed."""

import re
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bench.errors import BenchError
from bench.results.schema import FORMAT_KEY, FORMAT_VERSION

# Parquet's own checksums leave out the pages' headers and the footer. So the footer also holds
# one of the whole file, taken while its own digits are zeros.
_BLANK = b"file-crc32:00000000"
_CHECKSUM = re.compile(rb"file-crc32:([0-9a-f]{8})")


def to_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    table = table.replace_schema_metadata({FORMAT_KEY: str(FORMAT_VERSION)})
    with pq.ParquetWriter(sink, table.schema, compression="zstd", write_page_checksum=True) as file:
        file.write_table(table)
        file.add_key_value_metadata({"cellboard.checksum": _BLANK})
    content = sink.getvalue().to_pybytes()
    before, _, after = content.rpartition(_BLANK)
    return b"%bfile-crc32:%08x%b" % (before, zlib.crc32(content), after)


def read_table(path: Path, schema: pa.Schema, columns: list[str] | None = None) -> pa.Table:
    """A file without checksums, as the first release wrote them, is checked as far as it can be."""
    content = path.read_bytes()
    try:
        _check_whole(content)
        with pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True) as file:
            _check_format(path, file.schema_arrow)
            if not file.schema_arrow.equals(schema):
                raise ValueError("other columns")
            table = file.read(columns, use_threads=False)
            table.validate(full=True)
            if len(table) != file.metadata.num_rows:
                raise ValueError("rows are missing")
    except BenchError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise BenchError(
            f"{path} is damaged: it is not a readable Parquet table of results. Restore it from "
            "a copy, or move its folder away and run those jobs again."
        ) from error
    return table


def _check_whole(content: bytes) -> None:
    for recorded in _CHECKSUM.findall(content)[-1:]:
        before, _, after = content.rpartition(b"file-crc32:" + recorded)
        if zlib.crc32(before + _BLANK + after) != int(recorded, 16):
            raise ValueError("the checksum differs")


def _check_format(path: Path, schema: pa.Schema) -> None:
    version = (schema.metadata or {}).get(FORMAT_KEY)
    if version is None:
        raise BenchError(f"{path} has no format version, so Cellboard did not write it.")
    if int(version) > FORMAT_VERSION:
        raise BenchError(
            f"{path} is in format {int(version)}, and this Cellboard reads up to "
            f"{FORMAT_VERSION}. Upgrade Cellboard."
        )
