"""Speed and memory of the estimators, as ratios within one run."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from textwrap import dedent
from typing import Any

import numpy as np
from corpora import CORPORA, columns, teaching, tenfold
from harness import (
    MEGABYTE,
    PYTHON,
    at_most,
    run,
    run_process,
    scratch,
    seconds,
    timed,
    working_bytes,
)
from threadpoolctl import threadpool_limits

from skfairsum import FairSumTransformer
from skfairsum._core.limits import MAX_SENTENCES, MAX_TEXT_LENGTH
from skfairsum._core.targets import Target
from skfairsum.encoders._vectors import Vectors
from skfairsum.network.attribution import attribute
from skfairsum.network.keras_model import Architecture, SentenceCNN, tf
from skfairsum.network.training import train
from skfairsum.network.weights import Network

RULES = ("paper", "balanced", "faithful")
N_STEPS = 50
BATCH = 32
START = """
import pandas as pd
from skfairsum import FairSumTransformer
table = pd.read_parquet({table!r})
"""
FIT = """
table = table[:1000]
model = FairSumTransformer(selection={rule!r}, random_state=0)
model.fit(table.text, table.decision, table.group).save({model!r})
"""

reviews = cache(teaching)


@cache
def table_file(folder: Path) -> str:
    reviews(folder).to_parquet(path := scratch() / "teaching.parquet")
    return str(path)


@cache
def fresh_fit(folder: Path, rule: str) -> str:
    """A model file, fitted in a process of its own."""
    model = str(scratch() / f"{rule}.fairsum")
    code = (START + FIT).format(table=table_file(folder), rule=rule, model=model)
    run_process([*PYTHON, "-c", code])
    return model


def fitted(folder: Path, rule: str = "paper") -> FairSumTransformer:
    return FairSumTransformer.load(fresh_fit(folder, rule))


def against_release(folder: Path) -> None:
    """The default call on both sides, which take turns, so that a busy spell slows both."""
    for pronouns, call, most in ((True, "fit_transform(*data)", 2), (False, "transform(texts)", 1)):
        teaching(folder, pronouns).to_parquet(path := scratch() / "either.parquet")
        setup = START.format(table=str(path)) + dedent("""
            texts, data = list(table.text), [table[c][:2000] for c in ("text", "decision", "group")]
            model = FairSumTransformer(random_state=0).fit(*(column[:200] for column in data))
        """)
        if not pronouns:
            setup += "model.set_params(scrubber=None).fit(*data)\n"
        runs = [timed(setup, f"model.{call}", release=old, repeats=2) for old in (True, False)]
        then, now = np.ravel(runs)
        print(f"{call}: {then:.2f} s and {now:.2f} s")
        at_most(f"time of {call} over the release's", now / then, most)


def epoch(folder: Path) -> None:
    """An epoch beside the convolution's two products alone, forward and back, in TensorFlow."""
    fairsum, table = fitted(folder), reviews(folder)[:2000]
    vectors = fairsum._read(fairsum._texts(table.text)).vectors
    weights, groups = np.ones(len(table)), table.group.to_numpy()
    targets = [Target(table.decision.to_numpy(), 1, weights), Target.of_classes(groups, weights)]
    settings = replace(fairsum._settings(), max_epochs=3, validation_fraction=0)
    kernel = tf.random.stateless_normal([vectors.table.shape[1], 900], [0, 0])
    products = tf.function(
        lambda batch: tf.matmul(batch, batch @ kernel, transpose_a=True),
        [tf.TensorSpec([None, vectors.table.shape[1]])],
    )
    rows = np.split(vectors.rows, vectors.layout.offsets[BATCH:-1:BATCH])
    batches = [tf.constant(vectors.table[one]) for one in rows] * settings.max_epochs
    ours, limit = seconds(
        lambda: train(vectors, targets, settings, 0), lambda: list(map(products, batches))
    )
    at_most("an epoch over its matrix products", ours / limit, 1.8)


def two_cores(folder: Path) -> None:
    texts = list(reviews(folder).text)

    def on_one_core(fairsum: FairSumTransformer) -> None:
        with threadpool_limits(1):
            fairsum.transform(texts)

    for rule in RULES:
        fairsum = fitted(folder, rule)
        jobs = partial(on_one_core, fairsum), partial(fairsum.transform, texts)
        one, two = seconds(*jobs, repeats=5)
        print(f"{rule}, texts a second: {len(texts) / one:.0f} and {len(texts) / two:.0f}")
        print(f"{rule}, two cores over one: {one / two:.2f}")
    start = time.process_time()
    (elapsed,) = seconds(jobs[0], repeats=1)
    at_most("cores in use under a limit of one", (time.process_time() - start) / elapsed, 1.05)


