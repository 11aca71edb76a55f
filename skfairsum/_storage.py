"""Saved models: a zip file of one JSON document and NumPy arrays. See docs/saved-models.md."""

from __future__ import annotations

import io
import json
import os
import re
import zipfile
import zlib
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from skfairsum import __version__
from skfairsum._files import atomic
from skfairsum._scrubber import TextScrubber
from skfairsum.encoders import HubEncoder, OnnxEncoder, StaticEncoder
from skfairsum.encoders._vectors import resolve_encoder
from skfairsum.network.weights import Convolution, Head, Network
from skfairsum.selection.balanced import BalancedRule
from skfairsum.text.policy import policy_items

if TYPE_CHECKING:
    from skfairsum._transformer import FairSumTransformer

Model = TypeVar("Model", bound="FairSumTransformer")

FORMAT, VERSION = "skfairsum-model", 1
_DOCUMENT = "model.json"
_ENCODERS: dict[str, Any] = {"static": StaticEncoder, "onnx": OnnxEncoder, "hub": HubEncoder}
# These describe a machine or a run, not the model.
_NOT_STORED = ("encoder", "memory", "n_jobs", "verbose")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


def save(model: FairSumTransformer, path: str | os.PathLike[str]) -> None:
    network = model.network_
    document = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": __version__,
        "parameters": _parameters(model),
        "encoder": _describe_encoder(model),
        "scrubber": model._scrubber and model._scrubber.get_params(),
        "task": model.task_,
        "classes": _labels(model.classes_) if hasattr(model, "classes_") else None,
        "groups": _labels(model.sensitive_groups_),
        "group_signal": model.group_signal_,
        "n_iter": model.n_iter_,
        "n_convolutions": len(network.convolutions),
        "has_balanced_rule": model._rule is not None,
    }
    parts: dict[str, Any] = {f"convolution{i}": c for i, c in enumerate(network.convolutions)}
    parts |= {f"head{i}": head for i, head in enumerate(network.heads)}
    if model._rule is not None:
        parts["balanced"] = model._rule
    members = {_DOCUMENT: json.dumps(document, indent=1, default=_plain).encode()}
    for prefix, part in parts.items():
        for field in fields(part):
            buffer = io.BytesIO()
            np.save(buffer, getattr(part, field.name), allow_pickle=False)
            members[f"{prefix}/{field.name}.npy"] = buffer.getvalue()
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            # ZipInfo's fixed date makes equal models equal files.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def load(cls: type[Model], path: str | os.PathLike[str], encoder: Any) -> Model:
    with Path(path).expanduser().open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                document = json.loads(archive.read(_DOCUMENT))
                if document["format"] != FORMAT:
                    raise KeyError("format")
                model = _restore(cls, document, archive) if document["version"] <= VERSION else None
        except (*_DAMAGE, OSError, LookupError, TypeError, ValueError, re.error) as error:
            raise ValueError(
                f"{path} is not a skfairsum model, or is truncated or damaged. Copy it again, "
                "or make a new one with save() or `skfairsum fit`."
            ) from error
    if model is None:
        raise ValueError(
            f"{path} has format version {document['version']}, which is newer than this "
            f"skfairsum ({__version__}) reads. Upgrade skfairsum."
        )
    if encoder is not None:
        model.encoder, model.encoder_ = encoder, resolve_encoder(encoder)
    fingerprint = getattr(model.encoder_, "_fingerprint", None)
    if fingerprint is None or fingerprint() != document["encoder"].get("fingerprint"):
        made_by = document["encoder"]
        raise ValueError(
            f"{path} was made with the {made_by['kind']} encoder {made_by['source'] or ''}, and "
            f"{model.encoder_!r} is another encoder or has changed. Point to the original with "
            "encoder=... (--encoder), or fit again."
        )
    return model


def _restore(cls: type[Model], document: dict[str, Any], archive: zipfile.ZipFile) -> Model:
    def read(part: Any, prefix: str) -> Any:
        contents = (archive.read(f"{prefix}/{field.name}.npy") for field in fields(part))
        arrays = (np.load(io.BytesIO(content), allow_pickle=False) for content in contents)
        return part(*(array if array.ndim else array.item() for array in arrays))

    parameters, described = dict(document["parameters"]), document["encoder"]
    parameters["window_sizes"] = tuple(parameters["window_sizes"])
    if isinstance(patterns := parameters["always_drop"], list):
        parameters["always_drop"] = [p if isinstance(p, str) else re.compile(**p) for p in patterns]
    encoder = _ENCODERS[described["kind"]](*filter(None, [described["source"]]))
    model = cls(encoder=described["name"] or encoder, **parameters)
    model.encoder_ = encoder
    model.network_ = Network(
        tuple(read(Convolution, f"convolution{i}") for i in range(document["n_convolutions"])),
        (read(Head, "head0"), read(Head, "head1")),
    )
    model._rule = read(BalancedRule, "balanced") if document["has_balanced_rule"] else None
    model._scrubber = document["scrubber"] and TextScrubber(**document["scrubber"])
    model.task_, model.n_iter_ = document["task"], document["n_iter"]
    model.group_signal_ = document["group_signal"]
    model.sensitive_groups_ = _label_array(document["groups"])
    if document["classes"] is not None:
        model.classes_ = _label_array(document["classes"])
    return model


def _parameters(model: FairSumTransformer) -> dict[str, Any]:
    stored = {k: v for k, v in model.get_params(deep=False).items() if k not in _NOT_STORED}
    if model.splitter is not None:
        raise _refusal("a splitter function", "fit with the built-in splitter")
    if isinstance(model.random_state, np.random.RandomState):
        raise _refusal("a RandomState", "call set_params(random_state=None) first")
    patterns = policy_items(model.always_drop)
    if any(map(callable, patterns)):
        raise _refusal("a callable always_drop", "write it as regular expressions")
    if patterns and not isinstance(model.always_drop, str):
        stored["always_drop"] = [
            p if isinstance(p, str) else {"pattern": p.pattern, "flags": p.flags} for p in patterns
        ]
    return stored


def _describe_encoder(model: FairSumTransformer) -> dict[str, Any]:
    encoder: Any = model.encoder_
    kinds = [kind for kind, cls in _ENCODERS.items() if type(encoder) is cls]
    if not kinds:
        raise _refusal(
            f"your own encoder ({type(encoder).__name__})",
            "export it to an ONNX folder and fit with encoder=folder",
        )
    source = next((os.fspath(getattr(encoder, field.name)) for field in fields(encoder)), None)
    return {
        "kind": kinds[0],
        "source": source,
        "name": model.encoder if isinstance(model.encoder, str) else None,
        "fingerprint": encoder._fingerprint(),
    }


def _refusal(what: str, way_round: str) -> ValueError:
    return ValueError(
        f"save cannot store {what}, since a model file holds no code or objects. Instead, "
        f"{way_round}; or pickle the transformer with joblib.dump, and load it only from "
        "sources that you trust."
    )


def _labels(labels: np.ndarray) -> list[Any]:
    return [x if isinstance(x, str | int | float) else str(x) for x in labels.tolist()]


def _label_array(labels: list[Any]) -> np.ndarray:
    return np.array(labels, object if any(isinstance(x, str) for x in labels) else None)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, range | set | frozenset):
        return list(value)
    raise _refusal(f"the parameter value {value!r}", "use plain strings and numbers")
