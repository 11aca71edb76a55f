"""The paper's encoder, and others from TensorFlow Hub."""

import os
import warnings
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from skfairsum._core.runtime import require, tensorflow
from skfairsum.encoders._base import FileEncoder, Stamped, stamped

_BATCH = 64
STALE_CACHE = (
    "A cleaner of temporary files can half empty a folder in TensorFlow Hub's cache "
    "(tfhub_modules), which is then never downloaded again: delete that folder, and set "
    "TFHUB_CACHE_DIR to a lasting place."
)


@dataclass(frozen=True)
class HubEncoder(FileEncoder):
    """A TensorFlow Hub model that maps strings to vectors: ``encoder="use"``.

    Needs the ``hub`` extra. Unlike the other encoders it loads TensorFlow in ``transform``.
    The model must be in TensorFlow 2's format; multilingual ones also need ``tensorflow-text``.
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
        except Exception as error:  # urllib, tarfile and TensorFlow each raise their own
            raise OSError(
                f"Could not get the model {os.fspath(self.handle)!r} ({error}). Check the address "
                "and the connection; or unpack the model into a folder and pass "
                'HubEncoder(folder); or choose encoder="static", which needs no download.'
            ) from error
        if not any(folder.glob("saved_model.pb*")):
            raise _damaged(folder, "it holds no saved_model.pb")
        return folder


def _damaged(folder: Path, cause: str) -> OSError:
    return OSError(f"{folder} is not a whole model ({cause}). {STALE_CACHE}")


def _hub() -> Any:
    tensorflow()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*pkg_resources")
        return require("tensorflow_hub", "hub")


@lru_cache(maxsize=1)
def _load(folder: Path, _version: tuple[Stamped, ...]) -> Any:
    hub = _hub()
    if find_spec("tensorflow_text"):
        import_module("tensorflow_text")  # registers the operations of multilingual models
    try:
        model = hub.load(str(folder))
    except Exception as error:  # TensorFlow raises many unrelated types
        if "Op type not registered" not in str(error):
            raise _damaged(folder, str(error).partition("\n")[0]) from error
        raise ImportError(
            f"The model in {folder} has operations that TensorFlow lacks. Multilingual encoders "
            "need tensorflow_text: pip install tensorflow-text. Where that has no release for "
            "your TensorFlow or platform, choose a multilingual ONNX encoder."
        ) from error
    if not callable(model):
        raise ValueError(
            f"The model in {folder} is not callable, as TF1 models are not. Choose a version of "
            "it in TensorFlow 2's SavedModel format, such as universal-sentence-encoder-large/5."
        )
    return model
