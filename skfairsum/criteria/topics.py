"""Criteria that match by meaning: a small model tells a topic's examples from ordinary text."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field
from functools import lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any

import numpy as np

from skfairsum._core.limits import MAX_TOPIC_EXAMPLES
from skfairsum._core.runtime import serial_blas
from skfairsum.encoders import OnnxEncoder
from skfairsum.text.spelling import plain_line

_SENTENCES_PER_BLOCK = 2048
_SENTENCES_REMEMBERED = 250_000
_WORD = re.compile(r"[\w'-]+")
_PRONOUN = re.compile(r"\b(?:(s?he)|him|his|hers?|himself|herself)\b")


@dataclass(frozen=True)
class TopicSettings:
    """All that decides a match, beside the user's sentences. Each topic carries its own."""

    model: str = "Xenova/all-MiniLM-L6-v2"
    revision: str = "751bff37182d3f1213fa05d7196b954e230abad9"
    ordinary: int = 1  # names ordinary-1.txt, which never changes: a new set is a new file
    twin_cosine: float = 0.7  # a built-in sentence this near to an example is not ordinary
    gamma: float = 1.5  # of the kernel
    penalty: float = 0.1
    counterexample_penalty: float = 0.001  # lower, so that they outweigh the built-in sentences
    threshold: float = 0.155  # as a share of the examples' own score


