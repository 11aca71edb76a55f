"""The fitted network as plain arrays, and its forward pass."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from skfairsum._ragged import Ragged, runs
from skfairsum._runtime import thread_map
from skfairsum.encoders._vectors import Vectors

_SENTENCES_PER_BLOCK = 1536
_TILE = 96


@dataclass(frozen=True, eq=False)
class Convolution:
    kernel: np.ndarray  # (window, n_dimensions, n_filters)
    bias: np.ndarray


@dataclass(frozen=True, eq=False)
class Head:
    """A ReLU layer, then logits; a single output is a standardised rating."""

    hidden_kernel: np.ndarray
    hidden_bias: np.ndarray
    output_kernel: np.ndarray
    output_bias: np.ndarray

    def __call__(self, pooled: np.ndarray) -> np.ndarray:
        hidden = np.maximum(tiled_matmul(pooled, self.hidden_kernel) + self.hidden_bias, 0)
        return tiled_matmul(hidden, self.output_kernel) + self.output_bias


@dataclass(frozen=True, eq=False)
class Network:
    """Each convolution is pooled by mean, then by max. The first head predicts the decision."""

    convolutions: tuple[Convolution, ...]
    heads: tuple[Head, ...]

    @property
    def n_dimensions(self) -> int:
        return int(self.convolutions[0].kernel.shape[1])


@dataclass(frozen=True, eq=False)
class Windows:
    """One convolution's windows over some texts, before the bias and the ReLU."""

    layout: Ragged
    members: np.ndarray  # (window, n_windows): the sentence at each place
    parts: np.ndarray  # (window, n_windows, n_filters): what that sentence adds
    total: np.ndarray  # (n_windows, n_filters)


def window_members(layout: Ragged, size: int) -> tuple[Ragged, np.ndarray]:
    """The windows of each text, and their sentences; padding is one past the last sentence.

    A text shorter than `size` gets one padded window.
    """
    windows = Ragged(np.maximum(layout.counts - size + 1, 1))
    places = windows.position + np.arange(size)[:, None]
    is_real = places < layout.counts[windows.owner]
    return windows, np.where(is_real, layout.offsets[windows.owner] + places, layout.offsets[-1])


def convolve(vectors: Vectors, network: Network) -> list[Windows]:
    # Projecting each distinct sentence once also makes repeated windows tie exactly.
    distinct, rows = np.unique(vectors.rows, return_inverse=True)
    rows = np.append(rows, len(distinct))
    table = np.zeros((-(-(len(distinct) + 1) // _TILE) * _TILE, network.n_dimensions), np.float32)
    table[: len(distinct)] = vectors.table[distinct]
    found = []
    for convolution in network.convolutions:
        size, _, n_filters = convolution.kernel.shape
        layout, members = window_members(vectors.layout, size)
        parts = np.empty((*members.shape, n_filters), np.float32)
        for kernel, sentences, part in zip(convolution.kernel, members, parts, strict=True):
            tiled_matmul(table, kernel).take(rows[sentences], axis=0, out=part, mode="clip")
        found.append(Windows(layout, members, parts, parts.sum(axis=0)))
    return found


def pool(windows: list[Windows], network: Network) -> np.ndarray:
    pooled = []
    for window, convolution in zip(windows, network.convolutions, strict=True):
        active = np.maximum(window.total + convolution.bias, 0)
        pooled += [window.layout.mean(active), window.layout.max(active)]
    return np.hstack(pooled, dtype=np.float32)


def predict(network: Network, vectors: Vectors, n_jobs: int | None = None) -> np.ndarray:
    """The decision head's output for each text."""
    return in_blocks(
        lambda block: network.heads[0](pool(convolve(block, network), network)), vectors, n_jobs
    )


def in_blocks(
    function: Callable[[Vectors], np.ndarray], vectors: Vectors, n_jobs: int | None, cost: int = 4
) -> np.ndarray:
    """Apply `function` to cache-sized runs of texts; each takes `cost` sentences' more room."""
    texts = np.arange(len(vectors.layout))
    blocks = list(runs(vectors.layout.counts + cost, _SENTENCES_PER_BLOCK))
    return np.concatenate(thread_map(lambda at: function(vectors.take(texts[at])), blocks, n_jobs))


def tiled_matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` in products of one fixed shape.

    BLAS rounds differently for different shapes, which would let a text's neighbours move its
    scores in the last digits.
    """
    n_rows, n_columns = left.shape
    if n_rows % _TILE:
        left = np.vstack([left, np.zeros((-n_rows % _TILE, n_columns), left.dtype)])
    return (left.reshape(-1, _TILE, n_columns) @ right).reshape(-1, right.shape[1])[:n_rows]
