"""Transformer encoders, run by ONNX Runtime."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from skfairsum._core.runtime import require, thread_map
from skfairsum.encoders._base import FileEncoder, Stamped, load_tokenizer, stamped, unit_length

_MAX_TOKENS = 256
_TOKENS_PER_BATCH = 2048
_GRAPHS = ("onnx/model.onnx", "model.onnx")
# In protocol buffers, the key "location" and the length of its value. Parsing the graph properly
# would take the large onnx package.
_LOCATION = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


@dataclass(frozen=True)
class OnnxEncoder(FileEncoder):
    """A sentence transformer in ONNX form, mean-pooled to unit length: ``encoder="minilm"``.

    Needs the ``onnx`` extra. The model is downloaded once; sentences never leave the machine.
    Only a sentence's first 256 tokens are read.

    Parameters
    ----------
    model : str or path, default="Xenova/all-MiniLM-L6-v2"
        A Hugging Face id, or a folder, with ``tokenizer.json`` and either ``onnx/model.onnx``
        or ``model.onnx``. Weights in files beside that are read too.
    revision : str, default=None
        The branch, tag or commit on Hugging Face. None is the main branch, as first downloaded.
    """

    model: str | os.PathLike[str] = "Xenova/all-MiniLM-L6-v2"
    revision: str | None = field(default=None, kw_only=True)

    def _encode(self, sentences: list[str]) -> np.ndarray:
        tokenizer, session = _load(*map(stamped, self._files()))
        tokens = [tokenizer.encode(sentence).ids for sentence in sentences]
        # Batches of exactly one length need no padding, so no sentence affects another.
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        batches = []
        for length, rows in by_length.items():
            step = max(_TOKENS_PER_BATCH // max(length, 1), 1)
            batches += [rows[start : start + step] for start in range(0, len(rows), step)]
        vectors = thread_map(
            lambda rows: _pooled(session, [tokens[r] for r in rows]), batches, None
        )
        order = np.argsort(np.concatenate(batches))
        return unit_length(np.concatenate(vectors)[order].astype(np.float32))

    def _files(self) -> list[Path]:
        """The tokenizer, the graph, and any weights that lie outside the graph."""
        folder = Path(self.model).expanduser()
        if not folder.is_dir():
            return list(_download(os.fspath(self.model), self.revision))
        graph = next((folder / name for name in _GRAPHS if (folder / name).exists()), None)
        files = [folder / "tokenizer.json", graph or folder / "model.onnx"]
        if graph:
            files += [graph.parent / name for name in _weight_names(stamped(graph))]
        if missing := [file.name for file in files if not file.is_file()]:
            raise FileNotFoundError(
                f"{folder} has no {' or '.join(missing)}. An ONNX encoder's folder holds "
                "tokenizer.json, and model.onnx or onnx/model.onnx with any weights beside it."
            )
        return files

    def _files_in_format_1(self) -> list[Path]:
        return self._files()[:2]


def commit_of(encoder: OnnxEncoder) -> str | None:
    """The commit on Hugging Face that the encoder's files come from. None for a folder."""
    if Path(encoder.model).expanduser().is_dir():
        return None
    return encoder._files()[0].parent.name


def _pooled(session: Any, tokens: list[list[int]]) -> np.ndarray:
    ids = np.array(tokens, np.int64)
    offered = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }
    output = session.run(None, {i.name: offered[i.name] for i in session.get_inputs()})[0]
    return output.mean(axis=1) if output.ndim == 3 else output


@lru_cache(maxsize=8)
def _weight_names(graph: Stamped) -> list[str]:
    """The files that a graph's tensors name as their location, relative to the graph."""
    content = graph[0].read_bytes()
    names = {
        content[found.end() : found.end() + found[1][0]].decode(errors="replace")
        for found in _LOCATION.finditer(content)
    }
    for name in names:
        if (path := PureWindowsPath(name)).anchor or ".." in path.parts:
            raise ValueError(f"{graph[0]} has weights outside its folder, in {name!r}.")
    return sorted(names)


def _runtime() -> Any:
    """ONNX Runtime, without the telemetry that it would send from version 1.29 on."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as it starts; worker processes inherit it
    runtime = require("onnxruntime", "onnx")
    runtime.disable_telemetry_events()  # for Windows' own tracing, and if it had started before
    return runtime


@lru_cache(maxsize=8)
def _download(model: str, revision: str | None) -> tuple[Path, ...]:
    _runtime()
    hub = require("huggingface_hub", "onnx")

    def fetch(revision: str | None, *names: str) -> Path:
        for name in names:  # a cached copy spares the network altogether
            if isinstance(found := hub.try_to_load_from_cache(model, name, revision=revision), str):
                return Path(found)
        for name in names[:-1]:
            with suppress(hub.errors.EntryNotFoundError):
                return Path(hub.hf_hub_download(model, name, revision=revision))
        return Path(hub.hf_hub_download(model, names[-1], revision=revision))

    try:
        tokenizer = fetch(revision, "tokenizer.json")
        snapshot = tokenizer.parent  # named after its commit, which the other files must share
        graph = fetch(snapshot.name, *_GRAPHS)
        beside = [(graph.parent / n).relative_to(snapshot) for n in _weight_names(stamped(graph))]
        return tokenizer, graph, *(fetch(snapshot.name, path.as_posix()) for path in beside)
    except Exception as error:  # the client raises many unrelated types
        raise OSError(
            f"{model!r} is not a folder, and could not be downloaded from Hugging Face"
            f"{f' at revision {revision}' if revision else ''} ({type(error).__name__}). Check "
            "the name and the connection; or copy its tokenizer.json and onnx/model.onnx, with "
            "any weights beside that, into a folder and pass OnnxEncoder(folder); or choose "
            'encoder="static", which needs no download.'
        ) from error


@lru_cache(maxsize=2)
def _load(tokenizer_file: Stamped, graph: Stamped, *weights: Stamped) -> tuple[Any, Any]:
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.log_severity_level = 3
    # Its own pool would ignore thread limits. Ours runs whole batches side by side.
    options.intra_op_num_threads = 1
    # It refuses links that lead out of the graph's folder, as in Hugging Face's cache.
    is_linked = any(path.is_symlink() for path, *_ in weights)
    if buffers := [np.memmap(path, mode="r") for path, *_ in weights if is_linked]:
        options.add_external_initializers_from_files_in_memory(
            _weight_names(graph), buffers, list(map(len, buffers))
        )
    session = runtime.InferenceSession(graph[0], options, providers=["CPUExecutionProvider"])
    return load_tokenizer(tokenizer_file[0], _MAX_TOKENS), session
