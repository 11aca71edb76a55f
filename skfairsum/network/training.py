"""Train the Keras model, with early stopping, and hand back plain arrays."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from skfairsum._core.ragged import runs
from skfairsum._core.runtime import progress, tensorflow
from skfairsum._core.targets import Target
from skfairsum.encoders._vectors import Vectors
from skfairsum.network.weights import Network

if TYPE_CHECKING:
    from skfairsum.network.keras_model import Architecture

_MAX_BATCH_SENTENCES = 16_384
# A small corpus has so few batches that an epoch says nothing yet about when to stop.
_MIN_STEPS_PER_EPOCH = 16
_TRACING = threading.Lock()


@dataclass(frozen=True)
class TrainingSettings:
    """The estimators' parameters of the same names."""

    window_sizes: tuple[int, ...]
    n_filters: int
    n_hidden: int
    dropout: float
    learning_rate: float
    batch_size: int
    max_epochs: int
    validation_fraction: float
    n_iter_no_change: int | None


def train(
    vectors: Vectors,
    targets: Sequence[Target],
    settings: TrainingSettings,
    seed: int,
    verbose: int = 0,
) -> tuple[Network, int]:
    """The network when a head's validation loss last improved, and the number of epochs run."""
    from skfairsum.network.keras_model import Architecture

    rng = np.random.default_rng(seed)
    architecture = Architecture(
        vectors.table.shape[1],
        settings.window_sizes,
        settings.n_filters,
        settings.n_hidden,
        tuple(target.n_outputs for target in targets),
    )
    labels = np.column_stack([target.values for target in targets]).astype(np.float32)
    weights = np.column_stack([target.weights for target in targets]).astype(np.float32)
    n_pooled = 2 * settings.n_filters * len(settings.window_sizes)

    def batches(texts: np.ndarray) -> Iterator[tuple[Any, ...]]:
        for start in range(0, len(texts), settings.batch_size):
            batch = texts[start : start + settings.batch_size]
            for run in runs(vectors.layout.counts[batch], _MAX_BATCH_SENTENCES):
                yield (
                    architecture.pack(vectors.take(batch[run])),
                    labels[batch[run]],
                    weights[batch[run]],
                )

    training, validation = _hold_out(targets, settings, rng)
    n_passes = -(-_MIN_STEPS_PER_EPOCH // -(-len(training) // settings.batch_size))
    no_dropout = np.ones((1, n_pooled), np.float32)
    best, best_losses, best_epoch = None, np.full(len(targets), np.inf), 0
    bar = progress("Training", settings.max_epochs, "epochs", verbose)
    with bar, _borrowed_trainer(architecture) as trainer:
        trainer.model.initialize(rng)
        trainer.optimizer.reset(settings.learning_rate)
        for epoch in range(1, settings.max_epochs + 1):
            for _ in range(n_passes):
                for batch in batches(rng.permutation(training)):
                    alive = rng.random((len(batch[1]), n_pooled), np.float32) >= settings.dropout
                    trainer.step(*batch, alive / np.float32(1 - settings.dropout))
            bar.update()
            losses = sum(trainer.losses(*b, no_dropout).numpy() for b in batches(validation))
            # The group is learnt later than the decision; their summed loss would stop too soon.
            if not len(validation) or (losses < best_losses).any():
                best, best_epoch = trainer.model.export(), epoch
                best_losses = np.fmin(losses, best_losses)
            elif epoch - best_epoch >= (settings.n_iter_no_change or 0):
                break
    if best is None or not all(np.isfinite(head.output_kernel).all() for head in best.heads):
        raise ValueError(
            "Training diverged. Lower learning_rate, or scale the encoder's vectors to unit length."
        )
    return best, epoch


def _hold_out(
    targets: Sequence[Target], settings: TrainingSettings, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Training and validation texts, with classes and groups in like shares."""
    order = rng.permutation(len(targets[0].values))
    if not settings.validation_fraction or settings.n_iter_no_change is None:
        return order, order[:0]
    if strata := [target.values[order] for target in targets if target.n_outputs > 1]:
        order = order[np.lexsort(strata)]
    n_held = min(max(round(len(order) * settings.validation_fraction), 1), len(order) - 1)
    held = ((np.arange(n_held) + 0.5) * len(order) / n_held).astype(int)
    return np.delete(order, held), order[held]


class _Trainer:
    """A model with its traced steps. TensorFlow never frees a trace, so fits reuse them."""

    def __init__(self, architecture: Architecture) -> None:
        from skfairsum.network.keras_model import Adam, SentenceCNN

        self.tf = tf = tensorflow()
        self.model = SentenceCNN(architecture)
        self.optimizer = Adam(self.model)
        matrix = tf.TensorSpec([None, None])
        signature = [architecture.signature, matrix, matrix, matrix]
        self.losses, self.step = (
            tf.function(method, signature, autograph=False).get_concrete_function()
            for method in (self._losses, self._step)
        )

    def _losses(self, inputs: Any, labels: Any, weights: Any, dropout_mask: Any) -> Any:
        tf, totals = self.tf, []
        for column, output in enumerate(self.model(inputs, dropout_mask=dropout_mask)):
            if output.shape[1] == 1:
                losses = tf.square(output[:, 0] - labels[:, column])
            else:
                classes = tf.cast(labels[:, column], tf.int32)
                losses = tf.nn.sparse_softmax_cross_entropy_with_logits(classes, output)
            totals.append(tf.reduce_sum(losses * weights[:, column]))
        return tf.stack(totals)

    def _step(self, inputs: Any, labels: Any, weights: Any, dropout_mask: Any) -> None:
        with self.tf.GradientTape() as tape:
            loss = self.tf.reduce_sum(self._losses(inputs, labels, weights, dropout_mask))
        self.optimizer.apply(tape.gradient(loss, self.optimizer.variables))


@lru_cache(maxsize=8)
def _idle_trainers(architecture: Architecture) -> list[_Trainer]:
    return []


@contextmanager
def _borrowed_trainer(architecture: Architecture) -> Iterator[_Trainer]:
    """One that no other thread is using."""
    with _TRACING:
        idle = _idle_trainers(architecture)
        trainer = idle.pop() if idle else _Trainer(architecture)
    try:
        yield trainer
    finally:
        idle.append(trainer)
