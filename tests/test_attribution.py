"""The NumPy network and its attributions, held to Keras."""

import numpy as np
import pytest
from scipy.special import softmax

from skfairsum._core.ragged import Ragged
from skfairsum.encoders._vectors import Vectors
from skfairsum.network.attribution import attribute
from skfairsum.network.keras_model import Architecture, SentenceCNN, tf
from skfairsum.network.weights import predict

TEXTS = [[0], [1, 2], [3, 4, 5], [6] * 7, [1, 2, 1, 2, 1, 2], [], list(range(30)), [9, 9]]


def vectors_of(texts, scale=1.0):
    table = np.random.default_rng(0).normal(size=(30, 10)).astype(np.float32) * scale
    rows = np.array([row for text in texts for row in text], np.intp)
    return Vectors(table, rows, Ragged(np.array([len(text) for text in texts])))


@pytest.fixture(scope="module", params=[(2, 2), (1, 4), (3, 2)], ids=str)
def model(request):
    model = SentenceCNN(Architecture(10, (2, 3, 4), 7, 6, request.param))
    rng = np.random.default_rng(1)
    # Biases of both signs, so that ReLUs switch on and off along the path.
    model.set_weights([rng.normal(0, 0.3, weight.shape) for weight in model.get_weights()])
    return model


def target_of(outputs, final, target):
    if final.shape[1] == 1:
        return outputs[:, 0] * np.sign(final[:, 0])
    if target == "logit":
        values = outputs - tf.reduce_mean(outputs, axis=1, keepdims=True)
    else:
        values = tf.nn.softmax(outputs)
    return tf.gather(values, np.argmax(final, axis=1), batch_dims=1)


def autodiff(model, vectors, target, n_steps):
    sentences, *windows = model.architecture.pack(vectors)
    finals = model((sentences, *windows))
    total = np.zeros((len(sentences), len(finals)))
    for step in (np.arange(n_steps) + 0.5) / n_steps:
        point = tf.constant(sentences * np.float32(step))
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(point)
            outputs = zip(model((point, *windows)), finals, strict=True)
            values = [target_of(output, final, target) for output, final in outputs]
        for head, value in enumerate(values):
            gradient = tf.convert_to_tensor(tape.gradient(value, point))
            total[:, head] += (gradient.numpy() * sentences).sum(axis=1)
    return total[sentences.any(axis=1)] / n_steps


def test_forward_pass_equals_keras(model):
    vectors = vectors_of(TEXTS)
    expected = model(model.architecture.pack(vectors))[0]
    np.testing.assert_allclose(predict(model.export(), vectors), expected, atol=1e-5)


@pytest.mark.parametrize("target", ["logit", "probability"])
@pytest.mark.parametrize("n_steps", [1, 20])
def test_attributions_equal_autodiff(model, target, n_steps):
    vectors = vectors_of(TEXTS)
    expected = autodiff(model, vectors, target, n_steps)
    assert np.abs(expected).max() > 0.01
    np.testing.assert_allclose(
        attribute(model.export(), vectors, target, n_steps), expected, atol=1e-4
    )


@pytest.mark.parametrize("target", ["logit", "probability"])
def test_attributions_sum_to_the_change_from_the_baseline(model, target):
    vectors = vectors_of(TEXTS)
    finals, starts = (model(model.architecture.pack(vectors_of(TEXTS, s))) for s in (1, 0))
    change = np.column_stack(
        [
            target_of(final, final, target) - target_of(start, final, target)
            for final, start in zip(finals, starts, strict=True)
        ]
    )
    coarse, fine = (
        np.abs(vectors.layout.sum(attribute(model.export(), vectors, target, n)) - change).max()
        for n in (4, 1000)
    )
    assert fine < 3e-3
    assert fine < coarse / 10


@pytest.mark.usefixtures("either_arithmetic")
def test_a_text_is_attributed_alike_in_any_batch(model):
    network = model.export()
    alone = [attribute(network, vectors_of([text]), "logit", 50) for text in TEXTS]
    together = attribute(network, vectors_of(TEXTS * 20), "logit", 50)
    np.testing.assert_array_equal(together, np.concatenate(alone * 20))


def test_softmax_is_per_text():
    values = np.array([1.0, 2.0, 900.0, 0.0, 5.0])
    expected = [*softmax(values[:2]), *softmax(values[2:])]
    np.testing.assert_allclose(Ragged(np.array([2, 0, 3])).softmax(values), expected)
