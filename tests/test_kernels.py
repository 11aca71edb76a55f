"""The compiled attribution kernel, held to its NumPy version."""

import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from skfairsum._core.ragged import Ragged
from skfairsum.encoders._vectors import Vectors
from skfairsum.network.attribution import attribute
from skfairsum.network.weights import Convolution, Head, Network

NAME = "skfairsum.network._attribution"
kernel = pytest.importorskip(NAME)

SHAPES = [  # dimensions, window sizes, filters, each head's hidden units and outputs
    (1, [1], 2, [(8, 1)]),
    (10, [2, 3, 4], 7, [(6, 2), (6, 2)]),
    (33, [5, 1, 5], 32, [(33, 1), (64, 40), (2, 2)]),
    (16, [200], 3, [(5, 3)]),
]


def network_of(n_dimensions, sizes, n_filters, heads):
    rng = np.random.default_rng(0)

    def drawn(*shape):
        return rng.normal(0, 0.3, shape).astype(np.float32)

    width = 2 * len(sizes) * n_filters
    return Network(
        tuple(Convolution(drawn(n, n_dimensions, n_filters), drawn(n_filters)) for n in sizes),
        tuple(Head(drawn(width, n), drawn(n), drawn(n, k), drawn(k)) for n, k in heads),
    )


def vectors_of(texts, n_dimensions):
    table = np.random.default_rng(1).normal(size=(50, n_dimensions)) / np.sqrt(n_dimensions)
    rows = np.concatenate(texts).astype(np.intp)
    return Vectors(table.astype(np.float32), rows, Ragged(np.array(list(map(len, texts)))))


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize(("target", "n_steps"), [("logit", 1), ("logit", 50), ("probability", 7)])
def test_the_kernel_equals_numpy(shape, target, n_steps, drop_kernels):
    rng = np.random.default_rng(2)
    lengths = [0, 1, 2, 3, 47, 0, 191, 192, 193, 196, 197, 385, 700]
    texts = [rng.integers(50, size=n) for n in lengths] + [[7] * 9, [1, 2] * 150]
    job = network_of(*shape), vectors_of(texts, shape[0]), target, n_steps
    found = attribute(*job)
    drop_kernels()
    expected = attribute(*job)
    assert found.dtype == expected.dtype
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5)


@pytest.mark.usefixtures("either_arithmetic")
def test_repeated_sentences_tie_exactly():
    found = attribute(network_of(*SHAPES[1]), vectors_of([[3, 1, 4] * 200], 10), "logit", 50)
    repeats = found.reshape(200, -1)[2:-2]
    assert (repeats == repeats[0]).all()
    assert len(np.unique(repeats[0])) == 6


def test_a_long_text_takes_little_memory():
    network = network_of(16, [2, 3, 4], 100, [(64, 2), (64, 2)])
    vectors = vectors_of([np.arange(50_000) % 50], 16)
    tracemalloc.start()
    attribute(network, vectors, "logit", 50)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6  # its projections alone would take 180 MB


@pytest.mark.parametrize(
    "spoil",
    [
        lambda array: array[:-1],
        lambda array: array.astype(np.float16),
        lambda array: np.repeat(array, 2, axis=0)[::2],
        lambda array: array + 50 if array.dtype == np.intp else None,
        lambda array: -array if array.dtype == np.intp else array.tolist(),
    ],
    ids=["short", "type", "strided", "too large", "negative"],
)
def test_the_kernel_refuses_arrays_that_do_not_fit(spoil, monkeypatch):
    calls = []
    monkeypatch.setitem(sys.modules, NAME, SimpleNamespace(attribute=lambda *a: calls.append(a)))
    attribute(network_of(*SHAPES[1]), vectors_of([[0, 49, 2], [3]], 10), "logit", 5)
    (good,) = calls
    kernel.attribute(*good)
    for at in (at for at, argument in enumerate(good) if isinstance(argument, np.ndarray)):
        with pytest.raises((ValueError, TypeError)):
            kernel.attribute(*good[:at], spoil(good[at]), *good[at + 1 :])
