"""Integrated gradients for each sentence, without running the convolution at every step.

On the straight path from the zero baseline a filter's input is `t * z + b`, so `z` is computed
once. The window that wins the max pool never changes, and each ReLU switches at most once, so
the mean pool at every step is a cumulative sum over a histogram of the switching steps. Only
the small heads run at each step. The result equals autodiff's with the midpoint rule.

`_attribution.c` does the same several times as fast, and is held to the NumPy version here.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax

from skfairsum._core.runtime import compiled
from skfairsum.encoders._vectors import Vectors
from skfairsum.network.weights import Head, Network, Windows, convolve, in_blocks, pool

_PANEL = 32  # as in _attribution.c
_SENTENCES_PER_KERNEL_CALL = 16_384


def attribute(
    network: Network, vectors: Vectors, target: str, n_steps: int, n_jobs: int | None = None
) -> np.ndarray:
    """Attributions of shape (n_sentences, n_heads), each to its head's own prediction.

    `target` is "logit" (the predicted class's logit less the mean logit) or "probability".
    A rating's attributions are to its distance from the training mean, so that criticism
    counts as evidence for a bad rating.
    """
    if not len(vectors.rows):
        return np.empty((0, len(network.heads)), np.float32)
    if kernel := compiled("skfairsum.network._attribution"):
        work = _with_kernel(kernel, network, target, n_steps)
        return in_blocks(work, vectors, n_jobs, cost=n_steps, room=_SENTENCES_PER_KERNEL_CALL)
    work = partial(_attribute_block, network, target, n_steps)
    return in_blocks(work, vectors, n_jobs, cost=n_steps)


def _with_kernel(
    kernel: Any, network: Network, target: str, n_steps: int
) -> Callable[[Vectors], np.ndarray]:
    floats = partial(np.ascontiguousarray, dtype=np.float32)
    integers = partial(np.ascontiguousarray, dtype=np.intp)

    def packed(matrix: np.ndarray) -> np.ndarray:
        padded = np.pad(matrix, [(0, 0), (0, -matrix.shape[1] % _PANEL)])
        return floats(padded.reshape(len(matrix), -1, _PANEL).swapaxes(0, 1))

    convolutions = network.convolutions
    sizes = integers([len(convolution.kernel) for convolution in convolutions])
    kernels = packed(np.hstack([at for convolution in convolutions for at in convolution.kernel]))
    biases = floats([convolution.bias for convolution in convolutions])

    def arrays(head: Head) -> tuple[np.ndarray, ...]:
        by_pool = head.hidden_kernel.reshape(len(convolutions), 2, biases.shape[1], -1)
        from_means, from_peaks = by_pool.swapaxes(0, 1).reshape(2, biases.size, -1)
        others = head.hidden_kernel.T, head.hidden_bias, head.output_kernel.T, head.output_bias
        return packed(from_means), *map(floats, (from_peaks, *others))

    heads = tuple(map(arrays, network.heads))
    weights = sizes, kernels, biases, biases.shape[1], heads

    def work(vectors: Vectors) -> np.ndarray:
        found = np.zeros((len(vectors.rows), len(heads)))
        table = floats(vectors.table), network.n_dimensions
        texts = integers(vectors.rows), integers(vectors.layout.counts)
        kernel.attribute(*table, *texts, *weights, target == "probability", n_steps, found)
        return found.astype(np.float32)

    return work


def _attribute_block(network: Network, target: str, n_steps: int, vectors: Vectors) -> np.ndarray:
    steps = ((np.arange(n_steps) + 0.5) / n_steps).astype(np.float32)
    windows = convolve(vectors, network)
    pooled = pool(windows, network)
    paths = [
        _Path(window, convolution.bias, steps)
        for window, convolution in zip(windows, network.convolutions, strict=True)
    ]
    along_path = np.concatenate([part for path in paths for part in path.pooled()], axis=2)

    n_sentences = len(vectors.rows)
    attributions = np.zeros((n_sentences + 1, len(network.heads)))  # the last row is padding
    for column, head in enumerate(network.heads):
        gradient = _hidden_gradient(head, along_path, head(pooled), target) / n_steps
        # remaining[:, s] sums the steps from s on; summing before the kernel is cheaper.
        remaining = np.triu(np.ones((n_steps + 1, n_steps), np.float32)) @ gradient
        kernels = head.hidden_kernel.reshape(len(paths), 2, -1, gradient.shape[2])
        for path, (mean_kernel, max_kernel) in zip(paths, kernels, strict=True):
            weights = path.window_gradient(remaining, mean_kernel, max_kernel)
            shares = np.einsum("pwf,wf->pw", path.windows.parts, weights)
            attributions[:, column] += np.bincount(
                path.windows.members.ravel(), shares.ravel(), n_sentences + 1
            )
    return attributions[:-1].astype(np.float32)


def _hidden_gradient(head: Head, pooled: np.ndarray, final: np.ndarray, target: str) -> np.ndarray:
    """The target's gradient at the hidden layer's input: (n_texts, n_steps, n_hidden)."""
    hidden = pooled @ head.hidden_kernel + head.hidden_bias
    n_outputs = final.shape[1]
    chosen = (final.argmax(axis=1)[:, None] == np.arange(n_outputs))[:, None]
    if n_outputs == 1:
        slope = np.where(final < 0, -1, 1)[:, None]
    elif target == "logit":
        slope = chosen - 1 / n_outputs
    else:
        shares = softmax(np.maximum(hidden, 0) @ head.output_kernel + head.output_bias, axis=2)
        slope = (shares * chosen).sum(axis=2, keepdims=True) * (chosen - shares)
    return (slope.astype(np.float32) @ head.output_kernel.T) * (hidden > 0)


class _Path:
    """One convolution's ReLUs on the way from the baseline to the input.

    A filter with a positive bias starts on and may switch off. As `relu(x) = x + relu(-x)`,
    it is a straight line plus a mirrored filter that starts off, so one case covers both.
    """

    def __init__(self, windows: Windows, bias: np.ndarray, steps: np.ndarray) -> None:
        self.windows, self.bias, self.steps = windows, bias, steps
        self.starts_on = bias > 0
        self.mirror = np.where(self.starts_on, -1, 1).astype(np.float32)
        layout, n_filters = windows.layout, len(bias)
        self.shape = (len(layout), len(steps) + 1, n_filters)
        self.share = (1 / layout.counts).astype(np.float32)[:, None, None]

        # For each window and filter, its (text, switching step, filter) in the histogram.
        self.bins = self._switching_step(windows.total)
        self.bins += (layout.owner * self.shape[1])[:, None]
        self.bins *= n_filters
        self.bins += np.arange(n_filters)

        self.peak_step = self._switching_step(windows.peak)
        self.winners = np.flatnonzero(windows.total == windows.peak[layout.owner])
        window, column = np.divmod(self.winners, n_filters)
        self.winner_cells = layout.owner[window] * n_filters + column
        # Repeated sentences tie for the maximum, and share its gradient evenly.
        self.ties = np.bincount(self.winner_cells)[self.winner_cells]

    def _switching_step(self, total: np.ndarray) -> np.ndarray:
        """The first step at which the mirrored filter is on; `n_steps` stands for never."""
        n_steps = len(self.steps)
        step = np.maximum(total * self.mirror, np.float32(1e-30))
        np.divide(np.maximum(np.abs(self.bias), np.float32(1e-20)) * n_steps, step, out=step)
        step += 0.5
        return np.minimum(step, n_steps, out=step).astype(np.intp)

    def pooled(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean pool and the max pool, each (n_texts, n_steps, n_filters)."""
        bins, size, steps = self.bins.ravel(), int(np.prod(self.shape)), self.steps[:, None]
        counts = np.bincount(bins, minlength=size).astype(np.float32).reshape(self.shape)
        totals = np.bincount(bins, self.windows.total.ravel(), size)
        sums = totals.astype(np.float32).reshape(self.shape)
        for histogram in (counts, sums):
            # Unmirror: all windows are on at step 0, and those in later bins go off there.
            everything = histogram.sum(axis=1) * self.starts_on
            histogram *= self.mirror * self.share
            histogram[:, 0] += everything * self.share[:, 0]
        so_far = np.tri(len(steps), len(steps) + 1, dtype=np.float32)
        mean = (so_far * steps) @ sums
        mean += (so_far @ counts) * self.bias
        peak = steps * self.windows.peak[:, None]
        peak += self.bias
        return mean, np.maximum(peak, 0, out=peak)

    def window_gradient(
        self, remaining: np.ndarray, mean_kernel: np.ndarray, max_kernel: np.ndarray
    ) -> np.ndarray:
        """The path's mean gradient at each window's input to its ReLU."""
        # For each bin, the mean pool's gradient summed over the steps at which the ReLU is on.
        by_bin = (remaining * self.share) @ np.ascontiguousarray(mean_kernel.T * self.mirror)
        by_bin -= by_bin[:, :1] * self.starts_on
        gradient = by_bin.take(self.bins, mode="clip")

        # The max pool needs that only at the step where its winner switches.
        while_on = remaining[np.arange(len(remaining))[:, None], self.peak_step]
        while_on -= remaining[:, :1] * self.starts_on[:, None]
        by_peak = np.einsum("tfh,fh->tf", while_on, max_kernel) * self.mirror
        gradient.ravel()[self.winners] += by_peak.take(self.winner_cells) / self.ties
        return gradient
