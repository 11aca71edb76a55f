"""Speed and memory of the estimators, as ratios within one run."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from corpora import CORPORA, columns, teaching, tenfold
from harness import MEGABYTE, at_least, at_most, run, seconds, working_bytes

from skfairsum import FairSumTransformer
from skfairsum.encoders._vectors import Vectors
from skfairsum.evaluation import audit
from skfairsum.network.attribution import attribute
from skfairsum.network.keras_model import Architecture, SentenceCNN, tf
from skfairsum.network.weights import Network

N_STEPS = 50
BATCH = 32


@cache
def fitted(folder: Path) -> FairSumTransformer:
    return FairSumTransformer(random_state=0).fit(*columns(teaching(folder)[:1000]))


def keras_attribution(network: Network) -> Callable[[Vectors], np.ndarray]:
    """The baseline: integrated gradients by traced autodiff, on unpadded batches of texts."""
    model = SentenceCNN(Architecture(network.n_dimensions, (2, 3, 4), 100, 64, (1, 2)))
    for layer, convolution in zip(model.convolutions, network.convolutions, strict=True):
        layer.set_weights([convolution.kernel.reshape(layer.kernel.shape), convolution.bias])
    for hidden, readout, head in zip(model.hidden, model.readouts, network.heads, strict=True):
        hidden.set_weights([head.hidden_kernel, head.hidden_bias])
        readout.set_weights([head.output_kernel, head.output_bias])

    @tf.function(input_signature=[model.architecture.signature])
    def integrate(inputs: Any) -> Any:
        sentences, windows = inputs
        rating, group = model(inputs)
        slopes = (tf.sign(rating), tf.one_hot(tf.argmax(group, axis=1), 2) - 0.5)
        total = tf.zeros([tf.shape(sentences)[0], 2])
        for step in tf.range(N_STEPS, dtype=tf.float32):
            point = sentences * ((step + 0.5) / N_STEPS)
            outputs = zip(model((point, windows)), slopes, strict=True)
            gradients = [tf.gradients(output, point, slope)[0] for output, slope in outputs]
            total += tf.stack([tf.reduce_sum(sentences * g, axis=1) for g in gradients], axis=1)
        return total[:-1] / N_STEPS

    def in_batches(vectors: Vectors) -> np.ndarray:
        batches = np.array_split(np.arange(len(vectors.layout)), len(vectors.layout) // BATCH)
        return np.vstack([integrate(model.architecture.pack(vectors.take(b))) for b in batches])

    return in_batches


def against_keras(folder: Path) -> None:
    fairsum, texts = fitted(folder), list(teaching(folder).text)
    vectors, baseline = fairsum._corpus(fairsum._texts(texts)).vectors, keras_attribution(fairsum.network_)
    sample = vectors.take(np.arange(0, len(texts), 16))  # Keras would take minutes for all
    ours = partial(attribute, fairsum.network_, target="logit", n_steps=N_STEPS)
    at_most("largest difference", np.abs(baseline(sample) - ours(sample)).max(), 1e-4)
    keras, attribution, transform = seconds(
        lambda: baseline(sample), lambda: ours(vectors), lambda: fairsum.transform(texts)
    )
    keras *= len(vectors.rows) / len(sample.rows)
    times = {"Keras": keras, "attribution": attribution, "transform": transform}
    print("texts a second:", {name: round(len(texts) / time) for name, time in times.items()})
    at_least("attribution, times as fast as Keras", keras / attribution, 30)
    at_least("transform, times as fast as Keras", keras / transform, 20)


def scaling(folder: Path) -> None:
    many = tenfold(teaching(folder).text[:2000])
    jobs = [partial(fitted(folder).transform, texts) for texts in (many[:2000], many)]
    small, large = seconds(*jobs, repeats=2)
    at_most("time for ten times the texts", large / small, 12)
    small, large = map(working_bytes, jobs)
    print(f"working memory: {small / MEGABYTE:.0f} MB and {large / MEGABYTE:.0f} MB")
    at_most("working memory for ten times the texts", large / small, 1.5)


def worker_processes(folder: Path) -> None:
    texts = list(teaching(folder).text)
    here, shared = seconds(
        *(partial(copy(fitted(folder)).set_params(n_jobs=n).transform, texts) for n in (None, 2))
    )
    print(f"transform with n_jobs=2, times as fast as without: {here / shared:.2f}")


def fit_memory(folder: Path) -> None:
    table = teaching(folder)
    n_sentences = len(fitted(folder).explain(table.text).to_frame())
    for rule in ("paper", "balanced"):
        fairsum = FairSumTransformer(selection=rule, max_epochs=1, random_state=0)
        peak = working_bytes(partial(fairsum.fit, *columns(table)))
        print(f"{rule}: {peak / n_sentences:.0f} bytes a sentence, for {n_sentences} sentences")
    table.loc[0, "text"] = "\n".join(table.text[:100])
    with_long_text = working_bytes(partial(fairsum.fit, *columns(table)))
    at_most("memory once one text is 100 times as long", with_long_text / peak, 1.5)


def balanced_rule(folder: Path) -> None:
    for name, load in CORPORA.items():
        table = load(folder)
        rules = [FairSumTransformer(selection=s, random_state=0) for s in ("paper", "balanced")]
        for method, arguments in (("fit", columns(table)), ("transform", [table.text])):
            jobs = [partial(getattr(rule, method), *arguments) for rule in rules]
            paper, balanced = seconds(*jobs, repeats=2)
            print(f"{name}, {method}: {paper:.1f} s and {balanced:.1f} s")
            at_most(f"{name}, balanced {method} over the paper's", balanced / paper, 2)


def audit_time(folder: Path) -> None:
    for name, load in CORPORA.items():
        data, fairsum = columns(load(folder)), FairSumTransformer(random_state=0)
        one_fit, one_audit = seconds(
            partial(fairsum.fit_transform, *data),
            partial(audit, fairsum, *data, verbose=False),
            repeats=2,
        )
        print(f"{name}: {one_fit:.1f} s and {one_audit:.1f} s")
        at_most(f"{name}, audit over fit_transform", one_audit / one_fit, 5)


if __name__ == "__main__":
    run(__doc__, against_keras, scaling, worker_processes, fit_memory, balanced_rule, audit_time)
