"""The factorisations whose signs and order are not fixed, against NumPy and their definitions."""

import mxnet as mx
import numpy as np
import pytest
from calls.draw import Call
from trial import Trial

RANDOM = np.random.default_rng(0)
SQUARES = {
    "random": RANDOM.normal(size=(3, 40, 40)),
    "one": np.array([[-2.0]]),
    "zero": np.zeros((4, 4)),
    "identity": np.eye(5),
    "rank one": np.outer(np.arange(6.0), np.arange(6.0)),
    "cycle": np.roll(np.eye(6), 1, axis=0),
    "graded": RANDOM.normal(size=(8, 8)) * np.logspace(0, -14, 8),
}


@pytest.fixture
def run(cli, tmp_path):
    def run(op, a):
        with mx.np_shape():
            trial = Trial(cli, tmp_path, op, Call([a]))
        outputs = cli.run(trial.model, tmp_path, trial.arrays, *trial.dtypes)
        return [outputs[name] for name in trial.symbol.list_outputs()]

    return run


def assert_close(ours, expected):
    np.testing.assert_allclose(ours, np.broadcast_to(expected, ours.shape), atol=1e-10)


def assert_orthonormal_rows(rows):
    assert_close(rows @ rows.swapaxes(-1, -2), np.eye(rows.shape[-2]))


@pytest.mark.parametrize("kind", SQUARES)
def test_svd(run, kind):
    for a in (SQUARES[kind], SQUARES[kind][..., :3, :]):
        left, values, right = run("_npi_svd", a.copy())
        assert_close(values, np.linalg.svd(a, compute_uv=False))
        assert_close(left * values[..., None, :] @ right, a)
        assert_orthonormal_rows(left)
        assert_orthonormal_rows(right)


@pytest.mark.parametrize("kind", SQUARES)
def test_eigh(run, kind):
    a = SQUARES[kind] + SQUARES[kind].swapaxes(-1, -2)
    values, vectors = run("_npi_eigh", np.tril(a))
    assert_close(values, np.linalg.eigvalsh(a))
    assert_close(a @ vectors, vectors * values[..., None, :])
    assert_orthonormal_rows(vectors)


@pytest.mark.parametrize("kind", SQUARES)
def test_eig(run, kind):
    a = SQUARES[kind]
    values, vectors = run("_npi_eig", a)
    expected = np.linalg.eigvals(a)
    assert_close(np.sort(values), np.sort(expected.real))
    assert_close(run("_npi_eigvals", a)[0], values)
    assert_close(np.linalg.norm(vectors, axis=-2), 1)
    distances = abs(values[..., None] - expected[..., None, :]).min(-1)
    is_real = distances[..., None, :] < 1e-12
    assert is_real.any()
    assert_close((a @ vectors - vectors * values[..., None, :]) * is_real, 0)