def scaling(folder: Path) -> None:
    many = tenfold(reviews(folder).text[:800])
    for rule in RULES:
        fairsum = fitted(folder, rule)
        jobs = [partial(fairsum.transform, texts) for texts in (many[: len(many) // 10], many)]
        small, large = seconds(*jobs, repeats=2)
        at_most(f"{rule}, time for ten times the texts", large / small, 12)
        small, large = map(working_bytes, jobs)
        print(f"working memory: {small / MEGABYTE:.0f} MB and {large / MEGABYTE:.0f} MB")
        at_most(f"{rule}, working memory for ten times the texts", large / small, 1.5)


def long_text(folder: Path) -> None:
    """The faithful rule's choice within one text, up to both of a text's limits."""
    fairsum = fitted(folder, "faithful")
    sentences = fairsum.explain(reviews(folder).text).to_frame().sentence
    plain = sentences[sentences.str.fullmatch(r"[A-Z][a-z ,]+ [a-z]{4,}\.")]
    short = plain[plain.str.len() <= MAX_TEXT_LENGTH // MAX_SENTENCES - 2]
    for layout, gap in (("one part", " "), ("a part for each sentence", "\n\n")):
        times = []
        for n in (MAX_SENTENCES // 100, MAX_SENTENCES // 10, MAX_SENTENCES):
            corpus = fairsum._read(fairsum._texts([gap.join(islice(cycle(short), n))]))
            times += seconds(partial(fairsum._select, corpus))  # the first alone encodes
            print(f"{layout}, {len(corpus.sentences.spans)} sentences: {times[-1]:.3f} s")
        at_most(
            f"{layout}, time for ten times the length", max(np.divide(times[1:], times[:-1])), 15
        )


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
        sentences, *windows = inputs
        rating, group = model(inputs)
        slopes = (tf.sign(rating), tf.one_hot(tf.argmax(group, axis=1), 2) - 0.5)
        total = tf.zeros([tf.shape(sentences)[0], 2])
        for step in tf.range(N_STEPS, dtype=tf.float32):
            point = sentences * ((step + 0.5) / N_STEPS)
            outputs = zip(model((point, *windows)), slopes, strict=True)
            gradients = [tf.gradients(output, point, slope)[0] for output, slope in outputs]
            total += tf.stack([tf.reduce_sum(sentences * g, axis=1) for g in gradients], axis=1)
        return total[tf.reduce_any(sentences != 0, axis=1)] / N_STEPS

    def in_batches(vectors: Vectors) -> np.ndarray:
        batches = np.split(np.arange(len(vectors.layout)), range(BATCH, len(vectors.layout), BATCH))
        return np.vstack([integrate(model.architecture.pack(vectors.take(b))) for b in batches])

    return in_batches


def against_keras(folder: Path) -> None:
    """The ratios depend on the processor, so they have no target."""
    fairsum, texts = fitted(folder), list(reviews(folder).text)
    vectors = fairsum._read(fairsum._texts(texts)).vectors
    baseline = keras_attribution(fairsum.network_)
    sample = vectors.take(np.arange(0, len(texts), 16))  # Keras would take minutes for all
    ours = partial(attribute, fairsum.network_, target="logit", n_steps=N_STEPS)
    at_most("largest difference", np.abs(baseline(sample) - ours(sample)).max(), 1e-4)
    # The machine's limit: the convolution's one product, by BLAS, and nothing else.
    kernels = np.hstack([at for layer in fairsum.network_.convolutions for at in layer.kernel])
    blocks = np.array_split(vectors.table[vectors.rows], len(vectors.rows) // 4096 + 1)
    keras, attribution, transform, limit = seconds(
        lambda: baseline(sample),
        lambda: ours(vectors),
        lambda: fairsum.transform(texts),
        lambda: [(block @ kernels).shape for block in blocks],
        repeats=2,
    )
    keras *= len(vectors.rows) / len(sample.rows)
    times = {"Keras": keras, "attribution": attribution, "transform": transform}
    print("texts a second:", {name: round(len(texts) / spent) for name, spent in times.items()})
    print(f"attribution, times as fast as Keras: {keras / attribution:.1f}")
    print(f"transform, times as fast as Keras: {keras / transform:.1f}")
    print(f"attribution, time over its bare matrix product's: {attribution / limit:.1f}")


def worker_processes(folder: Path) -> None:
    texts = list(reviews(folder).text)
    here, shared = seconds(
        *(partial(fitted(folder).set_params(n_jobs=n).transform, texts) for n in (None, 2))
    )
    print(f"transform with n_jobs=2, times as fast as without: {here / shared:.2f}")


def fit_memory(folder: Path) -> None:
    table = reviews(folder).copy()
    n_sentences = len(fitted(folder).explain(table.text).to_frame())
    for rule in RULES:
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


if __name__ == "__main__":
    targets = against_release, epoch, two_cores, scaling, long_text, against_keras
    run(__doc__, *targets, worker_processes, fit_memory, balanced_rule)
