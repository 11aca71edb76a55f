"""The sentence CNN in Keras. Importing this module starts TensorFlow.

A batch is the sentences of all its texts, end to end. A window starts at every sentence, and those
that run past the end of their text are left out. Nothing is padded to the longest text.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import tensorflow
from skfairsum.encoders._vectors import Vectors
from skfairsum.network.weights import Convolution, Head, Network

tf = tensorflow()

import keras  # noqa: E402 (only after the quiet start above)


@dataclass(frozen=True)
class Architecture:
    n_dimensions: int
    window_sizes: tuple[int, ...]
    n_filters: int
    n_hidden: int
    n_outputs: tuple[int, ...]  # for each head

    def pack(self, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
        """The model's input: rows of sentences, and for each size the pool of each row's window.

        Text i has pool 2i, and the windows that run past its end go to pool 2i + 1. Rows of zeros
        fill a short text up to the widest window, and follow the last text.
        """
        counts, sizes = vectors.layout.counts, np.array(self.window_sizes)
        padded = Ragged(np.maximum(counts, sizes.max()))
        position, n_sentences = padded.position, counts[padded.owner]
        rows = np.full(len(position) + sizes.max() - 1, -1)
        rows[np.flatnonzero(position < n_sentences)] = vectors.rows
        sentences = np.empty((len(rows), self.n_dimensions), np.float32)
        if len(vectors.rows):
            vectors.table.take(rows, axis=0, out=sentences, mode="clip")
        sentences[rows < 0] = 0
        runs_past = position >= np.maximum(n_sentences - sizes[:, None] + 1, 1)
        return sentences, (2 * padded.owner + runs_past).astype(np.int32)

    @property
    def signature(self) -> tuple[Any, ...]:
        pools = tf.TensorSpec([len(self.window_sizes), None], tf.int32)
        return tf.TensorSpec([None, self.n_dimensions]), pools


class SentenceCNN(keras.Model):
    """Windows of sentences, mean and max pooling, and a small head for each task."""

    def __init__(self, architecture: Architecture) -> None:
        if keras.backend.backend() != "tensorflow":
            raise RuntimeError(
                f"skfairsum trains on Keras's TensorFlow backend, not {keras.backend.backend()}. "
                "Set KERAS_BACKEND=tensorflow before Python starts."
            )
        super().__init__(name="sentence_cnn", dtype="float32")
        self.architecture = shape = architecture
        n_pooled = 2 * shape.n_filters * len(shape.window_sizes)
        # A dense layer on a window's concatenated sentences is a convolution.
        self.convolutions = [
            _dense(f"window_{i}", size * shape.n_dimensions, shape.n_filters, "relu")
            for i, size in enumerate(shape.window_sizes)
        ]
        heads = list(enumerate(shape.n_outputs))
        self.hidden = [_dense(f"hidden_{i}", n_pooled, shape.n_hidden, "relu") for i, _ in heads]
        self.readouts = [_dense(f"output_{i}", shape.n_hidden, n, None) for i, n in heads]
        self.built = True

    def call(self, inputs: tuple[Any, ...], dropout_mask: Any = 1.0) -> list[Any]:
        sentences, pools = inputs
        pooled, n_windows = [], tf.shape(pools)[1]
        for layer, size, pool in zip(
            self.convolutions, self.architecture.window_sizes, tf.unstack(pools), strict=True
        ):
            # A product for each place in the window: on a CPU, faster than Conv1D or a gather.
            kernels = enumerate(tf.split(layer.kernel, size))
            totals = tf.add_n([sentences[at : at + n_windows] @ kernel for at, kernel in kernels])
            active = tf.nn.relu(tf.nn.bias_add(totals, layer.bias))
            pooled += [of(active, pool)[::2] for of in (tf.math.segment_mean, tf.math.segment_max)]
        features = tf.concat(pooled, axis=1) * dropout_mask
        heads = zip(self.hidden, self.readouts, strict=True)
        return [readout(hidden(features)) for hidden, readout in heads]

    def initialize(self, rng: np.random.Generator) -> None:
        """Draw new weights, without touching any global generator."""
        for layer in (*self.convolutions, *self.hidden, *self.readouts):
            limit = np.sqrt(6 / sum(layer.kernel.shape))  # Glorot uniform
            kernel = rng.uniform(-limit, limit, layer.kernel.shape)
            layer.set_weights([kernel, np.zeros(layer.units)])

    def export(self) -> Network:
        shape = (-1, self.architecture.n_dimensions, self.architecture.n_filters)
        convolutions = (layer.get_weights() for layer in self.convolutions)
        heads = zip(self.hidden, self.readouts, strict=True)
        return Network(
            tuple(Convolution(kernel.reshape(shape), bias) for kernel, bias in convolutions),
            tuple(Head(*hidden.get_weights(), *out.get_weights()) for hidden, out in heads),
        )


class Adam:
    """Keras's Adam, by TensorFlow's fused kernel: one operation for each variable, not twenty."""

    def __init__(self, model: SentenceCNN) -> None:
        self.variables = [variable.value for variable in model.trainable_variables]
        self.moments = [[tf.Variable(tf.zeros_like(v)) for _ in range(2)] for v in self.variables]
        self.n_steps, self.learning_rate = tf.Variable(0.0), tf.Variable(0.0)

    def reset(self, learning_rate: float) -> None:
        for variable in tf.nest.flatten([self.moments, self.n_steps]):
            variable.assign(tf.zeros_like(variable))
        self.learning_rate.assign(learning_rate)

    def apply(self, gradients: list[Any]) -> None:
        step = self.n_steps.assign_add(1)
        settings = {"lr": self.learning_rate, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-7}
        settings |= {"beta1_power": 0.9**step, "beta2_power": 0.999**step}
        for variable, (m, v), gradient in zip(self.variables, self.moments, gradients, strict=True):
            handles = {"var": variable.handle, "m": m.handle, "v": v.handle}
            tf.raw_ops.ResourceApplyAdam(**handles, **settings, grad=gradient)


def _dense(name: str, n_inputs: int, n_units: int, activation: str | None) -> Any:
    layer = keras.layers.Dense(
        n_units, activation, kernel_initializer="zeros", name=name, dtype="float32"
    )
    layer.build((None, n_inputs))
    return layer
