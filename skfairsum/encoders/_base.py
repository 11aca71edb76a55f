"""The encoder protocol, and what the built-in encoders share."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from skfairsum._core.docstrings import documented_like
from skfairsum.text.spelling import plain_lines

_TEXT_FILES = (".json", ".pbtxt", ".txt")


@runtime_checkable
class SentenceEncoder(Protocol):
    """Anything that turns sentences into vectors, such as a ``SentenceTransformer``."""

    def encode(self, sentences: list[str], /) -> Any:
        """Encode sentences.

        Parameters
        ----------
        sentences : list of str
            The sentences.

        Returns
        -------
        array-like of shape (n_sentences, n_dimensions)
            One vector for each sentence.
        """


class FileEncoder(ABC):
    """An encoder that is a handle to model files. The model stays out of pickles."""

    @documented_like(SentenceEncoder.encode)
    def encode(self, sentences: Sequence[str]) -> np.ndarray:
        """Encode sentences as float32 vectors."""
        if isinstance(sentences, str):
            raise TypeError("encode takes a list of sentences, not one string: pass [sentence].")
        if len(sentences) == 0:
            return self._encode(["."])[:0]
        return self._encode(plain_lines([*sentences]))

    @abstractmethod
    def _encode(self, sentences: list[str]) -> np.ndarray: ...

    @abstractmethod
    def _files(self) -> list[Path]: ...

    def _files_in_format_1(self) -> list[Path]:
        return self._files()


def encode_plain(encoder: SentenceEncoder, sentences: list[str]) -> Any:
    """`encode`, of sentences in plain spelling: a built-in encoder need not respell them."""
    if isinstance(encoder, FileEncoder) and type(encoder).encode is FileEncoder.encode:
        return encoder._encode(sentences)
    return encoder.encode(sentences)


def fingerprint(encoder: Any) -> str | None:
    """Changes with a built-in encoder's content, not its place or line endings. Else None."""
    if type(encoder) not in FileEncoder.__subclasses__():
        return None
    return _digest(tuple(map(stamped, encoder._files())), b"\n")


def has_fingerprint(encoder: Any, stored: str) -> bool:
    """Also knows those of format 1, which hashed text with the line endings that it had."""
    if (present := fingerprint(encoder)) in (None, stored):
        return present == stored
    files = tuple(map(stamped, encoder._files_in_format_1()))
    return any(_digest(files, ending) == stored for ending in (b"\n", b"\r\n", None))


Stamped = tuple[Path, int, int]


def stamped(path: Path) -> Stamped:
    """A cache key for a file that changes when the file does."""
    status = path.stat()
    return path.absolute(), status.st_mtime_ns, status.st_size


@lru_cache(maxsize=16)
def _digest(files: tuple[Stamped, ...], line_ending: bytes | None) -> str:
    digest = hashlib.sha256()
    for path, *_ in files:
        with path.open("rb") as file:
            if line_ending and path.suffix in _TEXT_FILES:
                text = file.read().replace(b"\r\n", b"\n").replace(b"\n", line_ending)
                digest.update(hashlib.sha256(text).digest())
            else:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def load_tokenizer(path: Path, max_tokens: int | None = None, **changes: Any) -> Any:
    """A tokenizer that never pads, under tokenizers 0.x and 1.x alike."""
    from tokenizers import Tokenizer

    settings = json.loads(path.read_text(encoding="utf-8")) | changes
    settings["padding"] = None
    settings["truncation"] = max_tokens and {
        "direction": "Right",
        "max_length": max_tokens,
        "strategy": "LongestFirst",
        "stride": 0,
    }
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def unit_length(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[:, None]
