"""Transformer encoders, run by ONNX Runtime."""

from __future__ import annotations

import os
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from skfairsum._core.runtime import require
from skfairsum.encoders._base import FileEncoder, Stamped, load_tokenizer, stamped, unit_length

_MAX_TOKENS = 256
_TOKENS_PER_BATCH = 2048


@dataclass(frozen=True)
class OnnxEncoder(FileEncoder):
    """A sentence transformer in ONNX form, mean-pooled to unit length: ``encoder="minilm"``.

    Needs the ``onnx`` extra. The model is downloaded once; sentences never leave the machine.
    Only a sentence's first 256 tokens are read.

    Parameters
    ----------
    model : str or path, default="Xenova/all-MiniLM-L6-v2"
        A Hugging Face id, or a folder, with ``tokenizer.json`` and either ``onnx/model.onnx``
        or ``model.onnx``.
    """

    model: str | os.PathLike[str] = "Xenova/all-MiniLM-L6-v2"

    def _encode(self, sentences: list[str]) -> np.ndarray:
        tokenizer, session = _load(*map(stamped, self._files()))
        tokens = [encoding.ids for encoding in tokenizer.encode_batch(sentences)]
        # Batches of exactly one length need no padding, so no sentence affects another.
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        order, vectors = [], []
        for length, rows in by_length.items():
            step = max(_TOKENS_PER_BATCH // max(length, 1), 1)
            for start in range(0, len(rows), step):
                ids = np.array([tokens[row] for row in rows[start : start + step]], np.int64)
                vectors.append(_pooled(session, ids))
            order += rows
        return unit_length(np.concatenate(vectors)[np.argsort(order)].astype(np.float32))

    def _files(self) -> list[Path]:
        folder = Path(self.model).expanduser()
        if not folder.is_dir():
            return list(_download(os.fspath(self.model)))
        model = folder / "onnx" / "model.onnx"
        files = [folder / "tokenizer.json", model if model.exists() else folder / "model.onnx"]
        if missing := [file.name for file in files if not file.is_file()]:
            raise FileNotFoundError(
                f"{folder} has no {' or '.join(missing)}. An ONNX encoder's folder holds "
                "tokenizer.json, and model.onnx or onnx/model.onnx."
            )
        return files


def _pooled(session: Any, ids: np.ndarray) -> np.ndarray:
    offered = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }
    output = session.run(None, {i.name: offered[i.name] for i in session.get_inputs()})[0]
    return output.mean(axis=1) if output.ndim == 3 else output


@lru_cache(maxsize=8)
def _download(model: str) -> tuple[Path, Path]:
    require("onnxruntime", "onnx")
    hub = require("huggingface_hub", "onnx")

    def fetch(*names: str) -> Path:
        for name in names:  # a cached copy spares the network altogether
            if isinstance(cached := hub.try_to_load_from_cache(model, name), str):
                return Path(cached)
        for name in names[:-1]:
            try:
                return Path(hub.hf_hub_download(model, name))
            except hub.errors.EntryNotFoundError:
                continue
        return Path(hub.hf_hub_download(model, names[-1]))

    try:
        return fetch("tokenizer.json"), fetch("onnx/model.onnx", "model.onnx")
    except Exception as error:  # the client raises many unrelated types
        raise OSError(
            f"{model!r} is not a folder, and could not be downloaded from Hugging Face "
            f"({type(error).__name__}). Check the name and the connection; or copy its "
            "tokenizer.json and onnx/model.onnx into a folder and pass OnnxEncoder(folder); "
            'or choose encoder="static", which needs no download.'
        ) from error


@lru_cache(maxsize=2)
def _load(tokenizer_file: Stamped, model_file: Stamped) -> tuple[Any, Any]:
    runtime = require("onnxruntime", "onnx")
    options = runtime.SessionOptions()
    options.log_severity_level = 3
    session = runtime.InferenceSession(model_file[0], options, providers=["CPUExecutionProvider"])
    return load_tokenizer(tokenizer_file[0], _MAX_TOKENS), session
