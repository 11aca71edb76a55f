"""The fitted network as plain arrays, and its forward pass."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from skfairsum._core.ragged import Ragged, runs
from skfairsum._core.runtime import thread_map
from skfairsum.encoders._vectors import Vectors

_SENTENCES_PER_BLOCK = 1536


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
        hidden = np.maximum(row_by_row(pooled, self.hidden_kernel) + self.hidden_bias, 0)
        return row_by_row(hidden, self.output_kernel) + self.output_bias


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
    peak: np.ndarray  # the largest total of each text and filter


def window_members(layout: Ragged, size: int) -> tuple[Ragged, np.ndarray]:
    """The windows of each text, and their sentences; padding is one past the last sentence.

    A text shorter than `size` gets one padded window.
    """
    windows = Ragged(np.maximum(layout.counts - size + 1, 1))
    places = windows.position + np.arange(size)[:, None]
    is_real = places < layout.counts[windows.owner]
    return windows, np.where(is_real, layout.offsets[windows.owner] + places, layout.offsets[-1])


def convolve(vectors: Vectors, network: Network) -> list[Windows]:
    kernels = [kernel for convolution in network.convolutions for kernel in convolution.kernel]
    projected = _project(vectors, np.hstack(kernels)).reshape(-1, kernels[0].shape[1])
    # A repeated sentence takes its first projection, so that repeated windows tie exactly.
    keys = vectors.layout.owner * len(vectors.table) + vectors.rows
    _, first, copy_of = np.unique(keys, return_index=True, return_inverse=True)
    rows = np.append(first[copy_of], len(keys)) * len(kernels)
    found = []
    for convolution in network.convolutions:
        size = len(convolution.kernel)
        layout, members = window_members(vectors.layout, size)
        parts = projected.take(rows[members] + np.arange(size)[:, None], axis=0)
        total = parts.sum(axis=0)
        found.append(Windows(layout, members, parts, total, layout.max(total)))
        rows += size
    return found


def _project(vectors: Vectors, kernel: np.ndarray) -> np.ndarray:
    """Each sentence times `kernel`, and a last row of zeros. Text by text: see `row_by_row`."""
    sentences = vectors.table[vectors.rows]
    projected = np.empty((len(sentences) + 1, kernel.shape[1]), np.float32)
    projected[-1] = 0
    for start, end in pairwise(vectors.layout.offsets.tolist()):
        np.matmul(sentences[start:end], kernel, out=projected[start:end])
    return projected


def pool(windows: list[Windows], network: Network) -> np.ndarray:
    pooled = []
    for window, convolution in zip(windows, network.convolutions, strict=True):
        active = np.maximum(window.total + convolution.bias, 0)
        pooled += [window.layout.mean(active), np.maximum(window.peak + convolution.bias, 0)]
    return np.hstack(pooled, dtype=np.float32)


def predict(network: Network, vectors: Vectors, n_jobs: int | None = None) -> np.ndarray:
    """The decision head's output for each text."""
    return in_blocks(
        lambda block: network.heads[0](pool(convolve(block, network), network)), vectors, n_jobs
    )


def in_blocks(
    function: Callable[[Vectors], np.ndarray],
    vectors: Vectors,
    n_jobs: int | None,
    cost: int = 4,
    room: int = _SENTENCES_PER_BLOCK,
) -> np.ndarray:
    """Apply `function` to runs of texts that fit in `room` sentences; each takes `cost` more."""
    texts = np.arange(len(vectors.layout))
    blocks = list(runs(vectors.layout.counts + cost, room))
    found = thread_map(lambda at: function(vectors.take(texts[at])), blocks, n_jobs)
    return np.concatenate(found)


def row_by_row(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right`, with a product for each row.

    BLAS rounds a row by its place in the matrix, which would let a text's neighbours move its
    scores in the last digits.
    """
    return (left[:, None] @ right)[:, 0]
