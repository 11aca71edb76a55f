"""Choose an encoder, and run it over the distinct sentences of a corpus."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from skfairsum._core.cache import UnhashableError
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import progress
from skfairsum.encoders._base import SentenceEncoder, encode_plain, fingerprint
from skfairsum.encoders._hub import HubEncoder
from skfairsum.encoders._onnx import OnnxEncoder
from skfairsum.encoders._static import StaticEncoder
from skfairsum.text.sentences import Sentences

_NAMED = {"static": StaticEncoder, "minilm": OnnxEncoder, "use": HubEncoder}
_SENTENCES_PER_CALL = 4096
_SENTENCES_PER_STATIC_CALL = 32_768  # each call tokenizes its words anew


@dataclass(frozen=True, eq=False)
class Vectors:
    """A table with a vector for each distinct sentence, and each sentence's row in it."""

    table: np.ndarray
    rows: np.ndarray
    layout: Ragged

    def take(self, texts: np.ndarray) -> Vectors:
        layout, items = self.layout.take(texts)
        return Vectors(self.table, self.rows[items], layout)

    def filter(self, keep: np.ndarray) -> Vectors:
        return Vectors(self.table, self.rows[keep], self.layout.filter(keep))


def resolve_encoder(encoder: Any) -> SentenceEncoder:
    """The encoder that an estimator's `encoder` parameter stands for."""
    if isinstance(encoder, str | os.PathLike):
        name = os.fspath(encoder)
        if name in _NAMED:
            return _NAMED[name]()
        if name.startswith(("http://", "https://")):
            return HubEncoder(name)
        if (folder := Path(name).expanduser().absolute()).is_dir():
            is_saved_model = any(folder.glob("saved_model.pb*"))
            return HubEncoder(str(folder)) if is_saved_model else OnnxEncoder(str(folder))
        if "/" in name:
            return OnnxEncoder(name)
    elif isinstance(encoder, SentenceEncoder) and not isinstance(encoder, type):
        return encoder
    raise ValueError(
        f'Unknown encoder {encoder!r}. Use "static", "minilm", "use", a Hugging Face id such as '
        '"owner/model", a model\'s folder, or an object with an encode(sentences) method.'
    )


def encoder_key(encoder: Any, sample: Callable[[], list[str]]) -> Any:
    """What tells one encoder from another in the cache."""
    if known := fingerprint(encoder):
        return type(encoder).__name__, known
    try:
        state = joblib.hash(encoder)
    except Exception as error:  # pickling can raise anything
        raise UnhashableError from error
    # A pickle names the class without its code, so a redefined class shows only in its output.
    return state, np.asarray(encoder.encode(sample()), np.float32)


def encode(
    sentences: Sentences, encoder: SentenceEncoder, width: int | None = None, verbose: int = 0
) -> Vectors:
    """Encode each distinct sentence once. `width` is the vector size that a fit has fixed."""
    numbers: dict[str, int] = {}
    rows = np.array([numbers.setdefault(s, len(numbers)) for s in sentences.plain], np.intp)
    distinct = list(numbers)
    if not distinct and width is None:  # all texts are blank, but the network needs a size
        width = _checked(encoder.encode(["."]), 1, None).shape[1]
    table = np.empty((len(distinct), width or 0), np.float32)
    step = _SENTENCES_PER_STATIC_CALL if type(encoder) is StaticEncoder else _SENTENCES_PER_CALL
    with progress("Encoding", len(distinct), "sentences", verbose) as bar:
        for start in range(0, len(distinct), step):
            batch = distinct[start : start + step]
            vectors = _checked(encode_plain(encoder, batch), len(batch), width)
            if width is None:
                width = vectors.shape[1]
                table = np.empty((len(distinct), width), np.float32)
            table[start : start + len(batch)] = vectors
            bar.update(len(batch))
    return Vectors(table, rows, sentences.layout)


def _checked(output: Any, n_sentences: int, width: int | None) -> np.ndarray:
    vectors = np.asarray(output, dtype=np.float32)
    if vectors.ndim != 2 or vectors.shape != (n_sentences, width or vectors.shape[1] or 1):
        raise ValueError(
            f"The encoder returned shape {vectors.shape} for {n_sentences} sentences; expected "
            f"({n_sentences}, {width or 'n_dimensions'}). It must return one vector for each "
            "sentence, of the same size as in fit."
        )
    if not np.isfinite(vectors).all():
        raise ValueError("The encoder returned NaN or infinity. It must return finite vectors.")
    return vectors