@dataclass(frozen=True)
class Topic:
    """Matches sentences by meaning, in ``always_keep`` or ``always_drop``.

    It misses some sentences and matches a few wrongly, so add a pattern for words that must
    never slip through. It reads English, with MiniLM whatever the summarizer's encoder is, and
    so needs the ``onnx`` extra and one download. "He" and "she" read alike.

    Parameters
    ----------
    name : str
        What ``explain`` calls it, in the column ``criterion``.
    examples : list of str
        Sentences on the topic. Give three or more, in different words.
    counterexamples : list of str, default=None
        Sentences that must not match, beside a built-in synthetic set of ordinary ones.

    Examples
    --------
    >>> from skfairsum import FairSumTransformer, Topic
    >>> looks = Topic("looks", ["She is pretty.", "He dresses badly.", "What a handsome man."])
    >>> fairsum = FairSumTransformer(always_drop=[looks, "maternity"])
    """

    name: str
    examples: Sequence[str]
    _: KW_ONLY
    counterexamples: Sequence[str] | None = None
    _settings: TopicSettings = field(default_factory=TopicSettings, init=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise ValueError(f'A topic\'s name must be text, such as "looks"; got {self.name!r}.')
        examples = _checked("examples", self.examples)
        given = self.counterexamples
        others = () if given is None else _checked("counterexamples", given)
        if not examples:
            raise ValueError("examples is empty. Give three or more sentences on the topic.")
        on_topic = set(map(_normalized, examples))
        if both := [sentence for sentence in others if _normalized(sentence) in on_topic]:
            raise ValueError(f"counterexamples has {both[0]!r}, which is also an example.")
        object.__setattr__(self, "examples", examples)
        object.__setattr__(self, "counterexamples", others or None)


def _checked(parameter: str, sentences: Any) -> tuple[str, ...]:
    if isinstance(sentences, str | Mapping) or not isinstance(sentences, Iterable):
        raise ValueError(
            f'{parameter} must be a list of sentences, as in ["One.", "Two."]; got {sentences!r}.'
        )
    sentences = tuple(sentences)
    if wrong := [s for s in sentences if not isinstance(s, str) or not s.strip()]:
        raise ValueError(f"{parameter} must hold only sentences; got {wrong[0]!r}.")
    if len(sentences) > MAX_TOPIC_EXAMPLES:
        raise ValueError(
            f"{parameter} has {len(sentences):,} sentences, over the limit of "
            f"{MAX_TOPIC_EXAMPLES:,}. Keep the most different ones."
        )
    return tuple(map(str, sentences))


def state_of(topic: Topic) -> dict[str, Any]:
    return {
        "name": topic.name,
        "examples": list(topic.examples),
        "counterexamples": list(topic.counterexamples or ()),
        "settings": asdict(topic._settings),
    }


def from_state(name: str, examples: Any, counterexamples: Any, settings: dict[str, Any]) -> Topic:
    topic = Topic(name, examples, counterexamples=counterexamples)
    object.__setattr__(topic, "_settings", TopicSettings(**settings))
    return topic


def match(topics: tuple[Topic, ...], sentences: Sequence[str]) -> np.ndarray:
    """Whether each sentence (a row) is on each topic (a column)."""
    wordings = [*map(_normalized, sentences)]
    keys = [hashlib.sha256(wording.encode()).digest() for wording in wordings]
    remembered = _remembered(topics)
    new = [*{k: w for k, w in zip(keys, wordings, strict=True) if k not in remembered}.items()]
    verdicts: dict[bytes, bytes] = {}
    for start in range(0, len(new), _SENTENCES_PER_BLOCK):
        block = dict(new[start : start + _SENTENCES_PER_BLOCK])
        verdicts.update(zip(block, map(bytes, _verdicts(topics, [*block.values()])), strict=True))
    remembered.update(islice(verdicts.items(), max(_SENTENCES_REMEMBERED - len(remembered), 0)))
    rows = b"".join(verdicts.get(key) or remembered[key] for key in keys)
    return np.frombuffer(rows, bool).reshape(len(keys), len(topics))


@lru_cache(maxsize=2)
def _remembered(topics: tuple[Topic, ...]) -> dict[bytes, bytes]:
    """Verdicts by a sentence's hash. Audits and searches read the same texts many times."""
    return {}


def _verdicts(topics: Sequence[Topic], wordings: list[str]) -> np.ndarray:
    vectors = {settings: _encode(settings, wordings) for settings in {t._settings for t in topics}}
    columns = []
    with serial_blas:
        for topic in topics:
            settings, (anchors, weights) = topic._settings, _fitted(topic)
            scores = _kernel(vectors[settings], anchors, settings) @ weights
            columns.append(scores > settings.threshold)
    return np.column_stack(columns)


@lru_cache(maxsize=64)
def _fitted(topic: Topic) -> tuple[np.ndarray, np.ndarray]:
    """Kernel ridge regression, scaled so that the examples score 1 on average.

    Nearness to the examples alone would also match whatever shares their setting or grammar.
    """
    settings = topic._settings
    ordinary, usual_words = _ordinary(settings)
    wordings = [*map(_normalized, topic.examples)]
    # Each example counts again as its unusual words alone, which carry the topic.
    gists = [" ".join(w for w in _WORD.findall(s) if w not in usual_words) for s in wordings]
    examples = _encode(settings, [*wordings, *filter(None, gists)])
    others = _encode(settings, [*map(_normalized, topic.counterexamples or ())])
    ordinary = ordinary[(ordinary @ examples.T).max(axis=1) < settings.twin_cosine]
    anchors = np.vstack([examples, ordinary, others])
    penalties = np.repeat(
        [settings.penalty, settings.counterexample_penalty],
        [len(examples) + len(ordinary), len(others)],
    )
    is_example = np.arange(len(anchors)) < len(examples)
    kernel = _kernel(anchors, anchors, settings)
    weights = np.linalg.solve(kernel + np.diag(penalties), is_example)
    return anchors, weights / (kernel[is_example] @ weights).mean()


def _kernel(vectors: np.ndarray, anchors: np.ndarray, settings: TopicSettings) -> np.ndarray:
    return np.exp(settings.gamma * (vectors @ anchors.T - 1))


@lru_cache(maxsize=2)
def _ordinary(settings: TopicSettings) -> tuple[np.ndarray, frozenset[str]]:
    """The built-in sentences' vectors, and their words."""
    path = files("skfairsum.criteria") / "data" / f"ordinary-{settings.ordinary}.txt"
    wordings = [*map(_normalized, path.read_text("utf-8").splitlines())]
    return _encode(settings, wordings), frozenset(_WORD.findall(" ".join(wordings)))


def _encode(settings: TopicSettings, wordings: list[str]) -> np.ndarray:
    try:
        encoder = OnnxEncoder(settings.model, revision=settings.revision)
        return encoder.encode(wordings).astype(float)
    except OSError as error:
        raise OSError(
            f"Topics need the model {settings.model}, which could not be downloaded from Hugging "
            "Face. Check the connection; or copy Hugging Face's cache (~/.cache/huggingface) from "
            "a machine that has matched a topic; or use patterns, which need no download."
        ) from error


def _normalized(sentence: str) -> str:
    """Use "he" for everyone, so that examples about a woman match men's texts just as often."""
    return _PRONOUN.sub(lambda found: "he" if found[1] else "his", plain_line(sentence).lower())
