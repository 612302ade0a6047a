"""Eigenpairs of matrices whose spectrum is known."""

import numpy as np
import pytest
from scipy import sparse

from bench.numerics import eigen
from bench.numerics.eigen import _orthonormal, dominant_eigenpairs

SPECTRA = {
    "both signs": np.random.default_rng(0).uniform(-1, 1, 300),
    "mirrored": np.linspace(-1, 1, 300),
    "crowded": 1 - np.linspace(0, 1, 300) ** 2,
    "near 1": np.append([1, 1, 1 - 1e-9, 1 - 3e-6], np.linspace(-0.3, 0.5, 296)),
    "a plateau": np.concatenate([[1], np.full(99, -0.2), np.linspace(-0.1, 0.1, 200)]),
    "low rank": np.append([1, -1], np.zeros(298)),
    "a weak tail": np.append(1, np.linspace(-0.01, 0.02, 299)),
}


@pytest.fixture(scope="module")
def rotation():
    return np.linalg.qr(np.random.default_rng(0).normal(size=(300, 300)))[0]


@pytest.mark.parametrize("name", SPECTRA)
def test_eigenpairs(rotation, name):
    spectrum = SPECTRA[name]
    matrix = sparse.csr_array(rotation * spectrum @ rotation.T)
    values, vectors = dominant_eigenpairs(matrix, 20)
    expected = spectrum[np.argsort(-np.abs(spectrum))[:20]]
    np.testing.assert_allclose(np.sort(values), np.sort(expected), atol=1e-5)
    np.testing.assert_allclose(vectors @ vectors.T, np.eye(20), atol=1e-5)
    np.testing.assert_allclose(matrix @ vectors.T, vectors.T * values, atol=1e-5)


@pytest.mark.parametrize("name", ["both signs", "mirrored", "crowded", "near 1"])
def test_arpack_takes_over_when_the_iteration_does_not_converge(rotation, name, monkeypatch):
    monkeypatch.setattr(eigen, "_MOST_ROUNDS", 1)
    monkeypatch.setattr(eigen, "_TOLERANCE", 1e-30)
    test_eigenpairs(rotation, name)


def test_values_near_1_keep_their_distance_from_it(rotation):
    matrix = sparse.csr_array(rotation * SPECTRA["near 1"] @ rotation.T)
    values, _ = dominant_eigenpairs(matrix, 20)
    np.testing.assert_allclose(1 - values[:4], [0, 0, 1e-9, 3e-6], atol=2e-10)


def test_columns_that_one_vector_swamps_come_out_orthonormal(rotation):
    basis = _orthonormal((rotation[:, :32] + 1e5 * rotation[:, :1]).astype(np.float32))
    np.testing.assert_allclose(basis.T @ basis, np.eye(32), atol=2e-6)


def test_threads_change_no_bit(rotation):
    matrix = sparse.csr_array(rotation * SPECTRA["both signs"] @ rotation.T)
    np.testing.assert_equal(*(dominant_eigenpairs(matrix, 50, threads=n) for n in (1, 3)))
