"""The paper's encoder, and others from TensorFlow Hub."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from skfairsum._core.runtime import require, tensorflow
from skfairsum.encoders._base import FileEncoder, Stamped, stamped

_BATCH = 64


@dataclass(frozen=True)
class HubEncoder(FileEncoder):
    """A TensorFlow Hub model that maps strings to vectors: ``encoder="use"``.

    Needs the ``hub`` extra. Unlike the other encoders it loads TensorFlow in ``transform``.
    It is tested with a small stand-in model; the default weights are untested.

    Parameters
    ----------
    handle : str or path, default=the Universal Sentence Encoder, large, version 5
        The model's URL, or a SavedModel folder.
    """

    handle: str | os.PathLike[str] = "https://tfhub.dev/google/universal-sentence-encoder-large/5"

    def _encode(self, sentences: list[str]) -> np.ndarray:
        model = _load(self._folder(), tuple(map(stamped, self._files())))
        batches = (sentences[at : at + _BATCH] for at in range(0, len(sentences), _BATCH))
        vectors = [np.asarray(model(tensorflow().constant(batch))) for batch in batches]
        return np.concatenate(vectors).astype(np.float32)

    def _files(self) -> list[Path]:
        return sorted(path for path in self._folder().rglob("*") if path.is_file())

    def _folder(self) -> Path:
        hub = _hub()
        try:
            folder = Path(hub.resolve(os.fspath(self.handle)))
            if not any(folder.glob("saved_model.pb*")):
                raise FileNotFoundError("it holds no saved_model.pb")
        except Exception as error:  # urllib, tarfile and TensorFlow each raise their own
            raise OSError(
                f"Could not get the model {os.fspath(self.handle)!r} ({error}). Check the address "
                "and the connection; or unpack the model into a folder and pass "
                'HubEncoder(folder); or choose encoder="static", which needs no download.'
            ) from error
        return folder


def _hub() -> Any:
    tensorflow()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*pkg_resources")
        return require("tensorflow_hub", "hub")


@lru_cache(maxsize=1)
def _load(folder: Path, _version: tuple[Stamped, ...]) -> Any:
    return _hub().load(str(folder))
