"""A sparse matrix laid out for many products with a narrow dense one, in single precision.

scPNMF spends nearly all its time on these products, and SciPy's take three times as long.
"""

from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from scipy import sparse

from bench.numerics.compute import kernel, run_tasks

WIDTH = 24  # Three AVX2 registers.
_BAND_ROWS = 2048
_TILE_COLUMNS = 256  # The dense rows that a tile needs fit the fastest cache; a byte numbers them.
_GROUP = 8  # A row's entries in a tile are padded to groups of this size, for fixed-length loops.


class Tiles:
    """A matrix cut into bands of rows and each band into tiles of columns.

    >>> Tiles(sparse.csr_array([[1.0, 2.0], [0.0, 3.0]])).times(np.array([[1.0], [10.0]])).tolist()
    [[21.0], [30.0]]
    """

    def __init__(self, matrix: sparse.csr_array | sparse.csc_array) -> None:
        self.rows, columns = matrix.shape
        self.bands = {}
        for first in range(0, self.rows, _BAND_ROWS):
            # A band at a time, so that a matrix stored by columns is never copied whole.
            band = matrix[first : first + _BAND_ROWS].tocsr()
            band.sort_indices()
            self.bands[first] = _groups(band.indptr, band.indices, band.data, columns)

    def times(self, dense: np.ndarray, threads: int = 1) -> np.ndarray:
        """The product with a finite matrix of at most `WIDTH` columns."""
        padded, product = _aligned_zeros(len(dense)), _aligned_zeros(self.rows)
        padded[:, : dense.shape[1]] = dense
        threads = min(threads, len(self.bands))
        run_tasks(lambda at: _add(product[at:], *self.bands[at], padded), self.bands, threads)
        return np.ascontiguousarray(product[:, : dense.shape[1]])


@kernel
def _aligned_zeros(rows: int) -> np.ndarray:
    """numba aligns its arrays to whole registers, and NumPy does not."""
    return np.zeros((rows, WIDTH), np.float32)


@kernel
def _groups(
    starts: np.ndarray, indices: np.ndarray, data: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each group's row and tile, and its entries' columns within the tile and values."""
    cursors, tiles = starts[:-1].copy(), width // _TILE_COLUMNS + 1
    most = (starts[-1] - starts[0]) // _GROUP + len(cursors) * tiles
    places = np.empty((most, 2), np.uint32)
    columns, values = np.zeros((most, _GROUP), np.uint8), np.zeros((most, _GROUP), np.float32)
    count = 0
    for tile in range(tiles):
        for row in range(len(cursors)):
            first = entry = cursors[row]
            while entry < starts[row + 1] and indices[entry] // _TILE_COLUMNS == tile:
                slot = (entry - first) % _GROUP
                if slot == 0:
                    places[count, 0], places[count, 1] = row, tile
                    count += 1
                columns[count - 1, slot] = indices[entry] % _TILE_COLUMNS
                values[count - 1, slot] = data[entry]
                entry += 1
            cursors[row] = entry
    return places[:count].copy(), columns[:count].copy(), values[:count].copy()


@kernel
def _add(
    product: np.ndarray,
    places: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
) -> None:
    for group in range(len(places)):
        row, tile = places[group, 0], places[group, 1]
        _add_group(product[row], dense[tile * _TILE_COLUMNS], columns[group], values[group])


@intrinsic
def _add_group(_: Any, target: Any, source: Any, columns: Any, values: Any) -> Any:
    """`target += values @ (the rows that lie `columns` past source)`, a whole row at a time.

    It is written as vectors because numba leaves loops as short as these scalar.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        index, vector = ir.IntType(32), ir.VectorType(ir.FloatType(), WIDTH)
        target, source, columns, values = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        terms = []
        for slot in map(index, range(_GROUP)):
            column = builder.zext(builder.load(builder.gep(columns, [slot])), index)
            row = builder.gep(source, [builder.mul(column, index(WIDTH))])
            row = builder.load(builder.bitcast(row, vector.as_pointer()), align=4)
            value = builder.load(builder.gep(values, [slot]))
            value = builder.insert_element(vector(None), value, index(0))
            value = builder.shuffle_vector(value, value, ir.VectorType(index, WIDTH)(None))
            terms.append(builder.fmul(value, row, flags=["contract"]))
        # Two sums, and the target last, so that few additions wait for one another.
        add = partial(builder.fadd, flags=["contract"])
        total = add(reduce(add, terms[::2]), reduce(add, terms[1::2]))
        target = builder.bitcast(target, vector.as_pointer())
        builder.store(add(total, builder.load(target, align=4)), target, align=4)

    return types.void(target, source, columns, values), generate
