"""The sentence CNN in Keras. Importing this module starts TensorFlow.

A batch is the sentences of all its texts, end to end, with index arrays that say which
sentences form each window. Nothing is padded to the longest text.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from skfairsum._core.runtime import tensorflow
from skfairsum.encoders._vectors import Vectors
from skfairsum.network.weights import Convolution, Head, Network, window_members

tf = tensorflow()

import keras  # noqa: E402 (only after the quiet start above)


@dataclass(frozen=True)
class Architecture:
    n_dimensions: int
    window_sizes: tuple[int, ...]
    n_filters: int
    n_hidden: int
    n_outputs: tuple[int, ...]  # for each head

    def pack(self, vectors: Vectors) -> tuple[Any, ...]:
        """The model's input for some texts."""
        sentences = np.zeros((len(vectors.rows) + 1, self.n_dimensions), np.float32)
        vectors.table.take(vectors.rows, axis=0, out=sentences[:-1], mode="clip")
        windows = (window_members(vectors.layout, size) for size in self.window_sizes)
        return sentences, tuple(
            (members.T.astype(np.int32), layout.owner.astype(np.int32))
            for layout, members in windows
        )

    @property
    def signature(self) -> tuple[Any, ...]:
        return tf.TensorSpec([None, self.n_dimensions]), tuple(
            (tf.TensorSpec([None, size], tf.int32), tf.TensorSpec([None], tf.int32))
            for size in self.window_sizes
        )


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
        sentences, windows = inputs
        pooled = []
        for layer, (members, owner) in zip(self.convolutions, windows, strict=True):
            active = layer(tf.reshape(tf.gather(sentences, members), [-1, layer.kernel.shape[0]]))
            pooled += [tf.math.segment_mean(active, owner), tf.math.segment_max(active, owner)]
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


def _dense(name: str, n_inputs: int, n_units: int, activation: str | None) -> Any:
    layer = keras.layers.Dense(
        n_units, activation, kernel_initializer="zeros", name=name, dtype="float32"
    )
    layer.build((None, n_inputs))
    return layer
